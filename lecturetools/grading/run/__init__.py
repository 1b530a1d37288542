"""Run each student's cells with the course's checks, in a confined kernel, for the verdicts."""
