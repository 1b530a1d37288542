import json

import pytest

from lecturelib.text import decode, escape_formula

WESTERN = [
    "año,kind\n1,niño\n",
    "temp (°C);µg/m³;price (€)\n1,5;2;“dear”\n",
    "student,mark,comment\n" + "Ann,1,\n" * 500 + "Zoë Müller,2,très bien – 5 €\n",
    json.dumps({"cells": [{"source": "déjà vu ±1"}]}, indent=1, ensure_ascii=False),
]
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("text", WESTERN, ids=range(len(WESTERN)))
def test_text_is_read_and_can_be_appended_to(text, encoding):
    found, name = decode(raw := text.encode(encoding))
    assert found == text
    assert decode(raw + "Éa\n".encode(name))[0] == text + "Éa\n"


@pytest.mark.parametrize(
    "text", ["", "a", "имя,вид\n1,кот\n", "姓名,类别\n李雷,猫\n", "ξᵢ,‖w‖²\n1,2\n"]
)
def test_utf8_in_any_script(text):
    assert decode(text.encode()) == (text, "utf-8")


def test_a_byte_that_windows_1252_lacks_costs_only_its_own_character():
    assert decode(b"student,mark\nFran\x8dois,2\n")[0] == "student,mark\nFran\x8dois,2\n"


@pytest.mark.parametrize("cell", ["=A1", " +A1", "-1+A1", "@x", "＝A1", '"=A1', "\t=A1"])
def test_a_formula_becomes_text(cell):
    assert escape_formula(cell).startswith("'")
    assert escape_formula(f"a;{cell}").startswith("a;'")
