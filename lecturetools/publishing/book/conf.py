"""Sphinx's settings for the book. This file is copied beside the pages, with the title added."""

import html
import json
import posixpath
import re
from pathlib import Path
from typing import Any

from docutils import nodes

from lecturetools.publishing import MATHJAX_OPTIONS

author = ""  # or else each page says "By Author name not set"
extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

nb_execution_mode = "off"
nb_merge_streams = True
myst_enable_extensions = ["dollarmath"]
myst_heading_anchors = 6
myst_heading_slug_func = "lecturetools.publishing.book.links.slug"
mathjax_path = "mathjax.js"
mathjax3_config = {"options": dict(MATHJAX_OPTIONS)}

default_role = "py:obj"
autodoc_typehints = "none"
autodoc_member_order = "bysource"
autodoc_preserve_defaults = True
autodoc_default_options = {"members": True, "inherited-members": "BaseException, tuple"}
# Sphinx's own list of attributes would read "coef_, intercept_" as a type and a name.
napoleon_custom_sections = [("Attributes", "params_style")]
add_module_names = False
toc_object_entries_show_parents = "hide"

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "show_toc_level": 2,
    "navbar_persistent": [],  # it would hold a second search box
}
html_static_path = ["_static"]
html_css_files = ["book.css", "player.css", "questions.css"]
html_js_files = ["book.js", "terms.js", "search.js", "player.js", "questions.js"]
html_copy_source = html_show_copyright = html_domain_indices = html_use_index = False
html_scaled_image_link = False

_terms: dict[str, dict[str, Any]] = {}


def _is_borrowed(app: Any, what: str, name: str, member: Any, *rest: Any) -> bool | None:
    """Leave out the methods that come from scikit-learn, which documents them itself."""
    module = getattr(getattr(member, "fget", member), "__module__", None) or ""
    return module.startswith("sklearn") or None


def _keep_tex_out_of_search(app: Any, page: nodes.document) -> None:
    for formula in page.findall(lambda node: isinstance(node, nodes.math | nodes.math_block)):
        formula["classes"].append("no-search")


def _escape_titles(app: Any, page: str, template: str, context: dict[str, Any], *rest: Any) -> None:
    """The theme writes these three into a page as HTML."""
    title = html.escape(app.config.html_title)
    context["theme_logo"] = context["theme_logo"] | {"text": title}
    context["pagetitle"] = html.escape(context.get("pagetitle", ""))
    if page == "search":
        context["title"] = title


def _names(term: str, entry: str) -> list[str]:
    """The term, what stands in its brackets, and the other names that its entry gives."""
    names = [re.sub(r" \(.*?\)", "", term), term, *re.findall(r"\((.*?)\)", term)]
    for others in re.findall(r"(?:[Aa]lso called|texts call it) (.+?)\.", " ".join(entry.split())):
        names += [re.sub(r"^(the|an?) ", "", name) for name in re.split(r",? or |, ", others)]
    return list(dict.fromkeys(names))


def _list_terms(app: Any, page: nodes.document, name: str) -> None:
    """Keep for ``search.js`` the section to which each entry of the glossary links."""
    for entry in page.findall(nodes.paragraph) if name == "docs/glossary" else ():
        parts = [part for part in entry.children if part.astext().strip()] or [entry]
        term, link = parts[0], parts[-1]
        if isinstance(term, nodes.strong) and isinstance(link, nodes.reference):
            title = term.astext().removesuffix(".")
            address, mark, anchor = link.get("refuri", "").partition("#")
            _terms[title] = {
                "title": title,
                "names": _names(title, entry.astext()),
                "chapter": link.astext().lower(),
                "page": posixpath.normpath(f"docs/{address}").removesuffix(".html"),
                "anchor": mark + anchor,
            }


def _write_terms(app: Any, error: Exception | None) -> None:
    if not error:
        script = f"const TERMS = {json.dumps([*_terms.values()])};"
        Path(app.outdir, "_static", "terms.js").write_text(script, encoding="utf-8")


def setup(app: Any) -> None:
    """Sphinx calls this."""
    app.connect("autodoc-skip-member", _is_borrowed)
    app.connect("doctree-read", _keep_tex_out_of_search)
    app.connect("html-page-context", _escape_titles, priority=900)  # after the theme has set them
    app.connect("doctree-resolved", _list_terms)
    app.connect("build-finished", _write_terms)
