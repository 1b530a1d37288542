"""Join the slides of several chapters into one lecture, with a title, an outline and a summary."""

import html
from dataclasses import replace

from lecturetools.publishing.slides.cutting import Slide

_TAKE_AWAYS = "Take-aways"
_NOT_IN_OUTLINE = ("title", "question", "answer")


def lecture(chapters: dict[str, list[Slide]], course: str, subtitle: str) -> list[Slide]:
    """Return one deck for the chapters, by name. Their take-aways move to its closing summary."""
    outline, body, summary = [], [], []
    for name, slides in chapters.items():
        title = next((slide.heading for slide in slides if slide.kind == "title"), name)
        taught = [slide for slide in slides if slide.heading != _TAKE_AWAYS]
        sections = dict.fromkeys(s.heading for s in taught if s.kind not in _NOT_IN_OUTLINE)
        outline.append(f"<p><b>{title}</b><br><small>{' · '.join(sections)}</small></p>")
        body += taught
        summary += [
            replace(slide, heading=f"Summary of chapter {title}", kind="summary")
            for slide in slides
            if slide.heading == _TAKE_AWAYS
        ]
    opening = Slide(html.escape(course), [f"<p>{subtitle}</p>"], "title")
    return [opening, Slide("Outline", outline), *body, *summary]
