"""A quiz for Canvas and Moodle. Each writer takes a list of variants for each question."""
