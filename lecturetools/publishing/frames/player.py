"""The HTML, script and style with which a page plays a recording."""

import json
from importlib.resources import files


def placeholder(name: str) -> str:
    """An empty element that the player fills. It hides the still picture beside it."""
    return f'<div class="recorded" id="recorded-{name}" data-prevent-swipe></div>'


def script(name: str, recording: dict) -> str:
    """JavaScript that hands the recording to the player. It may stand inside a script element."""
    data = json.dumps(recording).replace("<", "\\u003c")
    return f"playRecording({json.dumps(f'recorded-{name}')}, {data});"


def asset(name: str) -> str:
    """The text of ``player.js`` or ``player.css``."""
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
