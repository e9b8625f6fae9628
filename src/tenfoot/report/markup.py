"""Plain text, Markdown and BBCode. Whatever goes through `escape` shows as the same words in each."""

import re
from typing import Literal, get_args

Format = Literal["text", "markdown", "bbcode"]
FORMATS: tuple[Format, ...] = get_args(Format)

# Terminal codes, marks that reverse the direction of text, and halves of characters that cannot be printed.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]~|]|<(?=[^\s=])|&(?=#?\w+;)")
_MARKDOWN_OPENERS = re.compile(r"^( *)(?:(?=[#>]|[-+=]+(?:\s|$))|(\d+)(?=[.)](?:\s|$)))", re.M)
_BBCODE_TAG = re.compile(r"\[(?=\s*[/*A-Za-z])")


def escape(text: str, format: Format = "text") -> str:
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


def bold(marked_up: str, format: Format) -> str:
    """Like `italic` and `struck`, this takes text that is already escaped."""
    return _wrapped(marked_up, format, "**", "b")


def italic(marked_up: str, format: Format) -> str:
    return _wrapped(marked_up, format, "*", "i")


def struck(marked_up: str, format: Format) -> str:
    """Crossed out, or in brackets where text cannot be."""
    return f"({marked_up})" if format == "text" else _wrapped(marked_up, format, "~~", "s")


def lines(marked_up: list[str], format: Format) -> str:
    """Lines that stay apart. Markdown runs them together unless they end in two spaces."""
    return ("  \n" if format == "markdown" else "\n").join(marked_up)


def _wrapped(marked_up: str, format: Format, sign: str, tag: str) -> str:
    if format == "text" or not marked_up:
        return marked_up
    return f"{sign}{marked_up}{sign}" if format == "markdown" else f"[{tag}]{marked_up}[/{tag}]"
