"""What was rolled on a table, its odds, its flaws and its ratings, as text or JSON."""

from collections.abc import Sequence

from tenfoot.errors import Fault
from tenfoot.questions.ratings import Ratings
from tenfoot.questions.tables import TableOdds, TableRolls
from tenfoot.report.markup import one_line
from tenfoot.tables.counting import Variety
from tenfoot.tables.records import Table, TableFile
from tenfoot.tables.rolling import TableRoll, Throw

_MOST_REMARKS = 8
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


def _is_sheet(roll: TableRoll) -> bool:
    return len(roll.fields) > _MOST_FIELDS_ON_A_LINE and all(label for label, _ in roll.fields)


def roll_text(roll: TableRoll) -> str:
    """A result with its dice: on one line or, if it has many columns, a line for each."""
    dice = f"[{dice_text(roll)}]" if roll.dice else ""
    if not _is_sheet(roll):
        return f"{roll.text or '(nothing)'}  {dice}".rstrip()
    width = max(len(label) for label, _ in roll.fields)
    return "\n".join([*(f"{label:<{width}}  {text}" for label, text in roll.fields), dice]).rstrip()


def rolls_text(rolls: TableRolls) -> str:
    return ("\n\n" if any(map(_is_sheet, rolls.rolls)) else "\n").join(map(roll_text, rolls.rolls))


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


def remarks(notes: Sequence[str], warnings: Sequence[Fault] = ()) -> list[str]:
    """What was assumed and what is wrong, a line each, cut short where there are many."""
    lines = [f"Note: {note}" for note in notes[-_MOST_REMARKS:]]
    if len(notes) > _MOST_REMARKS:
        lines.insert(0, f"Note: There are {len(notes) - _MOST_REMARKS:,} more notes, which --list shows.")
    lines += (f"Warning: {warning_text(fault)}" for fault in warnings[:_MOST_REMARKS])
    if len(warnings) > _MOST_REMARKS:
        lines.append(
            f"Warning: There are {len(warnings) - _MOST_REMARKS:,} more, which `tenfoot check` lists."
        )
    return lines


def variety_text(variety: Variety) -> str:
    if variety.count is None:
        return "more possible results than can be counted"
    results = f"{variety.count:,} possible result{'' if variety.count == 1 else 's'}"
    return results if variety.all_differ else f"{results}, counting each combination of rows as one"


def table_odds_text(answer: TableOdds) -> str:
    from tenfoot.report.odds import odds_text

    charts = (odds_text([odds]).rstrip() for odds in answer.odds)
    return "\n\n".join([*charts, f"{answer.title} has {variety_text(answer.variety)}."])


def size_text(table: Table) -> str:
    if table.checks_each:
        return f"{len(table.rows):,} {'lines, each' if table.rows[1:] else 'line,'} checked alone"
    return "a template" if table.is_template else f"{table.die.text}, {len(table.rows):,} rows"


def contents_text(file: TableFile) -> str:
    """How a file was read: a line for each table, and what was assumed about it."""
    lines = []
    for number, table in enumerate(file.tables, 1):
        lines.append(f"{number}. {table.title} (line {table.line}): {size_text(table)}")
        if len(table.columns) > 1:
            names = [name or "(no heading)" for name in table.columns]
            more = " | …" if names[_MOST_COLUMNS_NAMED:] else ""
            lines.append(f"   Columns: {' | '.join(names[:_MOST_COLUMNS_NAMED])}{more}")
        lines += (f"   {note}" for note in table.notes)
    return "\n".join([*lines, *file.notes])


def ratings_text(ratings: Ratings) -> str:
    overall = ratings.overall
    if not overall.rated:
        return "Nothing has been rated yet."
    low, high = overall.interval
    lines = [
        f"Clunkers: {overall.clunkers:,} of {overall.rated:,} rated, or {overall.rate:.1%} "
        f"(sampled; 95% interval {low:.1%} to {high:.1%})."
    ]
    if ratings.blamed:
        width = max(len(word) for word, _ in ratings.blamed)
        lines.append("Most to blame:")
        lines += (f"  {one_line(word):<{width}}  {s.clunkers} of {s.rated}" for word, s in ratings.blamed)
    elif overall.clunkers:
        lines.append("No word stands out yet.")
    return "\n".join(lines)
