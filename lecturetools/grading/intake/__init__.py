"""Whose work is this? From a download and a gradebook to one submission for each student."""
