"""The course as a static site: `pages` writes Sphinx's sources, and `conf` is its settings."""
