"""A file as people really save it gives the same result as a clean one."""

import codecs
import csv
import datetime
import io
import re

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from lecturelib import datasets
from lecturelib.project.reader import source

CLEAN = """\
length,mass,site,kind
1.5,1200,café,cat
2.25,950,hill,dog
-3,,café,cat
0.125,2500,hill,dog
4,800,hill,dog
"""
X = [
    [1.5, 1200, 1, 0],
    [2.25, 950, 0, 1],
    [-3, np.nan, 1, 0],
    [0.125, 2500, 0, 1],
    [4, 800, 0, 1],
]
Y = ["cat", "dog", "cat", "dog", "dog"]
HEADER, _, BODY = CLEAN.partition("\n")
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, label="kind", **options):
        path = tmp_path / "data.csv"
        path.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)
        return datasets.read_table(path, label, **options)

    return read


def noted(data, words):
    return any(words in note for note in data.notes)


def table(**columns):
    """A CSV text with these columns, then a feature `x` and a label `kind` unless given."""
    n = len(next(iter(columns.values())))
    rest = {"x": np.arange(n) % 7 + 0.5, "kind": np.resize(["a", "b"], n)}
    return pd.DataFrame(columns | rest | columns, dtype=object).to_csv(index=False)


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for row in cells:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


CELLS = [HEADER.split(",")] + [
    [a, None if np.isnan(b) else b, "café" if c else "hill", y]
    for (a, b, c, _), y in zip(X, Y, strict=True)
]
SAME = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "aligned by spaces": CLEAN.replace(",,", ",NA,").replace(",", "   "),
    "decimal comma": EUROPEAN,
    "decimal comma and thousands": EUROPEAN.replace("1200", "1.200").replace("2500", "2.500"),
    "quoted decimal comma": re.sub(r"(\d)\.(\d+)", r'"\1,\2"', CLEAN),
    "thousands": CLEAN.replace("1200", '"1,200"').replace("2500", "2\u202f500"),
    "units": re.sub(r"(\d0),", r"\1 g,", CLEAN),
    "money": re.sub(r",(\d+0),", r",$\1,", CLEAN),
    **{f"minus as {m}": CLEAN.replace("-3", m) for m in ("−3", "(3)", "3-", "－３")},
    "mark": codecs.BOM_UTF8 + CLEAN.encode(),
    **{name: CLEAN.encode(name) for name in ("utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "two spellings of an accent": CLEAN.replace("café", "cafe\u0301", 1),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "title": "Pets, 2024\n\n" + CLEAN,
    "padded titles": "Pets;;;\nYear;2024;;\n;;;\n" + EUROPEAN,
    "separator hint": "sep=;\n" + EUROPEAN,
    "comments": "# pets\n" + CLEAN.replace("-3", "# second day\n-3"),
    "footers": CLEAN + "Total,5450,,\n\nSource: our own survey\n",
    "header again": CLEAN.replace("-3", HEADER + "\n-3"),
    "empty rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "empty columns": "".join(f",,{line},,\n" for line in CLEAN.splitlines()),
    "trailing separator": HEADER + "\n" + BODY.replace("\n", ",\n"),
    "trailing separator in the header": HEADER + ",\n" + BODY,
    "spaces": CLEAN.replace(",", " , "),
    "spaces around quotes": re.sub(r"([^,\n]+)", r' "\1" ', CLEAN),
    "row names from pandas": ","
    + HEADER
    + "\n"
    + "".join(map("{},{}\n".format, "01234", BODY.split())),
    "row names from R": HEADER + "\n" + "".join(map('"{}",{}\n'.format, "12345", BODY.split())),
    "name in capitals": CLEAN.replace("kind", " KIND"),
    "sloppy labels": CLEAN.replace("800,hill,dog", "800,Hill., DOG "),
    "no label": CLEAN + "9,9,moor,\n",
    **{
        f"gap as {g}": CLEAN.replace(",,", f",{g},")
        for g in ["NA", "n/a", "NaN", "null", "?", "-", "#N/A"]
    },
    "workbook": workbook(pets=CELLS),
    "workbook with a cover": workbook(cover=[["Read me"]], pets=[["Pets"], [], *CELLS]),
}


@pytest.mark.parametrize("label", ["kind", 3, -1])
@pytest.mark.parametrize("form", SAME)
def test_every_form_gives_the_clean_result(read, form, label):
    data = read(SAME[form], -1 if label == 3 and "row names" in form else label)
    assert_array_equal(data.X, X)
    assert data.y.tolist() == Y
    assert data.feature_names == ["length", "mass", "site=café", "site=hill"]


@pytest.mark.parametrize("text", [BODY, "Pets\n" + BODY, EUROPEAN.partition("\n")[2]])
def test_no_header_costs_no_row(read, text):
    data = read(text, -1)
    assert_array_equal(data.X, X)
    assert data.feature_names[0] == "column 0"


@pytest.mark.parametrize(
    ("text", "label", "names"),
    [
        ("400,410,kind\n1.5,2,a\n2.5,3,b\n", "kind", ["400", "410"]),
        ("# a b y\n1 2 0\n3 4 1\n5 6 1\n", "y", ["a", "b"]),
        ("0,1,2\n1.5,2,1\n2.5,3,0\n", -1, ["0", "1"]),
        ("sky,play\nsun,no\nsun,yes\nrain,no\n", -1, ["sky=rain", "sky=sun"]),
        ("sun,no\nsun,yes\nrain,no\n", -1, ["column 0=rain", "column 0=sun"]),
        ("a,a,kind\n1.5,2,a\n2.5,3,b\n", "kind", ["a", "a (2)"]),
    ],
)
def test_unusual_headers(read, text, label, names):
    assert read(text, label).feature_names == names


@pytest.mark.parametrize("seed", range(25))
def test_random_tables_come_back_as_written(read, seed):
    rng = np.random.default_rng(seed)
    n, d = rng.integers(8, 60), rng.integers(1, 6)
    values = (rng.normal(size=(n, d)) * 10.0 ** rng.integers(0, 6, d)).round(2)
    values[3:][rng.random((n - 3, d)) < 0.1] = np.nan
    labels = rng.choice(["a, b", 'say "x"', "None", "é;ü"], n)
    decimal, gap = rng.choice([".", ","]), rng.choice(["", "NA", "?"])
    text = io.StringIO()
    writer = csv.writer(text, delimiter=rng.choice(list(",;\t")), quoting=int(rng.integers(2)))
    writer.writerows([["A title"], []][: rng.integers(3)])
    writer.writerow(["kind", *(f"x{j}" for j in range(d))])
    for label, row in zip(labels, values.tolist(), strict=True):
        writer.writerow([label, *(str(v).replace(".", decimal).replace("nan", gap) for v in row)])
    data = read(text.getvalue().encode(rng.choice(["utf-8-sig", "utf-16", "cp1252"])))
    assert_allclose(data.X, values, rtol=1e-15)
    assert data.y.tolist() == labels.tolist()


@pytest.mark.parametrize("classes", [["None", "Mild", "Severe"], ["NA", "EU", "AS"], ["+", "-"]])
def test_a_class_that_looks_missing_stays(read, classes):
    data = read(table(kind=classes * 3, site=classes * 3))
    assert data.y.tolist() == classes * 3
    assert data.schema.categories == {"site": sorted(classes)}
    assert noted(data, "as a real value (missing=)")


def test_numeric_labels(read):
    text = table(kind=["1", "+1", "1.0", "0", "NA", "0"])
    assert read(text).y.tolist() == [1, 1, 1, 0, 0]
    assert read(text).y.dtype.kind == "i"
    assert noted(read(text), "Dropped 1 row with no label: line 6")
    assert read(text, categories="kind").y.tolist() == ["1", "+1", "1.0", "0", "NA", "0"]


def test_labels_that_are_only_partly_numbers(read):
    grades = ["1", "1-", "2", "2-"] * 2
    assert read(table(kind=grades)).y.tolist() == grades
    assert noted(read(table(kind=grades)), "mixes numbers and words")
    assert noted(read(table(kind=["1", "2", "None"])), "took 'None' to mean no label")
    assert noted(read(table(kind=["1.1", "1.10"])), "equal numbers to be one class")
    with pytest.raises(ValueError, match=r"'o' on line 4.*categories=\['kind'\]"):
        read(table(kind=list("01o101")))


N = 40
ASIDE = {
    "Id": [1000 + i * 7 % 31 for i in range(N)],
    "PassengerId": list(range(500, 500 + N)),
    "Sample Number": [i % 25 + 3 for i in range(N)],
    "n": list(range(1, N + 1)),
    "name": [f"Bird {i}" for i in range(N)],
    "ticket": [f"PC {i}" if i % 3 == 0 else 1000 + i for i in range(N)],
    "laid": ["2007-11-11", "2007-11-12"] * (N // 2),
    "seen": ["11.11.2007 09:30", "3 Nov 2007"] * (N // 2),
    "start date": [20071111, 20071112] * (N // 2),
    "why": ["Not enough blood, so no isotopes."] * 3 + ["NA"] * (N - 3),
    "region": ["Anvers"] * N,
    "blank": [""] * N,
}
KEPT = {
    "width": list(range(100, 100 + N)),
    "number of eggs": [i * 7 % 31 for i in range(N)],
    "heat index": [i * 7 % 41 for i in range(N)],
    "lipid": [i * 7 % 41 for i in range(N)],
    "zero": [0] * N,
    "month": ["may", "jun"] * (N // 2),
    "doors": ["2", "3", "4", "5more"] * (N // 4),
    "rare": [1.5] + [""] * (N - 1),
}


@pytest.mark.parametrize("name", ASIDE)
def test_columns_that_are_no_features(read, name):
    text = table(**{name: ASIDE[name]})
    data = read(text)
    assert (data.feature_names, len(data.y)) == (["x"], N)
    assert noted(data, f"Set aside {name!r}")
    assert name in read(text, categories=[name]).inputs


@pytest.mark.parametrize("name", KEPT)
def test_columns_that_are_features(read, name):
    assert list(read(table(**{name: KEPT[name]})).inputs) == [name, "x"]


def test_each_guess_can_be_overridden(read):
    assert read(table(Id=[5, 7]), numbers="id").X[:, 0].tolist() == [5, 7]
    assert read(CLEAN, drop=["site", 0]).feature_names == ["mass"]
    assert read(table(zip=["007", "7"]), categories=[0]).feature_names[:2] == ["zip=007", "zip=7"]
    assert read(table(kind=["a", "A"]), exact=True).y.tolist() == ["a", "A"]
    assert read(table(kind=["a", "NA", "b"]), missing="NA").y.tolist() == ["a", "b"]
    assert noted(read(table(t=[1, -999.0])), "kept -999 as a real value")
    assert_array_equal(read(table(t=[1, -999.0]), missing=-999).X[:, 0], [1, np.nan])
    with pytest.raises(ValueError, match="got the dict"):
        read(table(t=[1, 0]), missing={"t": [0]})
    assert read("a;kind\n1.250;x\n", decimal=",").X.tolist() == [[1250]]
    assert read("a;kind\n1.250;x\n", decimal=".").X.tolist() == [[1.25]]
    assert read("a:kind\n1:x\n", separator=":").y.tolist() == ["x"]
    assert read("a,kind\n1,кот\n".encode("cp1251"), encoding="cp1251").y.tolist() == ["кот"]
    assert len(read(BODY, -1, header=1).y) == 4
    assert read("a,b\n1,x\n2,y\n", 1, header=False, skip_lines=1).y.tolist() == ["x", "y"]
    assert read("kind,a\nx,1\nsum,2\n", skip_lines=[]).y.tolist() == ["x", "sum"]
    book = workbook(pets=CELLS, more=CELLS[:3])
    assert [len(read(book, sheet=sheet).y) for sheet in (None, "More", 1)] == [5, 2, 2]


LONG = "a,b,kind\n" + "1.5,2,x\n2.5,3,y\n" * 4000  # longer than the part that is sampled
REFUSED = [
    (CLEAN, {"label": "sort"}, "No column is 'sort'.*'length', 'mass', 'site', 'kind'"),
    (CLEAN, {"label": 4}, "No column is 4"),
    (CLEAN, {"label": None}, "not named.*'kind'.*label="),
    (CLEAN, {"drop": "size"}, "No column is 'size'.*drop="),
    (CLEAN, {"drop": "mass", "numbers": "mass"}, "in both"),
    (CLEAN, {"drop": [0, 1, 2]}, "No column is left"),
    (CLEAN, {"header": 0}, "counting from 1"),
    (CLEAN, {"decimal": ";"}, "decimal must be"),
    (CLEAN, {"separator": "tab"}, "one character"),
    (CLEAN, {"encoding": "utf-9"}, "Unknown encoding"),
    (CLEAN.replace("950", "heavy"), {}, r"'mass'.*'heavy' on line 3.*missing=\['heavy'\]"),
    (CLEAN.replace("950", "inf"), {}, "'inf' on line 3"),
    (CLEAN.replace("950", "0.95 kg"), {}, "'0.95 kg' on line 3"),
    (table(m=[f"{i} {'g' if i % 3 else 'kg'}" for i in range(90)]), {}, "'m' holds numbers"),
    (CLEAN.replace("2.25", '"2,25"'), {}, "'2,25' on line 3"),
    (CLEAN.replace("\n", "\nmm,g,,unit\n", 1), {}, r"skip_lines=\[2\]"),
    ('a,b,kind\n1,"two\nlines",x\n\n2,b,y\nlost,b,x\n', {}, "'lost' on line 6"),
    (LONG + "1.5,oops,x\n", {}, "'oops' on line 8002"),
    (LONG + "inf,2,x\n", {}, "'inf' on line 8002"),
    (LONG + "1,5,2,x\n", {}, "Line 8002 has 4 cells"),
    (CLEAN.replace("2.25", "2,25"), {}, r"Line 3 has 5 cells.*skip_lines=\[3\]"),
    (CLEAN.replace("hill", '"hill', 1), {}, "Line 3 has a quotation mark"),
    ("a;kind\n1.250;x\n2.500;y\n", {}, "Line 2 has '1.250'.*decimal="),
    ('a,kind\n12,x\n"1,250",y\n', {}, "Line 3 has '1,250'.*decimal="),
    ("1,2,class\n1.5,2,0\n2.5,3,1\n", {"label": -1}, "header=1 or header=False"),
    ("kind,a,kind\nx,1,y\n", {}, "positions 0, 2"),
    ("a,kind\n1,\n2,\n", {}, "'kind' is empty"),
    ("a,kind\n1,é\n".encode() + b"2,\xe9\n", {"encoding": "UTF-8"}, "Line 3 is not UTF-8"),
    ("", {}, "is empty"),
    (HEADER, {}, "no rows of data"),
    (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", {}, "NUL byte"),
    (b"\x1f\x8b\x08\0", {}, "compressed"),
    ('[{"a": 1, "kind": "x"}]', {}, "JSON"),
    (b"PK\x03\x04 and no more", {}, "cannot be opened as a workbook"),
    (workbook(pets=CELLS), {"sheet": "cats"}, r"no sheet 'cats'.*\['pets'\]"),
    (workbook(pets=[[], *CELLS, [1, "heavy", "hill", "dog"]]), {}, "'heavy' on line 8"),
]


@pytest.mark.parametrize(("content", "options", "message"), REFUSED, ids=[r[2] for r in REFUSED])
def test_what_is_unclear_is_refused_with_the_place_and_the_mend(read, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(content, **options)


def test_evidence_far_down_a_file_counts(read):
    data = read("a;b;kind\n" + "1;2.000;x\n2;3.000;y\n" * 4000 + "1,5;7;x\n")
    assert data.X[[0, -1]].tolist() == [[1, 2000], [1.5, 7]]


def test_a_short_line_is_noted(read):
    data = read("kind,a,b\nx,1,2\ny,3\nx,5,6\n")
    assert_array_equal(data.X, [[1, 2], [3, np.nan], [5, 6]])
    assert noted(data, "but not line 3")


def test_percentages_match_a_workbook_and_its_dates_are_set_aside(read):
    day = datetime.datetime(2024, 1, 2)
    book = workbook(a=[["day", "share", "kind"], [day, 0.125, "a"], [day, 0.5, "b"]])
    assert_array_equal(read(book).X, read("share,kind\n12.5%,a\n50 %,b\n").X)


@pytest.mark.parametrize("decimal", [None, ","])
def test_a_number_in_a_workbook_keeps_its_value_beside_text_with_decimal_commas(read, decimal):
    cells = [["a", "b", "c", "kind"], [1.234, "1,5", 3.125, "x"], [-20.125, "1.500", "2,5", "y"]]
    data = read(workbook(a=cells), decimal=decimal)
    assert data.X.tolist() == [[1.234, 1.5, 3.125], [-20.125, 1500, 2.5]]
    assert not noted(data, "in 'a'")


def test_a_point_that_could_separate_thousands_is_noted(read):
    first = read("a\tb\tkind\n1\t3\tx\n")
    assert noted(read("a\tb\n2\t1.200\n", like=first), "could separate thousands (decimal=)")
    assert not noted(read(CLEAN), "could separate")
    assert not noted(read(workbook(a=[["a", "kind"], [1.234, "x"]])), "could separate")


@pytest.mark.parametrize("code", [-99.9, 9.999, "-99,9"])
def test_a_missing_code_is_found_in_a_file_with_decimal_commas(read, code):
    text = f"a;kind\n1,5;x\n{str(code).replace('.', ',')}0;y\n9999;y\n"
    assert_array_equal(read(text, missing=[code]).X[:, 0], [1.5, np.nan, 9999])


@pytest.mark.parametrize("separator", ",|;\t")
@pytest.mark.parametrize("time", ["12:30", "2024-01-02 12:30"])
@pytest.mark.parametrize("order", ["{t} {a} {y}", "{y} {a} {t}"])
def test_a_time_of_day_is_not_an_index_and_a_value(read, separator, time, order):
    row = order.replace(" ", separator) + "\n"
    rows = [("time", "a", "kind"), (time, 5, 1), (time, 6, 0)]
    data = read("".join(row.format(t=t, a=a, y=y) for t, a, y in rows))
    assert (data.X.tolist(), data.y.tolist()) == ([[5], [6]], [1, 0])


def test_categories_keep_their_spelling_under_a_name_that_the_reader_gave(read):
    twice = read("a,a,kind\n1.5,1.10,x\n2.5,1.1,y\n", categories="a (2)", header=np.int64(1))
    assert twice.schema.categories == {"a (2)": ["1.1", "1.10"]}


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(FileNotFoundError, match="full path"):
        datasets.read_table(tmp_path / "absent.csv", "kind")
    with pytest.raises(IsADirectoryError, match="folder"):
        datasets.read_table(tmp_path, "kind")


def test_size_limits(read, monkeypatch):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD10000"] = 1
    book.save(file)
    with pytest.raises(ValueError, match="as far as XFD10000"):
        read(file.getvalue())
    monkeypatch.setattr(source, "MOST_VALUES", 23)
    with pytest.raises(ValueError, match="24 cells, and the limit is 23"):
        read(CLEAN)
    with pytest.raises(ValueError, match="30 values once encoded"):
        read(table(c=list("abcde")), categories="c")
    monkeypatch.setattr(source, "MOST_BYTES", 50)
    with pytest.raises(ValueError, match="bytes, and the limit is 50"):
        read(CLEAN)


def test_a_second_file_is_read_like_the_first(read):
    second = read("Tag;SITE;Mass;length\n007;Hill;;2,5\n008;moor;NA;1\n", like=read(CLEAN))
    assert_array_equal(second.X, [[2.5, np.nan, 0, 1], [1, np.nan, 0, 0]])
    assert second.y is None
    assert second.identifiers["Tag"].to_dict() == {2: "007", 3: "008"}
    assert noted(second, "the new 'moor'")


def test_a_second_file_keeps_its_unlabelled_rows_and_the_first_files_settings(read):
    first = read(CLEAN, missing=[-1])
    second = read(f"{HEADER}\n-1,2,hill,DOG\n3,4,hill,\n", like=first)
    assert second.y.tolist() == ["dog", None]
    assert_array_equal(second.X[:, 0], [np.nan, 3])


def test_a_second_file_keeps_its_text_as_written(read):
    first = read("code,a,kind\n1.10,1.5,2.10\n1.20,2.5,2.20\n", categories=["code", "kind"])
    bare = read("1.20,0.5,2.10\n", like=first)
    assert (bare.X.tolist(), bare.y.tolist()) == ([[0, 1, 0.5]], ["2.10"])
    for tags in (["1.10", "12E3"], ["5"] * 8000 + ["007", "12345678901234567"]):
        text = "tag,code,a\n" + "".join(f"{tag},1.10,0.5\n" for tag in tags)
        assert read(text, like=first).identifiers["tag"].tolist() == tags


def test_one_column_does_not_stand_in_for_another(read):
    text = "T,t,kind\n300.5,1.5,x\n310.5,2.5,y\n"
    assert read("t,T\n1,305\n", like=read(text)).X.tolist() == [[305, 1]]
    for first in (read(text), read(text, drop="T")):
        with pytest.raises(ValueError, match="lacks 't'"):
            read("T\n305\n", like=first)
    assert list(read(text, like=read(text, drop="T")).identifiers) == ["T"]


def test_a_second_file_that_lost_its_percent_signs_is_noted(read):
    first = read("share,kind\n12%,x\n15%,y\n")
    assert noted(read("share\n12\n", like=first), "took 0.5 to mean 50%")
    assert not noted(read("share\n12%\n", like=first), "now has none")


def test_question_marks_in_place_of_numeric_labels_are_no_labels(read):
    assert read("a,kind\n1.5,?\n2.5,?\n", like=read("a,kind\n1.5,1\n2.5,0\n")).y is None


@pytest.mark.parametrize("row", ["1.5,2,hill", "1.5,2,hill,dog"])
def test_a_second_file_of_one_row_and_no_header(read, row):
    assert read(row, like=read(CLEAN)).X.tolist() == [[1.5, 2, 0, 1]]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("length,site\n1,hill\n", "lacks 'mass'"),
        ("1,2\n3,4\n", "no header and 2 columns"),
        ("length,mass,site\n1,2 kg,hill\n", "is in kg, but was in g"),
        ("length,mass,site\n1,heavy,hill\n", "'heavy' on line 2"),
        ("1 1:2 2:3\n", "Only one of the two"),
    ],
)
def test_a_second_file_that_does_not_fit(read, second, message):
    with pytest.raises(ValueError, match=message):
        read(second, like=read(SAME["units"]))


SPARSE = "+1 1:0.5 3:-2 \n-1 2:1e3\n-1\n"


@pytest.mark.parametrize(
    "content",
    [
        SPARSE,
        SPARSE.replace("\n", "\r").encode("utf-16"),
        "# by hand\n\n" + SPARSE.replace(" ", "\t").replace("e3", "e3 # big"),
        "1 0:0.5 2:-2\n-1 1:1000\n-1\n",
    ],
)
def test_libsvm(read, content):
    data = read(content)
    assert data.X.toarray().tolist() == [[0.5, 0, -2], [0, 1000, 0], [0, 0, 0]]
    assert data.y.tolist() == [1, -1, -1]
    assert data.X.indices.dtype == np.int32  # or SVC refuses it


def test_libsvm_stays_sparse_and_a_second_file_takes_the_first_ones_width(read):
    assert read("1 1000000:1\n-1 1:1\n").X.nnz == 2
    first = read(SPARSE)
    wider, narrower = read("1 2:7 5:1\n", like=first), read("1:7\n", like=first)
    assert wider.X.toarray().tolist() == [[0, 7, 0]]
    assert noted(wider, "Ignored 1 feature")
    assert (narrower.X.toarray().tolist(), narrower.y) == ([[7, 0, 0]], None)


@pytest.mark.parametrize("line", ["1 3:1 2:1", "1 2:x", "cat 1:1", "1 1:nan", "1,2 1:1"])
def test_a_bad_libsvm_line_is_named(read, line):
    text = f"{SPARSE}\n{line}\n{SPARSE}"
    with pytest.raises(ValueError, match=r"Line 5 .*skip_lines=\[5\]"):
        read(text)
    assert read(text, skip_lines=[5]).X.shape == (6, 3)


def test_the_example_holds_the_bundled_penguins():
    data = datasets.read_table(datasets.example_file("penguins_field.csv"), "species")
    assert_array_equal(data.inputs.select_dtypes(float).dropna(), datasets.penguins().X)
    with pytest.raises(ValueError, match=r"penguins_field\.csv"):
        datasets.example_file("pets.csv")


@pytest.mark.parametrize("name", ["Id", "Sample Number", "subject"])
@pytest.mark.parametrize("odd", ["007", "12345678901234567"])
def test_an_identifier_keeps_its_spelling_however_late_it_comes(read, name, odd):
    tags = [*map(str, range(100, 8100)), odd]
    rows = "".join(f"{i % 7},{tag},{'xy'[i % 2]}\n" for i, tag in enumerate(tags))
    table = read(f"a,{name},kind\n{rows}")
    assert table.identifiers[name].tolist() == tags
    assert table.feature_names == ["a"]
