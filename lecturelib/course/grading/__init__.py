"""``lecturelib grade``: from a folder or zip of submissions to marks and feedback.

Data flows: intake (files) -> submissions (whose, and which assignment) -> roster (which counts) ->
enrolment (the gradebook's class) -> restore (the student's cells with the course's checks) ->
execute, kernel (verdicts) -> scores (with marks and overrides) -> flags, changes -> reports,
upload. `pipeline.grade` takes these steps in turn.
"""
