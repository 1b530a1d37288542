"""A figure whose labels were reworded still answers to the old ones."""

import pickle

import pytest

from lecturelib.explore import Live, controls

FORMER = {"mistakes": "errors", "way": "method", "duels": "pairwise", "gone": "not shown"}


@pytest.fixture
def live():
    def draw(frame, method):
        frame.numbers = {"errors": len(method)}

    settings = {"method": controls.choice("method", ["joint", "pairwise"])}
    return Live("A title", draw, settings, setup=lambda ax: None, former=FORMER)


def test_a_former_key_finds_the_number_and_is_not_listed(live):
    for numbers in (live.numbers, live.numbers.copy(), pickle.loads(pickle.dumps(live.numbers))):
        assert numbers == {"errors": 5}
        assert (numbers["mistakes"], numbers.get("mistakes"), "mistakes" in numbers) == (5, 5, True)
    assert "mistakes" not in repr(live)


@pytest.mark.parametrize("key", ["gone", "never known"])
def test_a_number_that_is_not_shown_is_missing_by_any_name(live, key):
    assert key not in live.numbers and live.numbers.get(key, 7) == 7
    with pytest.raises(KeyError, match=key):
        live.numbers[key]


def test_a_former_setting_and_a_former_option_can_be_set(live):
    live.set(way="duels")
    assert live.settings == {"method": "pairwise"} and live.settings["way"] == "pairwise"
    with pytest.raises(ValueError, match="no setting 'gone'"):
        live.set(gone=1)
