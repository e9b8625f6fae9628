"""Checks and lowers the tables that a book writes out, and the looking up of their rows and cells.

A table is a fixed list with a row for each number, each a fixed list of cells, so no engine knows them.
"""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from tenfoot.errors import TenfootError, listed, suggest
from tenfoot.language.refusals import Refusal, quoted
from tenfoot.language.scope import Scope
from tenfoot.program.instructions import Conditional, Constant, Expression
from tenfoot.program.types import BOOL, DICE, INT, UNKNOWN, Type, either, list_of, one_of
from tenfoot.program.values import LARGEST, Dice, Value, read_dice
from tenfoot.tables.spans import OPEN, Span, read_spans

WIDEST_RANGE = 10_000
_BLANK = ("", "-", "–", "—")
_EXAMPLE = 'Write it in Markdown, between three quotes: "| d6 | Result |", and then "| 1-3 | miss |".'


class _Table(NamedTuple):
    """What a table's constant holds."""

    lowest: int
    rows: tuple[tuple[Value, ...], ...]
    die: Dice | None


def table(node: ast.expr) -> Constant | None:
    """The value of `table(...)`, if that is what the node is."""
    match node:
        case ast.Call(ast.Name("table"), [ast.Constant(str(text))], []):
            return _read(text, node)
        case ast.Call(ast.Name("table")):
            raise Refusal(node, "table takes the table itself, in quotes.", _EXAMPLE)
    return None


def die_of(found: Expression, node: ast.AST) -> Constant:
    if (die := _contents(found, node).die) is None:
        fix = f"Look it up, as in {quoted(node)}[3], or head its first column with a die, such as 2d6."
        raise Refusal(node, f"{quoted(node)} has no die to roll.", fix)
    return Constant(die, DICE)


def row_at(scope: Scope, found: Expression, number: Expression, node: ast.AST) -> Expression:
    """Past either end, the end row."""
    lowest, rows, _ = _contents(found, node)
    first, last, row = Constant(lowest, INT), Constant(lowest + len(rows) - 1, INT), found.type.item
    within = scope.operate("max", INT, node, scope.operate("min", INT, node, number, last), first)
    return scope.operate("cell", row, node, Constant(rows, list_of(row)), within, first)


def cell(scope: Scope, row: Expression, column: str, node: ast.AST) -> Expression:
    names = [name for name, _ in row.type.columns]
    if (name := _column_name(column)) not in names:
        fix = suggest(name, names, f"Its columns are {listed(names)}.")
        raise Refusal(node, f'This table has no column "{column}".', fix)
    at = names.index(name)
    return scope.operate("cell", row.type.columns[at][1], node, row, Constant(at, INT), Constant(0, INT))


def cell_named(scope: Scope, row: Expression, column: Expression, node: ast.AST) -> Expression:
    """The cell of whichever column a text names."""
    if not column.type.choices or column.type.optional:
        raise Refusal(
            node, f"A row's cell is found by its column, not by {column.type}.", "Write row.result."
        )
    row, column = scope.keep(row), scope.keep(column)
    *others, last = column.type.choices or ()
    found = cell(scope, row, last, node)
    for choice in others:
        one = cell(scope, row, choice, node)
        if (both := either(one.type, found.type)) is None:
            raise Refusal(node, f"These columns hold {one.type} and {found.type}.", "Test for each with if.")
        named = scope.operate("==", BOOL, node, column, Constant(choice, column.type))
        found = Conditional(named, one, found, both)
    return found


def _contents(found: Expression, node: ast.AST) -> _Table:
    if not (isinstance(found, Constant) and isinstance(found.value, _Table)):
        raise Refusal(node, "A table is used only by its own name.", "Pass a row around, not its table.")
    return found.value


def _read(text: str, node: ast.AST) -> Constant:
    lines = (line.strip().removeprefix("|").removesuffix("|") for line in text.split("\n"))
    grid = [
        [each.strip() for each in line.split("|")] for line in lines if not re.fullmatch(r"[-|: ]*", line)
    ]
    if len(grid) < 2 or len(grid[0]) < 2:
        raise Refusal(node, "A table needs a header, a row and two columns.", _EXAMPLE)
    header, *body = grid
    names = [_column_name(heading) for heading in header[1:]]
    if len(set(names) - {""}) < len(names):
        raise Refusal(node, "Each column of a table needs a name of its own.", "Mend the header.")
    for row in body:
        if len(row) != len(header):
            problem = f'The row "{row[0][:20]}" has {len(row)} cells, and the header has {len(header)}.'
            raise Refusal(node, problem, 'Part the cells with "|", and write - in an empty one.')
    types, columns = zip(*(_column([row[at] for row in body]) for at in range(1, len(header))), strict=True)
    numbered = _numbered([row[0] for row in body], list(zip(*columns, strict=True)), node)
    die, lowest = _dice(header[0]), min(numbered)
    rows = [numbered[lowest]]
    for number in range(lowest + 1, max(numbered) + 1):
        if number not in numbered and not (die and die.notation):
            raise Refusal(node, f"This table has no row for {number}.", "Widen a row's range, or add a row.")
        rows.append(numbered.get(number, rows[-1]))
    row_type = Type("row", columns=tuple(zip(names, types, strict=True)))
    return Constant(_Table(lowest, tuple(rows), die), Type("table", holds=row_type))


def _numbered(
    ranges: Sequence[str], rows: Sequence[tuple[Value, ...]], node: ast.AST
) -> dict[int, tuple[Value, ...]]:
    numbered: dict[int, tuple[Value, ...]] = {}
    for text, row in zip(ranges, rows, strict=True):
        if not (spans := read_spans(text)):
            fix = "Start each row with a number, or a range such as 2-5 or 10+."
            raise Refusal(node, f'"{text[:20]}" is no number to look a row up by.', fix)
        for low, high in map(_closed, spans):
            first = next(iter(numbered), low)
            if max(abs(low - first), abs(high - first)) >= WIDEST_RANGE:
                raise Refusal(
                    node, f"A table may span {WIDEST_RANGE:,} numbers.", 'End it with a row such as "20+".'
                )
            if twice := next((str(number) for number in range(low, high + 1) if number in numbered), None):
                raise Refusal(node, f"This table has two rows for {twice}.", "Narrow one of their ranges.")
            numbered |= dict.fromkeys(range(low, high + 1), row)
    return numbered


def _closed(span: Span) -> Span:
    return Span(span.high if span.low == -OPEN else span.low, span.low if span.high == OPEN else span.high)


def _column(cells: Sequence[str]) -> tuple[Type, list[Value]]:
    """Yeses and noes, numbers or dice if every cell is; and otherwise texts. An empty cell is None."""
    texts = [None if each in _BLANK else each for each in cells]
    filled = [each for each in texts if each]
    if filled and all(each.casefold() in ("yes", "no") for each in filled):
        return BOOL, [each.casefold() == "yes" for each in cells]
    values: list[Value]
    if all(_number(each) is not None for each in filled):
        holds, values = INT, [each and _number(each) for each in texts]
    elif all(_number(each) is not None or _dice(each) for each in filled):
        holds, values = DICE, [each and (_dice(each) or Dice(0, 1, _number(each) or 0)) for each in texts]
    else:
        holds, values = one_of(*filled), list(texts)
    return (either(holds, Type("none")) or UNKNOWN if None in texts else holds), values


def _number(text: str) -> int | None:
    plain = text.replace("−", "-").removesuffix("%")
    if not re.fullmatch(r"[-+]?(?:[0-9]{1,10}|[0-9]{1,3}(?:,[0-9]{3}){1,3})", plain):
        return None
    return number if abs(number := int(plain.replace(",", ""))) <= LARGEST else None


def _dice(text: str) -> Dice | None:
    if re.match(r"[0-9]*[dD][0-9%F]", text):
        with suppress(TenfootError):
            return read_dice(text)
    return None


def _column_name(heading: str) -> str:
    return re.sub(r"\W+", "_", heading.casefold()).strip("_")
