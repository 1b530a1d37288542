"""``lecturelib grade``: from a folder or zip of submissions to marks and feedback.

`pipeline.grade` takes four steps in turn, each a folder: `intake`, `run`, `marks` and `reports`.
`gradescope` runs and scores one submission with the same code.
"""
