"""The questions: a file for each chapter, and one for its claims. Every file here is loaded."""
