"""Which questions are asked, the private seed, and the variants that are drawn from it."""

import json

import pytest

from lecturelib import questions
from lecturelib.questions import Number, Question, question
from lecturelib.questions.samples import appearance, book_instances
from lecturetools import CourseError, files, material
from lecturetools.assessment import private, selection, variants
from lecturetools.files import Kind
from tests.questions.examples import as_the_whole_bank


@pytest.mark.parametrize("minutes", [10, 15, 30])
def test_a_selection_fills_the_time_and_covers_the_chapters_and_kinds(minutes):
    found = set()
    for seed in "abcd":
        names = selection.choose(["1-2"], minutes, seed)
        chosen = [questions.make(name) for name in names]
        assert sum(q.minutes for q in chosen) == minutes
        assert abs(sum(q.minutes for q in chosen if q.chapter == 1) - minutes / 2) <= 1
        assert len(set(map(selection.kind, chosen))) == 3
        assert names == [name for name in questions.names("1-2") if name in names]
        assert names == selection.choose(["1-2"], minutes, seed)
        found.add(tuple(names))
    assert len(found) > 1


def test_with_no_time_limit_every_question_named_is_asked_once():
    with as_the_whole_bank():
        chosen = selection.choose(["add_one", "1", "halve"], None, "a")
    assert chosen == ["add_one", "halve", "find_triangles"]


@pytest.mark.parametrize(
    ("which", "minutes", "message"),
    [
        (["1"], 4, "shortest needs --minutes 5"),
        (["3"], None, "no questions for 3"),
        (["99"], None, "no chapter 99"),
        (["halv"], None, "Did you mean halve"),
        ([""], None, "Cannot read the chapters"),
    ],
)
def test_an_impossible_selection_says_why(which, minutes, message):
    with as_the_whole_bank(), pytest.raises(CourseError, match=message):
        selection.choose(which, minutes, "a")


def test_the_seed_is_stored_with_the_files_and_used_again(tmp_path):
    folder = tmp_path / "quiz"
    seed = private.open_folder(folder, Kind.QUIZ)
    assert not folder.exists()
    assert seed != private.open_folder(folder, Kind.QUIZ)
    private.deliver({"moodle.xml": b""}, folder, seed)
    private.deliver({"moodle.xml": b"again"}, folder, seed)
    assert private.open_folder(folder, Kind.QUIZ) == seed
    (folder / private.SEED_FILE).write_text(f"{seed} \r\n", encoding="utf-8-sig")
    assert private.open_folder(folder, Kind.QUIZ) == seed


@pytest.mark.parametrize("content", [b"", b"1234", ("a" * 32).encode("utf-16")])
def test_a_damaged_seed_is_not_replaced(tmp_path, content):
    (tmp_path / private.SEED_FILE).write_bytes(content)
    with pytest.raises(CourseError, match="Restore it"):
        private.open_folder(tmp_path, Kind.QUIZ)


def test_answers_are_not_written_where_students_would_get_them(tmp_path):
    files.deliver({"lecturelib/__init__.py": b""}, tmp_path)
    for folder in tmp_path, tmp_path / "a" / "b", material.root() / "notebooks" / "quiz":
        with pytest.raises(CourseError, match=r"released copy|for students|part of the course"):
            private.open_folder(folder, Kind.QUIZ)


@pytest.fixture
def add_question():
    """Adds a question with so many instances on each topic, and returns its name."""

    def add(sizes):
        def counting(r):
            topic = r.choice(list(sizes))
            part = Number("Count.", 1, "One.")
            return Question(f"{topic} {r.randrange(sizes[topic])}", {"n": part}, "1", topic=topic)

        question("Counting", chapter=1, section="", minutes=1, points=1)(counting)
        return "counting"

    with as_the_whole_bank():
        yield add


def test_variants_differ_from_each_other_the_book_and_the_chapters(
    add_question, tmp_path, monkeypatch
):
    name = add_question({"": 30})
    in_book = set(map(appearance, book_instances(name, 20)))
    shown = next(s for s in range(999) if appearance(questions.make(name, s)) not in in_book)
    output = {"metadata": {"lecturelib": {"question": name, "seed": shown}}}
    cell = {"cell_type": "code", "source": "", "metadata": {}, "outputs": [output]}
    notebook = {"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": [cell]}
    (tmp_path / "notebooks").mkdir()
    (tmp_path / "notebooks" / "01_a.ipynb").write_text(json.dumps(notebook))
    monkeypatch.setattr(material, "root", lambda: tmp_path)

    drawn = variants.draw(name, 9, "a")
    looks = set(map(appearance, drawn.instances))
    assert len(looks | in_book | {appearance(questions.make(name, shown))}) == 30
    assert not drawn.notice
    assert drawn == variants.draw(name, 9, "a") != variants.draw(name, 9, "b")
    assert "find 3 of the 12 variants of counting" in variants.draw(name, 12, "a").notice


def test_a_question_with_few_instances_gives_them_all_and_says_so(add_question):
    drawn = variants.draw(add_question({"": 3}), 5, "a")
    assert len({q.statement for q in drawn.instances}) == len(drawn.instances) == 3
    assert "only 3 of the 5 variants" in drawn.notice


def test_the_one_claim_with_fresh_numbers_is_not_given_to_everybody(add_question):
    drawn = variants.draw(add_question({"a": 1, "b": 1, "c": 1, "d": 1000}), 4, "a")
    assert sorted(q.topic for q in drawn.instances) == list("abcd")
    assert "find 3 of the 4" in drawn.notice


def test_a_topic_that_is_all_in_the_book_is_left_out_if_most_are_not(add_question):
    drawn = variants.draw(add_question({"a": 1, "b": 1000, "c": 1000}), 4, "a")
    assert sorted(q.topic for q in drawn.instances) == list("bbcc")
