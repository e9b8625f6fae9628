"""What Typst does apart from laying out pages: knowing its fonts, and turning SVG into PNG and PDF."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Literal

import typst

_PICTURE = b"""
#set page(width: auto, height: auto, margin: 0pt)
#set document(date: none)
#image(bytes(sys.inputs.svg), format: "svg")
"""
_MOST_NAMED = 60


def fonts_for(text: str) -> typst.Fonts:
    """Typst's own are the same everywhere, so the computer's are brought in only for what those lack."""
    return _fonts(bool(_lacking(_unusual_in(text), _fonts(False))))


@cache
def _fonts(with_the_computers: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=with_the_computers)


def converted(svg: str, kind: Literal["png", "pdf"], warn: Callable[[str], object] | None) -> bytes:
    warn_of_lacking(svg, warn, "An SVG chart")
    made = typst.compile(_PICTURE, font_paths=fonts_for(svg), sys_inputs={"svg": svg}, format=kind, ppi=150)
    assert isinstance(made, bytes)
    return made


def warn_of_lacking(text: str, warn: Callable[[str], object] | None, keeper: str) -> None:
    if warn and (lacking := _lacking(_unusual_in(text), fonts_for(text))):
        named = [sign if sign.isprintable() else f"U+{ord(sign):04X}" for sign in lacking[:_MOST_NAMED]]
        more = f" and {len(lacking) - _MOST_NAMED:,} more" if lacking[_MOST_NAMED:] else ""
        warn(
            f"The fonts lack {' '.join(named)}{more}, which will not print as they should. "
            f"{keeper} keeps them."
        )


def _unusual_in(text: str) -> str:
    return "".join(sorted(sign for sign in set(text) if sign > "\u017f"))


@lru_cache(maxsize=8)
def _lacking(unusual: str, fonts: typst.Fonts) -> list[str]:
    """Typst names the characters that no font has only when it is asked for an archival PDF.

    A private-use one belongs to some font of the user's, whatever ours happen to have in its place.
    """
    private = [sign for sign in unusual if unicodedata.category(sign) in ("Co", "Cn")]
    # Each has a line to itself, since Typst reports only once for a run of text.
    source, inputs = (
        b"#for sign in sys.inputs.text.codepoints() { par(sign) }",
        {"text": "".join(filter(str.isprintable, unusual))},
    )
    try:
        typst.compile(source, font_paths=fonts, sys_inputs=inputs, pdf_standards="a-2b", timestamp=0)
    except typst.TypstError as error:
        return [
            *private,
            *dict.fromkeys("".join(re.findall(r'the text `"(.*?)"` could not', error.diagnostic))),
        ]
    return private
