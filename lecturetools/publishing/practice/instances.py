"""Record instances of the bank's questions for the book, and keep them for next time."""

import base64
import hashlib
import io
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from PIL import Image

from lecturelib import questions
from lecturelib.questions.player.data import for_player
from lecturelib.questions.samples import book_instances
from lecturetools.files import write_atomically
from lecturetools.publishing.frames.collect import library_digest

CACHE = Path("build", "questions")
COUNT = 20
Seed = int | str


@dataclass(frozen=True)
class Recorded:
    """Instances of one question as the player takes them, and their pictures by file name."""

    instances: list[dict[str, Any]]
    pictures: dict[str, bytes]


def record(wanted: Mapping[str, Collection[Seed]]) -> dict[str, Recorded]:
    """Record each question named. The seeds beside its name are added to the usual instances."""
    from tqdm import tqdm  # in the book extra, which the command asks for before it gets here

    seeds = {name: sorted(wanted[name], key=repr) for name in wanted}
    files = {name: _cache_file(name, seeds[name]) for name in wanted}
    if missing := [name for name in wanted if not files[name].is_file()]:
        pool = Parallel(-1 if len(missing) > 4 else 1, return_as="generator_unordered")
        made = pool(delayed(_record)(name, seeds[name], COUNT) for name in missing)
        for name, content in tqdm(made, "Recording questions", len(missing), unit="question"):
            for outdated in CACHE.glob(f"{name}-*.json"):
                outdated.unlink()
            write_atomically(files[name], content)
    return {name: _read(file) for name, file in files.items()}


def _cache_file(name: str, seeds: list[Seed]) -> Path:
    key = hashlib.sha256(library_digest() + repr((COUNT, seeds)).encode())
    return CACHE / f"{name}-{key.hexdigest()[:16]}.json"


def _record(name: str, seeds: list[Seed], count: int) -> tuple[str, bytes]:
    pictures = {}

    def address(png: bytes) -> str:
        file, webp = f"{hashlib.sha256(png).hexdigest()[:12]}.webp", io.BytesIO()
        Image.open(io.BytesIO(png)).save(webp, "webp", lossless=True, method=2)  # a third smaller
        pictures[file] = base64.b64encode(webp.getvalue()).decode()
        return file

    chosen = {q.seed: q for q in book_instances(name, count)}
    chosen |= {seed: questions.make(name, seed) for seed in seeds}
    instances = [for_player(q, address) for q in chosen.values()]
    return name, json.dumps([instances, pictures]).encode()


def _read(file: Path) -> Recorded:
    instances, pictures = json.loads(file.read_bytes())
    return Recorded(instances, {name: base64.b64decode(data) for name, data in pictures.items()})
