"""Questions that count for credit: which to ask, their private numbers, and their files."""
