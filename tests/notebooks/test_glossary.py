"""Each term of the glossary links to the section that defines it."""

import re

import pytest

from tests.notebooks.chapters import ROOT, text

ENTRIES = re.findall(
    r"^\*\*(.+?)\.\*\* (.+?)\n$", (ROOT / "docs/glossary.md").read_text("utf-8"), re.M | re.S
)


def test_there_are_entries():
    assert len(ENTRIES) > 80


@pytest.mark.parametrize(("term", "entry"), ENTRIES, ids=[term for term, _ in ENTRIES])
def test_the_linked_section_uses_the_term(term, entry):
    chapter, heading = re.search(r"\(\.\./(notebooks/.+?)#(.+)\)$", entry).groups()
    sections = re.split(r"^#+ ", text(ROOT / chapter), flags=re.M)
    [section] = [s for s in sections if s.partition("\n")[0].replace(" ", "-") == heading]
    words = re.findall(r"\w+", re.sub(r"Epsilon|\(.*?\)", "", term).lower())
    assert [word for word in words if word[:6] not in section.lower()] == []
