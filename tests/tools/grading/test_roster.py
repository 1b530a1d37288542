import json
import random
import shutil

import pytest

from lecturetools import CourseError
from lecturetools.grading import store
from lecturetools.grading.intake import roster
from lecturetools.grading.run.restore import Master

CHAPTER = b'{"cells": [{"cell_type": "markdown", "source": "# 01_sums"}]}'


@pytest.fixture
def take_in(tmp_path, assignments, lay_out):
    def run(contents, name="in", as_zip=False):
        shutil.rmtree(tmp_path / name, ignore_errors=True)
        source = lay_out(tmp_path / name, contents)
        if as_zip:
            source = tmp_path / shutil.make_archive(source, "zip", source)
        masters = {a.name: Master(a) for a in assignments}
        entries = roster.update(source, tmp_path / "state", masters, run.notes.append)
        return {(e.student, e.assignment[:2]): e for e in entries}

    run.notes = []
    return run


def statuses(entries):
    return {key: "; ".join(entry.statuses) for key, entry in entries.items()}


def test_each_bad_file_is_named_for_its_cause(take_in, paper, other_paper):
    entries = take_in(
        {
            "al/02_more (1).ipynb": paper(),
            "bo/01_sums.ipynb": b"",
            "cy/Untitled.ipynb": bytes(paper())[:-9],
            "di/01_sums.ipynb": CHAPTER,
            "ed/answers.pdf": b"%PDF",
            "flo/01_sums.ipynb": other_paper,
        }
    )
    assert {s: status for (s, a), status in statuses(entries).items() if a == "01"} == {
        "al": "",
        "bo": "empty file",
        "cy": "broken JSON",
        "di": "wrong notebook",
        "ed": "no notebook",
        "flo": "wrong notebook",
    }
    assert entries["al", "01"].notebook and entries["flo", "02"].notebook
    assert [student for student, assignment in entries if assignment == "02"] == ["flo"]


def test_only_an_assignment_that_was_set_is_missing(take_in, paper, other_paper):
    files = {f"{student}/a.ipynb": paper() for student in ("al", "bo", "cy")}
    entries = take_in(files | {"al/b.ipynb": other_paper}, as_zip=True)
    assert "missing" not in statuses(entries).values()
    entries = take_in({"di/a.ipynb": paper(), "ed/b.ipynb": other_paper}, "late", as_zip=True)
    assert ("di", "02") not in entries
    entries = take_in(files | {"al/b.ipynb": other_paper, "bo/b.ipynb": other_paper}, as_zip=True)
    assert statuses(entries)["cy", "02"] == "missing"


def test_no_file_goes_unreported(take_in, paper):
    files = {"ศรีสุข_3414_20854_hw.ipynb": paper(), "ศรีสุข_3414_20855_proof.pdf": b""}
    entries = take_in(files | {"शर्माराम_3418_20858_hw.pdf": b"", "list.txt": b""}, as_zip=True)
    assert {s: (e.statuses, e.other_files) for (s, _), e in entries.items()} == {
        "ศรีสุข (3414)": ([], ["proof.pdf"]),
        "शर्माराम (3418)": (["no notebook"], ["hw.pdf"]),
    }
    assert take_in.notes == ["Ignored, because the name does not say whose it is: list.txt."]


def test_the_same_file_handed_in_again_late_stays_late(take_in, paper):
    take_in({"al_LATE_1_20_a.ipynb": paper()}, as_zip=True)
    assert take_in({"al_1_10_a.ipynb": paper()}, as_zip=True)["al (1)", "01"].statuses == ["late"]


def test_of_two_submissions_the_fuller_counts_and_then_the_newer(take_in, paper):
    entries = take_in(
        {
            "al_1_10_old.ipynb": paper(),
            "al_1_11_blank.ipynb": paper(double=None, triple=None),
            "bo_2_9_z.ipynb": paper(why="Old."),
            "bo_LATE_2_12_a.ipynb": paper(why="New."),
        }
    )
    assert [(e.file, e.passed_over, e.statuses) for e in entries.values()] == [
        ("old.ipynb", ["blank.ipynb"], ["two submissions"]),
        ("a.ipynb", ["z.ipynb"], ["two submissions", "late"]),
    ]


def test_a_whole_course_handed_in(take_in, paper, assignments):
    blank = json.dumps(assignments[1].student_copy()).encode()
    entries = take_in(
        {
            "al/notebooks/01_sums.ipynb": CHAPTER,
            "al/exercises/01_sums.ipynb": paper(),
            "al/exercises/02_more.ipynb": blank,
            "bo/01_sums.ipynb": paper(),
        }
    )
    assert statuses(entries) == {("al", "01"): "", ("al", "02"): "", ("bo", "01"): ""}


def test_zips_add_up_and_a_bad_one_undoes_nothing(take_in, paper, other_paper):
    take_in({"al/a.ipynb": paper(), "bo/a.ipynb": paper()}, as_zip=True)
    take_in({"al/a.ipynb": other_paper}, as_zip=True)
    entries = take_in({"bo/a.ipynb": b"", "cy/a.ipynb": paper()}, as_zip=True)
    assert list(entries) == [("al", "01"), ("al", "02"), ("bo", "01"), ("cy", "01")]
    assert all(entry.notebook for entry in entries.values())
    assert take_in.notes == [
        "bo, 01_sums: empty file this time, so the earlier submission still counts."
    ]


def test_a_broken_first_try_is_not_said_to_be_the_newer(take_in, paper):
    take_in({"al_1_20_a.ipynb": paper()}, as_zip=True)
    take_in({"al_1_10_a.ipynb": b"", "bo_2_11_a.ipynb": paper()}, as_zip=True)
    assert take_in.notes == [
        "al (1), 01_sums: empty file this time, so the later submission still counts."
    ]


def test_a_folder_is_followed_when_a_student_is_renamed(take_in, paper):
    take_in({"al/a.ipynb": paper(), "b0/a.ipynb": paper()})
    entries = take_in({"al/a.ipynb": paper(), "bo/a.ipynb": paper()})
    assert list(entries) == [("al", "01"), ("bo", "01")]


def test_no_notebook_at_all(take_in):
    with pytest.raises(CourseError, match="Found no notebook"):
        take_in({"al/a.pdf": b""})


def test_a_newer_format_is_refused(tmp_path, take_in, paper, lay_out):
    lay_out(tmp_path, {"state/roster.json": b'{"format": 2, "value": []}'})
    with pytest.raises(CourseError, match="format 2"):
        take_in({"al/a.ipynb": paper()})


def test_a_blank_notebook_in_next_weeks_zip_undoes_nothing(take_in, paper, other_paper):
    first = take_in({"al/a.ipynb": paper()}, as_zip=True)
    blank = paper(double=None, triple=None, why=None)
    blank["why-text-1"]["source"] += " (As it was first worded.)"
    second = take_in({"al/01_sums.ipynb": blank, "al/02_more.ipynb": other_paper}, as_zip=True)
    assert second["al", "01"] == first["al", "01"]
    assert take_in.notes == [
        "al, 01_sums: nothing attempted this time, so the earlier submission still counts."
    ]


@pytest.mark.parametrize("as_zip", [False, True])
def test_grading_the_first_batch_again_spares_a_resubmission(take_in, paper, as_zip):
    first = {"al/old.ipynb": paper(why="Old."), "bo/a.ipynb": paper()}
    take_in(first, as_zip=as_zip)
    take_in(first, "downloaded again", as_zip=True)
    late = take_in({"al/new.ipynb": paper(why="New.")}, "late", as_zip=True)
    assert take_in(first, as_zip=as_zip)["al", "01"] == late["al", "01"]
    assert "the resubmission from late.zip still counts" in take_in.notes[-1]
    assert take_in({"al/old.ipynb": paper(why="Old.")}, "back")["al", "01"].file == "old.ipynb"


def test_a_folder_that_is_filled_anew_each_week_loses_no_grade(take_in, paper, other_paper):
    students = ("al", "bo", "cy", "di")
    first = take_in({f"{s}/a.ipynb": paper(why=s) for s in students})
    second = {f"{s}/b.ipynb": other_paper for s in students[:3]}
    entries = take_in(second | {"al/a.ipynb": paper(why="al")})
    assert [entries[key] for key in first] == list(first.values())


def test_work_that_is_taken_out_of_a_folder_is_named(take_in, paper):
    take_in({"al/a.ipynb": paper(), "bo/a.ipynb": paper(why="Mine.")})
    assert list(take_in({"al/a.ipynb": paper()})) == [("al", "01")]
    assert take_in.notes == ["bo, 01_sums: a.ipynb has gone from in, and no longer counts."]


def test_a_damaged_roster_is_not_taken_for_an_empty_one(tmp_path, take_in, paper, lay_out):
    lay_out(tmp_path, {"state/roster.json": b'{"format": 1, "val'})
    with pytest.raises(CourseError, match="is damaged"):
        take_in({"al/a.ipynb": paper()})


def files_of(entries):
    return {student: entry.notebook for (student, _), entry in entries.items()}


@pytest.mark.parametrize(
    ("path", "student"),
    [
        ("{name}_2026_10_hw.ipynb", "{name} (2026)"),
        ("{name}{n}_question_555_900{n}_hw.ipynb", "{name} ({n})"),
        ("{name}_7_assignsubmission_file/hw.ipynb", "{name} (7)"),
        ("{name} (1).ipynb", "{name} (1)"),
    ],
)
@pytest.mark.parametrize("seed", range(3))
def test_students_who_share_a_number_stay_apart(take_in, paper, path, student, seed):
    rng, names = random.Random(seed), dict(enumerate(["ana", "ben", "cy", "di"], 1))
    work = {n: paper(why=name) for n, name in names.items()}
    order = rng.sample(list(names), 4)
    batches = [order[:2], order[2:3], order[3:], rng.sample(order, 1), order]
    for day, batch in enumerate(batches):
        files = {path.format(name=names[n], n=n): work[n] for n in batch}
        entries = take_in(files, f"day {day}", as_zip=bool(rng.randrange(2)))
        assert files_of(entries) == {
            student.format(name=names[n], n=n): store.digest(bytes(work[n]))
            for earlier in batches[: day + 1]
            for n in earlier
        }
        assert not any(entry.former_names for entry in entries.values())


def test_one_upload_number_in_two_batches_is_no_change_of_name(take_in, paper):
    take_in({"ana_2026_10_hw.ipynb": paper(why="Hers.")}, as_zip=True)
    entries = take_in({"ben_2026_10_hw.ipynb": paper(why="His.")}, as_zip=True)
    assert list(files_of(entries)) == ["ana (2026)", "ben (2026)"]


def test_a_change_of_name_is_told(take_in, paper):
    take_in({"old_7_10_hw.ipynb": paper()}, as_zip=True)
    assert list(files_of(take_in({"new_7_10_hw.ipynb": paper()}, as_zip=True))) == ["new (7)"]
    assert "old (7) is now new (7)." in take_in.notes[0]


@pytest.mark.parametrize(
    ("path", "student"),
    [("{}_2026_10_hw.ipynb", "{} (2026)"), ("{}1_question_5_9_hw.ipynb", "{}1_question (5)")],
)
def test_students_whom_an_earlier_release_merged_get_their_names_back(
    take_in, paper, tmp_path, path, student
):
    files = {path.format(name): paper(why=name) for name in ("ana", "ben")}
    digests = [store.digest(bytes(work)) for work in files.values()]
    merged = {"student": student.format("ben"), "former_names": [student.format("ana")]}
    merged |= {"assignment": "01_sums", "source": "in.zip", "platform": "Canvas", "order": 9}
    stored = [
        merged | {"attachment": a, "notebook": d} for a, d in zip(files, digests, strict=True)
    ]
    store.save(tmp_path / "state/roster.json", stored)
    for _ in range(2):
        entries = take_in(files, as_zip=True)
        assert files_of(entries) == dict(
            zip(map(student.format, ["ana", "ben"]), digests, strict=True)
        )
        assert not any(entry.former_names for entry in entries.values())


@pytest.mark.parametrize("path", ["hw1/{}.ipynb", "hw_2026_10_{}.ipynb"])
def test_a_class_under_one_name_is_refused(take_in, paper, path):
    with pytest.raises(CourseError, match="3 different notebooks for 01_sums would all count"):
        take_in({path.format(name): paper(why=name) for name in ("al", "bo", "cy")}, as_zip=True)


def test_a_quiz_student_whom_the_first_release_named_after_the_file(take_in, paper, tmp_path):
    name = "li-ng_bo7_question_5_9_hw"
    stored = {"student": name, "assignment": "01_sums", "source": "old.zip", "notebook": "lost"}
    store.save(tmp_path / "state/roster.json", [stored | {"file": f"{name}.ipynb"}])
    [entry] = take_in({f"{name}.ipynb": paper()}, as_zip=True).values()
    assert (entry.student, entry.anonymous) == (name, False)
    assert entry.notebook == store.digest(bytes(paper()))
