"""Questions in the book, where no Python runs: recorded instances, practice pages, a mock exam."""
