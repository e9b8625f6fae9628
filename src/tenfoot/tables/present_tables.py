"""What was rolled on a table, how its file was read, and its ratings."""

from tenfoot.document.blocks import Document, Grid, Items, Paragraph, Result, Results, Story
from tenfoot.document.escaping import one_line
from tenfoot.errors import Fault
from tenfoot.notes import Note
from tenfoot.tables.consulting import TableRolls
from tenfoot.tables.ratings import Ratings
from tenfoot.tables.records import Table, TableFile
from tenfoot.tables.rolling import TableRoll, Throw

_MOST_COLUMNS_NAMED = 12
_MOST_FIELDS_ON_A_LINE = 2


def dice_text(roll: TableRoll) -> str:
    """The dice behind a result, such as "d66: 61, 12; 2d6: 7". One that was rolled again is in brackets."""
    runs: list[tuple[str, list[str]]] = []
    for throw in roll.dice:
        die = f"{throw.die} with {throw.modifier:+}" if throw.modifier else throw.die
        if not runs or runs[-1][0] != die:
            runs.append((die, []))
        runs[-1][1].append(str(throw.total) if throw.kept else f"({throw.total})")
    return one_line("; ".join(f"{die}: {', '.join(totals)}" for die, totals in runs))


def present_table_rolls(rolls: TableRolls) -> Document:
    def result(roll: TableRoll) -> Result:
        is_sheet = len(roll.fields) > _MOST_FIELDS_ON_A_LINE and all(label for label, _ in roll.fields)
        return Result(roll.text or "(nothing)", dice=dice_text(roll), fields=roll.fields if is_sheet else ())

    seed = [] if rolls.seed is None else [f"Seed {rolls.seed}"]
    return Document("", [Results(list(map(result, rolls.rolls)))], list(map(Note, (*rolls.notes, *seed))))


def rolls_json(rolls: TableRolls) -> dict[str, object]:
    return {
        "table": rolls.title,
        "seed": rolls.seed,
        "rolls": [
            {
                "text": roll.text,
                "fields": [{"name": label, "text": text} for label, text in roll.fields if label],
                "dice": [_throw_json(throw) for throw in roll.dice],
            }
            for roll in rolls.rolls
        ],
        "notes": list(rolls.notes),
        "warnings": [warning_text(fault) for fault in rolls.warnings],
    }


def _throw_json(throw: Throw) -> dict[str, object]:
    return {
        "die": throw.die,
        "total": throw.total,
        "table": throw.table or None,
        "modifier": throw.modifier,
        "kept": throw.kept,
    }


def warning_text(fault: Fault) -> str:
    return f"{fault.place.file}:{fault.place.line}: {fault.problem}"


def size_text(table: Table) -> str:
    if table.checks_each:
        return f"{len(table.rows):,} {'lines, each' if table.rows[1:] else 'line,'} checked alone"
    return "a template" if table.is_template else f"{table.die.text}, {len(table.rows):,} rows"


def present_contents(file: TableFile) -> Document:
    """How a file was read: a line for each table, and what was assumed about it."""
    items = []
    for table in file.tables:
        names = [name or "(no heading)" for name in table.columns]
        columns = f"Columns: {' | '.join(names[:_MOST_COLUMNS_NAMED])}" + " | …" * bool(
            names[_MOST_COLUMNS_NAMED:]
        )
        items.append(
            [
                Story(
                    [
                        f"{table.title} (line {table.line}): {size_text(table)}",
                        *[columns] * (len(names) > 1),
                        *table.notes,
                    ]
                )
            ]
        )
    return Document("", [Items(items, 1)], list(map(Note, file.notes)))


def present_ratings(ratings: Ratings) -> Document:
    overall = ratings.overall
    if not overall.rated:
        return Document("Nothing has been rated yet.", [])
    low, high = overall.interval
    title = (
        f"Clunkers: {overall.clunkers:,} of {overall.rated:,} rated, or {overall.rate:.1%} "
        f"(sampled; 95% interval {low:.1%} to {high:.1%})."
    )
    if not ratings.blamed:
        return Document(title, [Paragraph("No word stands out yet.")] * bool(overall.clunkers))
    rows = [[word, f"{share.clunkers} of {share.rated}"] for word, share in ratings.blamed]
    return Document(title, [Grid([], rows, "<", caption="Most to blame")])
