"""``lecturelib exam``: versions of a paper exam as HTML and LaTeX, each with a key."""
