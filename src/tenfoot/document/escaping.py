"""A user's text, made harmless: whatever goes through `escape` shows as the same words in each medium."""

import re
from typing import Literal

# Terminal codes, marks that reverse the direction of text, and halves of characters that cannot be printed.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]~|]|<(?=[^\s=])|&(?=#?\w+;)")
_MARKDOWN_OPENERS = re.compile(r"^( *)(?:(?=[#>]|[-+=]+(?:\s|$))|(\d+)(?=[.)](?:\s|$)))", re.M)
_BBCODE_TAG = re.compile(r"\[(?=\s*[/*A-Za-z])")


def escape(text: str, format: Literal["text", "markdown", "bbcode"] = "text") -> str:
    """A user's text, made harmless. Line breaks and tabs stay."""
    text = _CONTROLS.sub("", text)
    if format == "markdown":
        return _MARKDOWN_OPENERS.sub(r"\1\2\\", _MARKDOWN_SIGNS.sub(r"\\\g<0>", text))
    if format == "bbcode":
        # Forums share no escape, but none reads a tag that starts with a zero-width space.
        return _BBCODE_TAG.sub("[\u200b", text)
    return text


def one_line(text: str) -> str:
    """A user's text, made harmless in a terminal and fit for a table's cell."""
    return " ".join(escape(text).split())
