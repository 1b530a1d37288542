"""The table is the one in the file, or the reader stops and says where it is in doubt."""

import io
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

from lecturelib import datasets


@pytest.fixture
def read(tmp_path):
    def read(content, label=None, **options):
        path = tmp_path / "data"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return datasets.read_table(path, label, **options)

    return read


def two_columns(gene, kind):
    return "gene,kind\n" + "".join(f"{a},{b}\n" for a, b in zip(gene, kind, strict=True))


GENES = two_columns(["AA", "Aa", "aa"] * 20, ["ill", "well"] * 30)


def test_common_spellings_of_a_category_need_a_choice(read):
    with pytest.raises(ValueError, match=r"'gene' has 'AA' in 20 .*exact=True.*exact=False"):
        read(GENES, "kind")
    assert read(GENES, "kind", exact=True).feature_names == ["gene=AA", "gene=Aa", "gene=aa"]
    assert read(GENES, "kind", exact=False).feature_names == ["gene=AA"]


@pytest.mark.parametrize("labels", ["AaBb", "AaBb" * 15, "A" * 40 + "a" * 5 + "B" * 9])
def test_common_spellings_of_a_label_need_a_choice(read, labels):
    text = two_columns(np.arange(len(labels)) + 0.5, labels)
    with pytest.raises(ValueError, match="'kind' has 'A' in"):
        read(text, "kind")
    assert read(text, "kind", exact=True).y.tolist() == list(labels)


@pytest.mark.parametrize("odd", [["Yes"], ["Yes", "YES", "Yes"], ["yes."] * 30])
def test_rare_spellings_and_full_stops_are_merged(read, odd):
    labels = ["yes", "no"] * 30 + odd
    data = read(two_columns(np.arange(len(labels)) + 0.5, labels), "kind")
    assert data.y.tolist() == ["yes", "no"] * 30 + ["yes"] * len(odd)


def test_a_second_file_keeps_the_choice_about_spellings(read):
    assert read(GENES, like=read(GENES, "kind", exact=True)).X.sum(axis=0).tolist() == [20] * 3
    assert read(GENES, like=read(GENES, "kind", exact=False)).X.sum() == 60
    first = read(two_columns(["AA", "BB"] * 2, ["ill", "well"] * 2), "kind")
    assert read("gene\naa\naa\n", like=first).X.tolist() == [[1, 0], [1, 0]]
    with pytest.raises(ValueError, match="exact=True"):
        read(GENES, like=first)
    as_released = replace(first.schema, exact=False)
    assert as_released == first.schema
    assert read(GENES, like=as_released).X[:, 0].all()


def xlsx(rows, *merged):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(file)
    return file.getvalue()


BIRDS = [["ab"[i // 4], i + 0.5, 10 * i] for i in range(8)]


def test_a_label_merged_down_its_rows_belongs_to_each(read):
    data = read(xlsx([["kind", "wing", "mass"], *BIRDS], "A2:A5", "A6:A9"), "kind")
    assert data.y.tolist() == list("aaaabbbb")
    assert data.X.tolist() == [row[1:] for row in BIRDS]
    assert "Filled 6 cells" in " ".join(data.notes)


def test_merged_features_are_filled_and_titles_and_remarks_are_not(read):
    top = [["Birds of 2024"], [], ["kind", "size"], [None, "wing", "mass"]]
    merged = "A1:C2", "A3:A4", "B3:C3", "C5:C6", "B8:C8", "A13:C14"
    data = read(xlsx([*top, *BIRDS, ["Source: our survey"]], *merged), "kind")
    assert (data.feature_names, data.y.tolist()) == (["wing", "mass"], list("aaaabbbb"))
    assert data.X[:, 1].tolist() == [0, 0, 20, 3.5, 40, 50, 60, 70]


def test_merged_cells_of_an_ods_file(read):
    def cell(text, more=""):
        return f'<table:table-cell office:value-type="string" {more}><text:p>{text}</text:p>{end}'

    end, gap = "</table:table-cell>", '<table:table-cell table:number-columns-repeated="2"/>'
    down, covered = 'table:number-rows-spanned="2"', "<table:covered-table-cell/>"
    rows = [(cell("wing"), cell("kind"))]
    rows += [(cell(i + 0.5), covered if i % 2 else cell("ab"[i // 2], down)) for i in range(4)]
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        '<table:table table:name="birds">'
        f'<table:table-row table:number-rows-repeated="3">{gap}</table:table-row>'
        + "".join(f"<table:table-row>{gap}{a}{b}</table:table-row>" for a, b in rows)
        + "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", content)
    assert read(file.getvalue(), "kind").y.tolist() == list("aabb")


ALIGNED = "kind age  mass  wing\na    3    3700  181\nb         3800  186\na    5    3250  195\n"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (ALIGNED, 3),
        (ALIGNED + "b         3250  195\n" * 20, 3),  # most rows have a blank
        (ALIGNED.replace("b     ", "b    4").replace("mass", "body mass"), 2),
    ],
)
def test_a_blank_among_aligned_columns_is_refused(read, text, line):
    with pytest.raises(ValueError, match=rf"Line {line} has .* skip_lines=\[{line}"):
        read(text, "kind")


def test_both_mends_of_a_blank_among_aligned_columns_work(read):
    mended = read(ALIGNED.replace("b      ", 'b    ""'), "kind")
    assert_array_equal(mended.X[1], [np.nan, 3800, 186])
    assert read(ALIGNED, "kind", skip_lines=[3]).X[:, 0].tolist() == [3, 5]


def arff(*lines, rows):
    lines = [line if line.startswith("@") else f"@attribute {line}" for line in lines]
    return "\n".join(["@relation r", *lines, "@data", *rows, ""])


@pytest.mark.parametrize(
    "classes", [["o", "O", "s", "S"], ["1", "2", "3", "none"], ["1.1", "1.10"], ["1", "2", "x"]]
)
def test_declared_values_are_not_guessed_at(read, classes):
    values = classes[:-1] * 5 + classes[-1:]
    kind = "{" + ",".join(classes) + "}"
    text = arff(f"a {kind}", f"class {kind}", rows=[f"{v},{v}" for v in values])
    data = read(text)
    assert (data.y.tolist(), data.inputs["a"].tolist()) == (values, values)
    assert read(text, like=data).y.tolist() == values


def test_declared_classes_that_are_all_numbers_stay_numbers(read):
    text = arff("a real", "class {-1,1}", rows=["0.5,1", "1.5,-1", "2.5,?"])
    assert read(text).y.tolist() == [1, -1]


def test_a_value_that_is_not_declared_is_refused(read):
    with pytest.raises(ValueError, match=r"Line 6 has 'Yes'.*'yes', 'no'"):
        read(arff("a real", "class {yes,no}", rows=["0.5,no", "1.5,Yes"]))


def test_strings_are_text_and_dates_are_set_aside(read):
    rows = [
        f"{deck},202401{i + 10},{'uv'[i % 2]}" for i, deck in enumerate(["2", "11"] * 4 + ["D"])
    ]
    data = read(arff("deck STRING", "laid date yyyyMMdd", "class {u,v}", rows=rows))
    assert data.feature_names == ["deck=11", "deck=2", "deck=D"]


KEEL = ["Class {1, none}", "a real [0.0, 9.0]", "b integer[1,5]", "c real"]
KEEL_ROWS = ["1, 0.5, 1, 7", "none, <null>, 2, 8"]


@pytest.mark.parametrize(
    ("roles", "features"),
    [(["@inputs a, b", "@outputs Class"], ["a", "b"]), (["@output class"], ["a", "b", "c"])],
)
def test_keel_names_its_label_and_its_features(read, roles, features):
    data = read(arff(*KEEL, *roles, rows=KEEL_ROWS))
    assert (data.schema.label, data.y.tolist()) == ("Class", ["1", "none"])
    assert data.feature_names == features
    assert_array_equal(data.X[:, 0], [0.5, np.nan])


def test_keel_with_two_outputs_or_an_unknown_one(read):
    text = arff(*KEEL, "@outputs Class, b", rows=KEEL_ROWS)
    with pytest.raises(ValueError, match=r"outputs 'Class', 'b'\. Choose one with label="):
        read(text)
    assert read(text, "b").feature_names == ["a", "c"]
    with pytest.raises(ValueError, match="Line 6 must list attributes"):
        read(arff(*KEEL, "@outputs Kind", rows=KEEL_ROWS))


@pytest.mark.parametrize("label", ["class", -1])
@pytest.mark.parametrize(
    "lines",
    [
        "d\td\td\n\t\tclass",
        "discrete\tstring\tno yes\n\tmeta\tclass",
        "sun rain\thot cold\tno yes\n\t\tclass",
        "d\td\td\ni\t\tc",
        "d\td\td\n\t\t",
    ],
)
def test_oranges_header_is_refused_with_a_mend_that_works(read, lines, label):
    text = f"sky\tair\tclass\n{lines}\n" + "sun\thot\tno\nrain\tcold\tyes\n" * 3
    with pytest.raises(ValueError, match=r"Line 2 .*skip_lines=\[2, 3\]"):
        read(text, label)
    assert read(text, label, skip_lines=[2, 3]).y.tolist() == ["no", "yes"] * 3


@pytest.mark.parametrize("rows", ["d,s,c\nc,m,w\n", "d,s,c\n", "d,s,c\n\nc,s,d\n"])
def test_categories_of_one_letter_are_not_oranges_header(read, rows):
    data = read(f"cap,stem,kind\n{rows}", "kind", categories=["cap", "stem"])
    assert len(data.y) == len(rows.split())


def test_a_libsvm_file_that_begins_with_its_sizes(read):
    text = "36 5 2\n" + "1 1:0.5 5:2\n0 2:4\n" * 18
    with pytest.raises(ValueError, match=r"Line 1 .*skip_lines=\[1\]"):
        read(text)
    for start in ("36 5 2", "Our birds"):
        assert read(text.replace("36 5 2", start), skip_lines=[1]).X.shape == (36, 5)


def test_a_precomputed_test_row_needs_no_serial_number(read):
    first = read("1 0:1 1:4 2:2\n-1 0:2 1:2 2:3\n")
    for like in (first, None):
        data = read("1 0:? 1:5 2:6\n", like=like)
        assert data.X.toarray().tolist() == [[5, 6]]
        assert "precomputed" in data.notes[-1]
    assert read("0:? 1:5 2:6\n", like=first).X.toarray().tolist() == [[5, 6]]
    with pytest.raises(ValueError, match="Line 1"):
        read("1 1:5 10:?\n")


def test_the_fence_round_a_copied_table_is_no_class(read):
    assert read("```csv\nkind,a,b\nu,1.5,2\nv,2.5,3\n```\n", "kind").y.tolist() == ["u", "v"]


def test_numbers_that_could_be_a_spreadsheets_dates_are_noted(read):
    data = read("seen,pay,kind\n45296,45296,u\n45301,61000,v\n", "kind")
    assert [note[:11] for note in data.notes if "could be dates" in note] == ["Kept 'seen'"]


def test_a_misspelt_option_names_the_valid_ones(read):
    with pytest.raises(TypeError, match=r"no option 'dorp'.*'label', 'numbers'.*'drop'.*'like'\.$"):
        read(GENES, "kind", dorp=["gene"])
