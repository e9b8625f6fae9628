"""Text as copied from a book, a web page or Markdown, reduced to plain words and signs."""

import re

from tenfoot.markdown_text import plain_text

_SIGNS = str.maketrans(
    {
        **dict.fromkeys("‐‑‒–—−", "-"),
        **dict.fromkeys("‘’′´", "'"),
        **dict.fromkeys("“”″", '"'),
        **dict.fromkeys("\u00ad\u200b\ufeff`"),
        **{"×": "x", "⁄": "/", "Ø": "0", "ﬁ": "fi", "ﬂ": "fl"},
    }
)
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]{1,80}\|)?([^\[\]]{1,80})\]\]")


def plain(text: str) -> str:
    """One line or cell, without markup and with single spaces."""
    text = _WIKI_LINK.sub(r"\1", plain_text(text))
    if not text.isascii() or "`" in text:
        text = re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text.translate(_SIGNS))
    return printable(text)


def printable(text: str) -> str:
    text = " ".join(text.split())
    if text.isprintable():
        return text
    return " ".join("".join(filter(str.isprintable, re.sub(r"\x1b\[[\d;]{0,20}m", "", text))).split())


def without_point(cell: str) -> str:
    """A spreadsheet may save 12 as 12.0."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", cell) if cell.endswith("0") else cell


def masked(text: str) -> str:
    """The text with all that is in brackets blanked, so that a search finds only what stands outside them."""
    if "(" not in text and "[" not in text:
        return text
    depth, letters = 0, []
    for letter in text:
        depth -= depth > 0 and letter in ")]"
        letters.append("\0" if depth else letter)
        depth += letter in "(["
    return "".join(letters)


def split_outside_brackets(text: str, separator: str) -> list[str]:
    gaps = [0, *(edge for gap in re.finditer(separator, masked(text)) for edge in gap.span()), len(text)]
    return [
        part for start, end in zip(gaps[::2], gaps[1::2], strict=True) if (part := text[start:end].strip())
    ]


def trimmed(text: str) -> str:
    """A phrase without the punctuation or the brackets around it."""
    text = text.strip(" ,;:.|*/")
    is_bracketed = re.fullmatch(r"[(\[]\0*[)\]]", masked(text))
    return text[1:-1].strip(" .") if is_bracketed else text
