"""ARFF, compressed files, LIBSVM's precomputed form, and the number format of a first file."""

import bz2
import gzip
import lzma
from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from lecturelib import OneVsAll, SoftSVM, datasets, project
from lecturelib.project.reader import source

ARFF = """\
% Title: birds, with a comma
@RELATION birds

@attribute 'wing length' numeric
@ATTRIBUTE\tcode\t{7, 8}
@attribute class {'sea bird',"o'owl"}  % the label

@data
1.5,7,'sea bird'
% a comment
?, 8 , 'o\\'owl'
{0 2.25, 2 "o'owl"}
{1 8}
"""
LIBSVM = b"1 1:0.5 3:2\n-1 2:4\n"
PACKERS = [gzip.compress, bz2.compress, partial(bz2.compress, compresslevel=1), lzma.compress]


@pytest.fixture
def write(tmp_path):
    def write(content):
        path = tmp_path / f"file{len(list(tmp_path.iterdir()))}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.mark.parametrize("label", [None, "class"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_arff_with_quotes_gaps_comments_and_sparse_rows(write, label, ending):
    data = datasets.read_table(path := write(ARFF.replace("\n", ending)), label)
    assert data.feature_names == ["wing length", "code=7", "code=8"]
    assert_array_equal(data.X, [[1.5, 1, 0], [np.nan, 0, 1], [2.25, 1, 0], [0, 0, 1]])
    assert data.y.tolist() == ["sea bird", "o'owl", "o'owl", "sea bird"]
    assert data.identifiers.index.tolist() == [9, 11, 12, 13]
    assert_array_equal(datasets.read_table(path, like=data).X, data.X)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("1.5,7,", "1.5,", "Line 9 does not have one value for each of the 3"),
        ("{1 8}", "{3 8}", "Line 13 does not have one value"),
        ("numeric", "relational", "Line 4 does not declare"),
        ("@data", "", "then a line @data"),
    ],
)
def test_faulty_arff_is_refused_with_the_line(write, old, new, message):
    with pytest.raises(ValueError, match=message):
        datasets.read_table(write(ARFF.replace(old, new)))


@pytest.mark.parametrize("pack", PACKERS)
def test_a_compressed_file_is_read_whole_and_within_the_limit(write, pack, monkeypatch):
    assert datasets.read_table(write(pack(LIBSVM))).X.toarray().tolist() == [[0.5, 0, 2], [0, 4, 0]]
    assert datasets.read_table(write(pack(b"a,y\n3,u\n5,v\n")), "y").X.tolist() == [[3], [5]]
    with pytest.raises(ValueError, match="damaged or incomplete"):
        datasets.read_table(write(pack(LIBSVM)[:-9]))
    monkeypatch.setattr(source, "MOST_BYTES", 1000)
    with pytest.raises(ValueError, match="when unpacked"):
        datasets.read_table(write(pack(LIBSVM * 100)))


@pytest.mark.parametrize("order", [[0, 1, 2], [2, 0, 1], [2, 1]])
def test_the_serial_number_of_a_precomputed_kernel_is_no_feature(write, order):
    lines = ["1 0:1 1:4 2:2 3:0", "1 0:2 1:2 2:2 3:1", "-1 0:3 1:0 2:1 3:1"]
    data = datasets.read_table(path := write("\n".join(lines[i] for i in order)))
    assert_array_equal(data.X.toarray(), np.array([[4, 2, 0], [2, 2, 1], [0, 1, 1]])[order])
    assert data.identifiers["serial number"].tolist() == [str(i + 1) for i in order]
    assert "serial number" in data.notes[-1]
    assert datasets.read_table(path, like=data).notes == data.notes


def test_an_ordinary_feature_0_is_kept(write):
    assert datasets.read_table(write("1 0:1 1:4 2:7\n-1 0:2 1:2 2:2\n")).X.shape == (2, 3)


@pytest.mark.parametrize(
    ("first", "second", "value"),
    [
        ("5.101,5", "mass\tn\n5.120\t1", 5120),
        ("5.101,5", "mass,n\n5.120,1", 5120),
        ("5.101,5", "mass;n\n5,120;1", 5.12),
        ("5.101,5", "mass,n\n5.120,1.5", 5.12),  # the second file shows its own mark
        ("5,101.5", "mass\tn\n5,120\t1", 5120),
        ("5101,5", "mass\tn\n5,120\t1", 5.12),
        ("5101,5", "mass,n\n5.120,1", 5.12),
        ("5101.5", "mass;n\n5.120;1", 5.12),
        ("5101,5", "mass\tn\n5.120\t1", None),
        ("5101.5", "mass\tn\n5,120\t1", None),
    ],
)
def test_a_saved_model_remembers_how_numbers_were_written(write, tmp_path, first, second, value):
    data = datasets.read_table(write(f"mass\tn\ty\n{first}\t3\theavy\n7\t3\tlight\n"), "y")
    project.save_model(SoftSVM().fit(data.X, data.y), data, tmp_path / "model")
    like = project.load_model(tmp_path / "model").schema
    if value is None:
        with pytest.raises(ValueError, match="decimals or thousands"):
            datasets.read_table(write(second), like=like)
    else:
        assert datasets.read_table(write(second), like=like).X[0, 0] == value


def test_a_model_with_several_labels_for_a_row_is_not_saved(write, tmp_path):
    data = datasets.read_table(write("a,y\n2,u\n5,v\n9,u\n"), "y")
    model = OneVsAll(SoftSVM()).fit(data.X, [[1, 1], [0, 1], [0, 0]])
    with pytest.raises(ValueError, match="matrix of labels"):
        project.save_model(model, data, tmp_path / "model")
    assert not (tmp_path / "model").exists()
