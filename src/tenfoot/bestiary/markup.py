"""Text as copied from a book, a web page or Markdown, reduced to plain words and signs."""

import html
import re

_SIGNS = str.maketrans(
    {
        **dict.fromkeys("‐‑‒–—−", "-"),
        **dict.fromkeys("‘’′´", "'"),
        **dict.fromkeys("“”″", '"'),
        **dict.fromkeys("\u00ad\u200b\ufeff`"),
        **{"×": "x", "⁄": "/", "Ø": "0", "ﬁ": "fi", "ﬂ": "fl"},
    }
)
_TAG = re.compile(r"(?i)</?(?:b|i|u|em|strong|p|span|div|br|sup)\b[^<>]{0,200}>")
_LINK = re.compile(r"\[(?=[^\[\]]{0,80}[A-Za-z])([^\[\]]{1,80})\]\([^()\s]{0,300}\)")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]{1,80}\|)?([^\[\]]{1,80})\]\]")
# An asterisk that follows a number, as in `HD 4**`, marks a special ability and opens no emphasis.
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3})(?=[^\s*_])(.{1,400}?)(?<![\s\\])\1")
_ESCAPE = re.compile(r"\\([*\[\]()#+._-])")


def plain(text: str) -> str:
    """One line or cell, without markup and with single spaces."""
    if "&" in text:
        text = re.sub(r"&#?\w{1,8};", lambda entity: html.unescape(entity[0]), text)
    if not text.isascii() or "`" in text:
        text = re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text.translate(_SIGNS))
    if "[" in text:
        text = _LINK.sub(r"\1", _WIKI_LINK.sub(r"\1", text))
    text = _ESCAPE.sub(r"\1", _EMPHASIS.sub(r"\2", _TAG.sub(" ", text)))
    return printable(text)


def printable(text: str) -> str:
    text = " ".join(text.split())
    if text.isprintable():
        return text
    return "".join(filter(str.isprintable, re.sub(r"\x1b\[[\d;]{0,20}m", "", text)))


def without_point(cell: str) -> str:
    """A spreadsheet may save 12 as 12.0."""
    return re.sub(r"^(-?\d+)\.0+$", r"\1", cell) if cell.endswith("0") else cell


def split_outside_brackets(text: str, separator: re.Pattern[str]) -> list[str]:
    if not separator.search(text):
        return [text.strip()] if text.strip() else []
    depth, masked = 0, []
    for character in text:
        depth += character in "(["
        masked.append("\0" if depth and character not in ")]" else character)
        depth -= depth > 0 and character in ")]"
    parts, start = [], 0
    for gap in separator.finditer("".join(masked)):
        parts.append(text[start : gap.start()])
        start = gap.end()
    return [part.strip() for part in (*parts, text[start:]) if part.strip()]


def trimmed(text: str) -> str:
    """A phrase without the punctuation or the brackets around it."""
    text = text.strip(" ,;:.|*/")
    if text[:1] in "([" and text[-1:] in ")]" and not re.search(r"[()\[\]]", text[1:-1]):
        return text[1:-1].strip()
    return text
