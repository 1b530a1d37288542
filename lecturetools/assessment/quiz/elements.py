"""Build XML from nested calls, so that a writer's code has the shape of its file."""

from xml.etree.ElementTree import Element, indent, tostring


def element(tag: str, /, *content: Element | str, **attributes: str) -> Element:
    """An element that holds either a text or other elements."""
    made = Element(tag, attributes)
    for item in content:
        if isinstance(item, str):
            made.text = item
        else:
            made.append(item)
    return made


def document(root: Element) -> bytes:
    """The bytes of a file with this root."""
    indent(root, " ")
    return tostring(root, "utf-8", xml_declaration=True)
