"""Read the quiz files, and mark by the rules of Moodle 4.5 and of Canvas's classic quizzes."""

import io
import re
import zipfile
from decimal import Decimal
from fnmatch import fnmatchcase
from html import unescape
from xml.etree.ElementTree import fromstring

_BOX = re.compile(r"\{(\d+):([A-Z_]+):(.*?)(?<!\\)\}", re.DOTALL)
_ANSWER = re.compile(r"%(\d+)%(.+?)(?:(?<![\\&])#(.*))?", re.DOTALL)


def clozes(content):
    return fromstring(content).findall("question[@type='cloze']")


def boxes(cloze):
    """The weight, the kind, and the (share, answer, feedback) list of each box."""

    def decoded(text):
        return unescape(text or "").replace(r"\}", "}").replace(r"\#", "#")

    found = []
    for weight, kind, listed in _BOX.findall(cloze.findtext("questiontext/text")):
        answers = [_ANSWER.fullmatch(each) for each in listed.split("~")]
        answers = [(int(a[1]) / 100, decoded(a[2]), decoded(a[3])) for a in answers]
        found.append((int(weight), kind, answers))
    return found


def moodle_judges(box, entry):
    """The share that an entry earns, and its feedback."""
    _, kind, answers = box
    for share, answer, feedback in answers:
        if kind.startswith("MULTICHOICE"):
            matches = re.match(rf"{entry}$|\({entry}\) ", re.sub("<.*?>", "", answer))
        elif kind == "NUMERICAL" and answer != "*":
            value, _, margin = answer.partition(":")
            matches = abs(Decimal(entry) - Decimal(value)) <= Decimal(margin or 0)
        else:
            matches = fnmatchcase(entry.lower(), answer.lower())
        if matches:
            return share, feedback
    raise AssertionError(f"{entry} gets no feedback")


def unzipped(content):
    """The files of the package, with the XML parsed and without its namespaces."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    return {
        name: fromstring(re.sub(rb' xmlns="[^"]*"', b"", data)) if name.endswith(".xml") else data
        for name, data in files.items()
    }


def assessment(files):
    listed = files["imsmanifest.xml"].find(".//resource[@type='imsqti_xmlv1p2']/file")
    return files[listed.get("href")].find("assessment")


def canvas_marks(item, entries):
    """The share that a list of entries earns."""
    kind = item.findtext(".//qtimetadatafield[fieldlabel='question_type']/fieldentry")
    if kind == "numerical_question":
        ranges = item.findall(".//and")  # every one counts as right, whatever its score
        return any(
            Decimal(low.text) <= Decimal(entries[0]) <= Decimal(high.text) for low, high in ranges
        )
    if kind == "multiple_choice_question":
        return entries == [item.findtext(".//respcondition[setvar]//varequal")]
    blanks = item.findall(".//response_lid")
    for blank in blanks:
        name = blank.get("ident").removeprefix("response_")
        assert item.findtext("presentation/material/mattext").count(f"[{name}]") == 1
    accepted = [{t.text.lower() for t in b.findall("render_choice//mattext")} for b in blanks]
    right = [entry.lower() in texts for entry, texts in zip(entries, accepted, strict=True)]
    return sum(right) / len(right)
