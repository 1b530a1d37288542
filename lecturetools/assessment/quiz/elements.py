"""Build XML from nested calls, so that a writer's code has the shape of its file."""

from xml.dom.minidom import CDATASection, Document, Element

_FACTORY = Document()
cdata = _FACTORY.createCDATASection


def element(tag: str, /, *content: Element | CDATASection | str, **attributes: str) -> Element:
    """An element that holds either a text or other elements."""
    made = _FACTORY.createElement(tag)
    for name, value in attributes.items():
        made.setAttribute(name, value)
    for item in content:
        made.appendChild(_FACTORY.createTextNode(item) if isinstance(item, str) else item)
    return made


def document(root: Element) -> bytes:
    """The bytes of a file with this root."""
    return b'<?xml version="1.0" encoding="UTF-8"?>\n' + root.toprettyxml(" ", encoding="utf-8")
