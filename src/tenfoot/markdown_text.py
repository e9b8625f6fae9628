"""The words of a line of Markdown, read by markdown-it with the exceptions that referees' notes need.

Backticks and [[double brackets]] are left as they are, since tables give them a meaning of their own.
"""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline
    from markdown_it.token import Token

_MAY_BE_MARKUP = re.compile(r"(?<![\w*])[*_]+[^\s*_]|\\|&#?\w{1,32};|<[/A-Za-z]|\]\(")
# Any other word in angle brackets is the referee's own, as in "the tomb of <name>".
_TAG = re.compile(r"(?i)</?(?:(br|p|div)|a|b|i|u|em|strong|span|sup|sub)(?: [^<>]{0,300})?/?>")
# "AC 7 [12](leather)" is no link: a link has a word for its label, or a path for its address.
_LINK = re.compile(r"\[(?:(?=[^\[\]]{0,300}[^\W\d])[^\[\]]{1,300}\]\(|[^\[\]]{0,300}\]\([^()\s]{0,300}[#/.])")
# Obsidian's dice roller, whose links and stars are its own.
_ROLLER = re.compile(r"`dice[^`]{1,200}`")


def plain_text(markdown: str) -> str:
    """Without emphasis, links' addresses, tags, escapes and entities. Spaces are left as they are."""
    if not _MAY_BE_MARKUP.search(markdown):
        return markdown
    parser = _parser()
    return _words(parser.inline.parse(markdown, parser, {"open": []}, []))


def _words(tokens: "list[Token]") -> str:
    return "".join(_words(token.children) if token.children else token.content for token in tokens)


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_inline

    def stars(state: "StateInline", silent: bool) -> bool:
        start = state.pos
        if not rules_inline.emphasis.tokenize(state, silent):
            return False
        length = state.pos - start
        before, after = state.src[max(start - 1, 0) : start], state.src[state.pos : state.pos + 1]
        opens, closes = _roles(before, state.src[start] * length, after, state.env["open"])
        for delimiter in state.delimiters[-length:]:
            delimiter.open, delimiter.close = opens, closes
        return True

    def link(state: "StateInline", silent: bool) -> bool:
        is_image = state.src[state.pos] == "!"
        rule = rules_inline.image if is_image else rules_inline.link
        return bool(_LINK.match(state.src, state.pos + is_image)) and rule(state, silent)

    def tag(state: "StateInline", silent: bool) -> bool:
        found = _TAG.match(state.src, state.pos)
        if found:
            state.pos = found.end()
            if found[1] and not silent:
                state.push("text", "", 0).content = " "
        return bool(found)

    def roller(state: "StateInline", silent: bool) -> bool:
        found = _ROLLER.match(state.src, state.pos)
        if found:
            state.pos = found.end()
            if not silent:
                state.push("text", "", 0).content = found[0].replace("\\|", "|")
        return bool(found)

    rules = {"emphasis": stars, "link": link, "html_inline": tag, "backticks": roller}
    parser = MarkdownIt("zero").enable(["escape", "entity", *rules])
    for name, rule in rules.items():
        parser.inline.ruler.at(name, rule)
    return parser


def _roles(before: str, run: str, after: str, unclosed: list[str]) -> tuple[bool, bool]:
    """Whether a run of stars opens emphasis, and whether it closes one of the runs still `unclosed`.

    CommonMark would pair the stars of "2d6*10 gp or 1d4*5 sp", and those of "HD 2*" with any before them.
    """
    multiplies = run == "*" and (before.isdigit() or before == ")") and (after.isdigit() or after == "(")
    in_a_name = run[0] == "_" and after.isalnum()
    if unclosed and before.strip() and not multiplies and not in_a_name and unclosed[-1][0] == run[0]:
        left = len(run)
        if left >= len(unclosed[-1]) or not (before.isdigit() or after.isalnum()):
            while left and unclosed and unclosed[-1][0] == run[0]:
                opened = unclosed.pop()
                if len(opened) > left:
                    unclosed.append(opened[left:])
                left = max(left - len(opened), 0)
            return False, True
    opens = bool(after.strip()) and not (before.isalnum() or before in (")", "]", "%"))
    if opens:
        unclosed.append(run)
    return opens, False
