"""Random tables as a book prints them: dice, ranges, and references that a reader can follow."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath

from tenfoot.dice.present_sixes import chart_blocks, chart_grid
from tenfoot.dice.sixes import Chart
from tenfoot.document.blocks import (
    Beside,
    Block,
    Form,
    Grid,
    Heading,
    Paragraph,
    Span,
    Together,
    Words,
    small_print,
)
from tenfoot.document.names import as_heading
from tenfoot.document.prose import prose
from tenfoot.handout.table_files import PrintedTables, Rolled
from tenfoot.tables.linking import Target, index_names
from tenfoot.tables.present_tables import dice_text
from tenfoot.tables.records import Table, name_key
from tenfoot.tables.templates import DIFFERENT, GLUE, DiceCall, Part, read_template

_WIDEST_ROW_OF_CHARTS = 13


def table_blocks(files: Sequence[PrintedTables]) -> Iterator[Block]:
    anchors = {
        table: f"table-{n}-{m}" for n, each in enumerate(files) for m, table in enumerate(each.file.tables)
    }
    others = {
        name_key(PurePath(each.file.name).stem): Target(each.file, each.file.tables[0]) for each in files
    }
    for number, printed in enumerate(files):
        file = printed.file
        names = others | index_names(file)
        first, *rest = file.tables
        if rest and not first.is_template:
            yield Heading(
                printed.title or as_heading(PurePath(file.name).stem.replace("-", "_")), 1, f"tables-{number}"
            )
            yield from prose(printed.prose)
            rest.insert(0, first)
        else:
            yield Heading(first.title[:1].upper() + first.title[1:], 1, anchors[first])
            yield from prose(printed.prose)
            yield from _table(first, names, anchors)
        for table in rest:
            yield Heading(table.title, 2, anchors[table])
            yield from _table(table, names, anchors)


def _table(table: Table, names: Mapping[str, Target], anchors: Mapping[Table, str]) -> Iterator[Block]:
    def words(text: str, column: str) -> list[Span]:
        return [span for part in read_template(text, column) for span in _spans(part, table, names, anchors)]

    cells = [[words(row.cell(n), column) for n, column in enumerate(table.columns)] for row in table.rows]
    if not table.is_template:
        header = [table.die.text, *(table.columns if table.columns != ("",) else ["Result"])]
        rows: list[list[Words]] = [
            [table.range_text(row), *rest] for row, rest in zip(table.rows, cells, strict=True)
        ]
        yield Grid([header], rows, "^" + "<" * len(table.columns))
    elif len(table.columns) > 1:
        rows = [[label, cell] for label, cell in zip(table.columns, cells[0], strict=True)]
        yield Grid([["Field", "Entry"]], rows, "<<")
    else:
        rolls = any(span.italic for span in cells[0][0])
        yield Paragraph(
            [*([Span("Roll for each part: ", bold=True)] if rolls else []), *cells[0][0]], kind="entry"
        )
        if f"|{GLUE}" in table.rows[0].cell(0):
            yield small_print("A part that ends in a hyphen drops it, and joins the next as one word.")


def _spans(part: Part, table: Table, names: Mapping[str, Target], anchors: Mapping[Table, str]) -> list[Span]:
    if isinstance(part, str):
        return [Span(part)]
    if isinstance(part, DiceCall):
        return [Span(part.notation)]
    found = next((names[key] for key in map(name_key, part.names) if key in names), None)
    if found is None or (found.table is table and not part.certain):
        return [Span(part.written)]
    if part.written[0] not in "{[@`":
        return [Span(part.written, italic=True, link=anchors[found.table])]
    name = found.table.title if found.column is None else found.table.columns[found.column]
    counts = [Span(f"{each} from ") for each in part.filters if DIFFERENT.fullmatch(each)]
    return [*counts, Span(f"[{name}]", italic=True, link=anchors[found.table])]


def rolled_blocks(rolled: Rolled, anchor: str) -> Iterator[Block]:
    (roll,) = rolled.rolls.rolls
    yield Heading(rolled.rolls.title, 1, anchor)
    yield Form([(label or "Result", text) for label, text in roll.fields])
    yield small_print(
        f"Rolled with seed {rolled.rolls.seed}" + (f": {dice_text(roll)}." if roll.dice else ".")
    )
    yield from (Paragraph(b.words, kind="small") for b in prose(rolled.prose) if isinstance(b, Paragraph))


def d6_blocks(charts: Sequence[Chart]) -> Iterator[Block]:
    yield Heading("Any die from d6s", 1, "d6")
    yield Paragraph("Roll a d6 for each of a chart’s rolls, in order, and read the result where they meet.")
    row: list[Together] = []
    width = 0
    for number, chart in enumerate(charts):
        columns = chart_grid(chart).width
        if row and width + columns > _WIDEST_ROW_OF_CHARTS:
            yield Beside(row)
            row, width = [], 0
        row.append(chart_blocks(chart, f"d6-{number}"))
        width += columns
    yield Beside(row)
