"""An autograder for Gradescope that scores a notebook with the code of ``lecturelib grade``.

``command`` writes the zip. On Gradescope, ``setup.sh`` builds the image once, and for each
submission ``run_autograder`` starts ``autograder``. ``plan`` is what the first tells the last.
"""
