"""Questions as the outputs of a cell: the player, and a still copy that is saved with the notebook.

JupyterLab prefers a widget to anything else in the same output, even when its kernel has gone. So
the still copy has outputs of its own, which ``player.css`` hides for as long as the player works.
"""

import secrets
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import quote

from lecturelib.chapters import NOTEBOOKS
from lecturelib.questions.base import Question
from lecturelib.questions.catalogue import entry, make, names
from lecturelib.questions.player import asset, script

_WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
_TRIES_FOR_TOPIC = 100
# The error that stands in place of a widget whose kernel has gone is hidden by this rule.
_HIDE_LOST_PLAYER = """<span class="lq-after-player"></span><style>
.jp-OutputArea-child:has(+ * .lq-after-player):not(:has(.lq)) { display: none; }
</style>"""


def ask(name: str, seed: int | str = 0) -> None:
    """Show one question in a notebook. You can answer it, read its solution, or ask for another.

    Parameters
    ----------
    name : str
        One of `names`.
    seed : int or str
        Chooses the first instance. Those after it are drawn at random.
    """
    from lecturelib.questions.player.data import for_player

    q = make(name, seed)
    _show({"question": for_player(q)}, _still(q), {"question": name, "seed": seed})


def practise(which: str | int | Iterable[str | int] = "1-8") -> None:
    """Show a mixed run of questions in a notebook. One that you miss comes back with new numbers.

    Parameters
    ----------
    which : str, int or list
        Chapters such as ``"1-4"``, or names of questions, as for `names`.
    """
    from lecturelib.questions.player.data import listing

    chosen = names(which)
    if not chosen:
        raise ValueError(f"There are no questions for {which!r}. questions.names() lists them all.")
    minutes = sum(entry(name).minutes for name in chosen)
    text = (
        f"**Practice.** Run this cell to answer questions with fresh numbers. There are "
        f"{len(chosen)} of them, which take about {minutes} minutes in all."
    )
    _show(
        {"questions": [listing(name) for name in chosen]}, [_markdown(text)], {"practice": chosen}
    )


def shown_in(outputs: Iterable[Mapping[str, Any]]) -> Mapping[str, Any]:
    """What stored outputs show: a ``question`` and its ``seed``, a ``practice``, or nothing."""
    marks = (output.get("metadata", {}).get("lecturelib", {}) for output in outputs)
    return next((mark for mark in marks if "question" in mark or "practice" in mark), {})


def _still(q: Question) -> list[tuple[dict[str, Any], dict[str, Any]]]:
    from lecturelib.questions.player.data import written_answers, written_parts

    where = f"chapter {q.chapter}, {q.section}"
    if q.chapter in NOTEBOOKS:
        heading = quote(q.section.replace(" ", "-"), safe=":,?'")
        where = f"[{where}](../notebooks/{NOTEBOOKS[q.chapter]}.ipynb#{heading})"
    opening = f"**Question: {q.title}**\n\n{q.statement}"
    rest = (
        f"{written_parts(q)}\n\n<details>\n<summary>Solution</summary>\n\n"
        f"{written_answers(q)}\n\n{q.solution}\n\nSee {where}.\n\n</details>"
    )
    if q.figure is None:
        return [_markdown(f"{opening}\n\n{rest}")]
    picture = q.figure.render()
    image = {"image/png": picture.png, "text/plain": q.figure.alt}
    look = {"image/png": {"width": picture.width, "alt": q.figure.alt}}
    return [_markdown(opening), (image, look), _markdown(rest)]


def _markdown(text: str) -> tuple[dict[str, Any], dict[str, Any]]:
    return {"text/markdown": text}, {}


def _show(
    start: dict[str, Any], still: list[tuple[dict[str, Any], dict[str, Any]]], mark: dict[str, Any]
) -> None:
    """Publish the player and its still copy, which carries ``mark`` for the book and the slides."""
    from IPython import get_ipython
    from IPython.display import publish_display_data

    if not hasattr(get_ipython(), "kernel"):
        print(*(data.get("text/markdown") or data["text/plain"] for data, _ in still), sep="\n\n")
        return
    unstored = {"lecturelib": {"store": False}}
    view = {"version_major": 2, "version_minor": 0, "model_id": _widget(start, len(still)).model_id}
    publish_display_data({_WIDGET_VIEW: view}, dict(unstored))
    # nbval ignores widgets, empty outputs and updates, so the rule updates an empty output.
    place = {"display_id": secrets.token_hex()}
    publish_display_data({}, unstored, transient=place)
    publish_display_data({"text/html": _HIDE_LOST_PLAYER}, unstored, transient=place, update=True)
    for data, metadata in still:
        publish_display_data(data, metadata | {"lecturelib": mark})


def _widget(start: dict[str, Any], still_outputs: int) -> Any:
    import traitlets
    from anywidget import AnyWidget

    from lecturelib.questions.player.data import for_player

    class Player(AnyWidget):
        _esm = script() + asset("widget.js")
        _css = asset("player.css")
        content = traitlets.Dict(start | {"stillOutputs": still_outputs}).tag(sync=True)

    def answer(player: Player, request: dict[str, Any], _: Any) -> None:
        fresh = _another(request["name"], request.get("topic"), request.get("unlike"))
        player.send({"id": request["id"], "question": for_player(fresh)})

    player = Player()
    player.on_msg(answer)
    return player


def _another(name: str, topic: str | None, unlike: str | None) -> Question:
    """A random instance on this ``topic``, or else on any topic but ``unlike``."""
    for _ in range(_TRIES_FOR_TOPIC):
        q = make(name, secrets.randbelow(2**31))
        if not q.topic or (q.topic == topic if topic else q.topic != unlike):
            break
    return q
