"""The memory guard, on control groups that are written out in a temporary folder."""

from types import SimpleNamespace

import psutil
import pytest

from lecturelib import SoftSVM, datasets, kernels
from lecturelib.qp import memory

GB = 10**9


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """64 GB free, and no limit until a test sets one."""
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=64 * GB))
    monkeypatch.setattr(memory, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "CGROUP_ROOT", tmp_path)
    monkeypatch.delenv("MEM_LIMIT", raising=False)


def v2(folder, limit):
    return {f"{folder}/memory.max": limit, f"{folder}/memory.stat": f"anon {GB}\nfile {GB}"}


def v1(folder, limit):
    stat = f"rss 5\ntotal_cache {GB}\ntotal_rss {GB}"
    return {f"{folder}/memory.limit_in_bytes": limit, f"{folder}/memory.stat": stat}


@pytest.mark.parametrize(
    ("files", "free"),
    [
        ({}, 64),
        ({"own": "0::/"} | v2(".", 3 * GB), 2),
        ({"own": "0::/"} | v2(".", "max"), 64),
        ({"own": "0::/hub/ada"} | v2("hub/ada", "max") | v2("hub", 4 * GB), 3),
        ({"own": "0::/hub/ada"} | v2("hub/ada", 2 * GB) | v2("hub", 4 * GB), 1),
        ({"own": "5:cpu:/\n4:memory:/docker/a\n0::/"} | v1("memory/docker/a", 3 * GB), 2),
        ({"own": "4:memory:/docker/a"} | v1("memory", 3 * GB), 2),  # as seen from inside
        ({"own": "4:memory:/"} | v1("memory", 2**63 - 4096), 64),
    ],
)
def test_a_containers_limit(files, free, tmp_path):
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    assert memory.free_memory() == free * GB


@pytest.mark.parametrize(
    ("text", "limit"), [("8589934592", 2**33), ("8G", 2**33), ("7.5G", 7.5 * 2**30)]
)
def test_jupyterhubs_limit_less_what_is_in_use(text, limit, monkeypatch):
    monkeypatch.setenv("MEM_LIMIT", text)
    in_use = psutil.Process().memory_info().rss
    assert memory.free_memory() == pytest.approx(limit - in_use, abs=1e7)


@pytest.mark.parametrize("text", ["", "0", "None"])
def test_jupyterhub_without_a_limit(text, monkeypatch):
    monkeypatch.setenv("MEM_LIMIT", text)
    assert memory.free_memory() == 64 * GB


def test_a_fit_beyond_the_limit_is_refused_after_a_small_sample(monkeypatch, capsys):
    monkeypatch.setenv("MEM_LIMIT", str(2 * GB))
    svm = SoftSVM(C=10, kernel=kernels.RBF(1e3), verbose=True)
    with pytest.raises(MemoryError, match=r"about [\d,.]+ GB.* [01]\.\d GB are free.*Nystroem"):
        svm.fit(*datasets.gaussians(32_000, d=5))
    assert "32,000 constraints" not in capsys.readouterr().out
