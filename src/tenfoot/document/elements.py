"""HTML and SVG are built as trees, so that no text is ever read as markup."""

from typing import Literal
from xml.etree.ElementTree import Element, tostring

from tenfoot.document.escaping import escape


def element(name: str, /, *children: Element | str, **attributes: object) -> Element:
    """`stroke_width` stands for stroke-width, and `class_` for class. An attribute of None is left out."""
    made = Element(name)
    for key, value in attributes.items():
        if value is not None:
            made.set(
                key.rstrip("_").replace("_", "-"),
                escape(f"{round(value, 3):g}" if isinstance(value, float) else str(value)),
            )
    for child in children:
        if not isinstance(child, str):
            made.append(child)
        elif len(made):
            made[-1].tail = (made[-1].tail or "") + escape(child)
        else:
            made.text = (made.text or "") + escape(child)
    return made


def written(tree: Element, method: Literal["xml", "html"] = "xml") -> str:
    return tostring(tree, encoding="unicode", method=method)
