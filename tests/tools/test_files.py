import pytest

from lecturetools import CourseError
from lecturetools.files import MANIFEST, Report, deliver


def test_only_files_that_the_user_left_alone_are_refreshed_or_removed(tmp_path):
    deliver(dict.fromkeys(["same", "a/old", "edited", "lost", "gone", "adopted"], b"1"), tmp_path)
    for name in ("edited", "adopted", "theirs"):
        (tmp_path / name).write_bytes(b"mine")
    (tmp_path / "lost").unlink()
    files = {"same": b"1", **dict.fromkeys(["a/old", "edited", "lost", "theirs"], b"2")}
    assert deliver(files, tmp_path) == Report(
        added=["lost"],
        updated=["a/old"],
        unchanged=["same"],
        removed=["gone"],
        kept=["edited", "theirs"],
    )
    deliver(files, tmp_path)
    assert (tmp_path / "a/old").read_bytes() == b"2"
    for name in ("edited", "adopted", "theirs"):
        assert (tmp_path / name).read_bytes() == b"mine"


def test_windows_line_ends_are_no_edit(tmp_path):
    deliver({"a": b"1\n"}, tmp_path)
    (tmp_path / "a").write_bytes(b"1\r\n")
    assert deliver({"a": b"2\n"}, tmp_path).updated == ["a"]


@pytest.mark.parametrize("manifest", [b"", b"[]", b'{"format": 2, "files": {}}'])
def test_an_unreadable_manifest_stops_the_delivery(tmp_path, manifest):
    (tmp_path / MANIFEST).write_bytes(manifest)
    with pytest.raises(CourseError, match="delete it"):
        deliver({"a": b"1"}, tmp_path)
    assert not (tmp_path / "a").exists()
