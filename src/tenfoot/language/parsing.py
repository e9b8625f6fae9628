"""A rule file's text to a syntax tree, with dice literals let through and every syntax error found.

Python's parser rejects `2d6`, so a literal's first digit is swapped for a letter that stands for it,
and swapped back in the tree. The tree that leaves here is shallow enough to walk by recursion.
"""

import ast
import io
import re
import threading
import tokenize
import warnings
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import cast

from tenfoot.errors import Fault, FaultsError, Mend, Place
from tenfoot.frozen import frozen
from tenfoot.language.syntax_advice import advice_on

LARGEST_RULE_FILE = 256 * 1024
LONGEST_STATEMENT = 2000
DEEPEST_NESTING = 120
_MOST_SYNTAX_ERRORS = 50
_ONE_AT_A_TIME = threading.Lock()

# Linear B syllables: legal at the start of a name, and never typed by a referee.
_MASKS = "".join(chr(0x10000 + digit) for digit in range(10))
_FIRST_DIGIT = re.compile(r"(?<![\w.\\])[0-9](?=[0-9]{0,9}[dD]\w)")
_UNMASK = str.maketrans(_MASKS, "0123456789")

_PASTED = {
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("‘’", "'"),
    **dict.fromkeys("–—−", "-"),
    **dict.fromkeys("\u00a0\u2009\u202f", " "),
    **{"≥": ">=", "≤": "<=", "≠": "!=", "×": "*", "÷": "//", "\u200b": "", "\ufeff": ""},
}


@frozen
class Source:
    """The lines that a tree was parsed from, for turning its nodes into places."""

    file: str
    masked_lines: tuple[str, ...]

    def at(self, line: int, column: int = 1) -> Place:
        line = min(max(line, 1), len(self.masked_lines))
        return Place(self.file, line, max(column, 1), self.masked_lines[line - 1].translate(_UNMASK))

    def place(self, node: ast.AST) -> Place:
        return self._at_byte(getattr(node, "lineno", 1), getattr(node, "col_offset", 0))

    def end_of(self, node: ast.AST) -> Place:
        return self._at_byte(getattr(node, "end_lineno", 1), getattr(node, "end_col_offset", 0))

    def lines(self, first: int, last: int) -> list[str]:
        return [self.at(line).text for line in range(first, last + 1)]

    def _at_byte(self, line: int, offset: int) -> Place:
        line = min(line, len(self.masked_lines))
        before = self.masked_lines[line - 1].encode()[:offset]
        return self.at(line, len(before.decode(errors="ignore")) + 1)


def parsed(text: str) -> ast.Module:
    # Python 3.11 keeps one count of the tree's depth for all threads, and fails if two parse at once.
    with _ONE_AT_A_TIME:
        # Under python -OO, as in a browser, ast.parse would drop every description.
        return cast(ast.Module, compile(text, "<rules>", "exec", ast.PyCF_ONLY_AST, True, optimize=0))


def parse_book(file: str, text: str, is_shipped: bool = False) -> tuple[Source, ast.Module, list[Fault]]:
    """The tree, and faults that did not stop the parse. Raises if any did."""
    if len(text) > LARGEST_RULE_FILE:
        limit = f"A rule file may hold {LARGEST_RULE_FILE // 1024} KB."
        raise FaultsError(Fault(Place(file, 1), limit, "Split it into books that build on one another."))
    text = re.sub(r"\r\n?", "\n", text).replace("\0", " ").encode(errors="replace").decode()
    lines = _FIRST_DIGIT.sub(lambda digit: _MASKS[int(digit[0])], text).split("\n")
    # Python's advice on odd escapes is not for referees. `catch_warnings` would upset other threads.
    warnings.filterwarnings("ignore", module="<rules>")
    warnings.filterwarnings("ignore", category=SyntaxWarning, module="<string>")
    if not is_shipped:  # it takes four times as long as the parse
        _refuse_long_statements(Source(file, tuple(lines)))
    faults: list[Fault] = []
    whole = True
    for _ in range(_MOST_SYNTAX_ERRORS):
        source = Source(file, tuple(lines))
        try:
            tree = parsed("\n".join(lines))
        except SyntaxError as error:
            place = source.at(error.lineno or 1, error.offset or 1)
            if pasted := _mend_pasted(error, place, lines):
                faults.append(pasted)
                continue
            faults.append(advice_on(error.msg, place))
            whole = False
            if "triple-quoted" in error.msg or not _blank_declaration(place.line - 1, lines):
                break
        except (RecursionError, MemoryError):
            raise _too_deep(source.at(1)) from None
        else:
            if not whole:
                break
            _unmask(tree, source)
            return source, tree, faults
    raise FaultsError(*sorted(set(faults)))


def _refuse_long_statements(source: Source) -> None:
    """Checked before parsing, since a long enough statement overflows the parser's own stack."""
    length = 0
    with suppress(tokenize.TokenError, SyntaxError, ValueError):
        for token in tokenize.generate_tokens(io.StringIO("\n".join(source.masked_lines)).readline):
            length = 0 if token.type == tokenize.NEWLINE else length + (token.type != tokenize.NL)
            if length > LONGEST_STATEMENT:
                problem = f"This statement is over {LONGEST_STATEMENT:,} words and signs long."
                raise FaultsError(Fault(source.at(token.start[0]), problem, "Split it into steps."))


def _mend_pasted(error: SyntaxError, place: Place, lines: list[str]) -> Fault | None:
    """Swap a word processor's signs for plain ones, so that the rest of the file can be checked."""
    line = lines[place.line - 1]
    found = next((sign for sign in _PASTED if f"U+{ord(sign):04X}" in error.msg and sign in line), None)
    if found is None:
        return None
    lines[place.line - 1] = line.translate(str.maketrans(_PASTED))
    mend = Mend(place.line, 1, (lines[place.line - 1].translate(_UNMASK),))
    if found.isspace() or not found.isprintable():
        return Fault(
            place, "There is an invisible character here, from pasting.", "Type this part again.", mend
        )
    return Fault(
        place, f"{found} is a word processor's sign.", f"Type a plain {_PASTED[found]} in its place.", mend
    )


def _blank_declaration(at: int, lines: list[str]) -> bool:
    """Empty the rule or class around a line, so that later syntax errors come to light."""

    def opens(line: str) -> bool:
        return line.startswith(("def ", "class ", "@"))

    start = next((above for above in range(at, -1, -1) if opens(lines[above])), 0)
    end = next((below for below in range(at + 1, len(lines)) if opens(lines[below])), len(lines))
    while start > 0 and lines[start - 1].startswith("@"):
        start -= 1
    blanked = any(lines[start:end])
    lines[start:end] = [""] * (end - start)
    return blanked


def _unmask(tree: ast.Module, source: Source) -> None:
    for depth, level in enumerate(_levels(tree)):
        for node in level:
            if depth > DEEPEST_NESTING and hasattr(node, "lineno"):
                raise _too_deep(source.place(node))
            for name, value in (fields := vars(node)).items():
                if type(value) is str and not value.isascii():
                    fields[name] = value.translate(_UNMASK)


def nodes_in(tree: ast.AST) -> Iterator[ast.AST]:
    """As `ast.walk`, in a third of the time."""
    return chain.from_iterable(_levels(tree))


def _levels(tree: ast.AST) -> Iterator[list[ast.AST]]:
    level = [tree]
    while level:
        yield level
        below = []
        for node in level:
            for name in node._fields:
                if type(value := getattr(node, name, None)) is list:
                    below += value
                else:
                    below.append(value)
        level = [each for each in below if isinstance(each, ast.AST)]


def _too_deep(place: Place) -> FaultsError:
    problem = f"This is nested or chained more than {DEEPEST_NESTING} deep."
    return FaultsError(Fault(place, problem, "Split it into steps, or look the value up in a list."))
