"""Answers about random tables: how a file was read, a roll on it, and the next result to rate."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from tenfoot.chances.odds_data import odds_csv
from tenfoot.chances.of_tables import present_table_odds, table_odds
from tenfoot.document.spreadsheet import csv_text
from tenfoot.notes import Note
from tenfoot.tables import ratings
from tenfoot.tables.consulting import LARGEST_MODIFIER, row_leads, table, table_faults
from tenfoot.tables.exporting import TableFormat, table_grid, write_tables
from tenfoot.tables.leads import Lead
from tenfoot.tables.opening import named_tables, pick_tables
from tenfoot.tables.present_tables import dice_text, present_table_rolls, size_text
from tenfoot.tables.reading import MOST_LINES, read_tables
from tenfoot.tables.records import Table, TableFile
from tenfoot.tables.rolling import TableRoll
from tenfoot.web.pages import Form, number_in, seed_in, text_in
from tenfoot.web.rendering import fragment
from tenfoot.web.tasks import Answer, File, Task, Tell, part

_EXPORTS: list[tuple[str, str, TableFormat]] = [
    ("Markdown", ".md", "markdown"),
    ("CSV", ".csv", "csv"),
    ("Foundry JSON", ".json", "foundry"),
]
MOST_TIMES = 1000
_MOST_TABLES = 60
_MOST_ROWS = 200


class Shown(NamedTuple):
    table: Table
    size: str
    grid: list[list[str]]
    leads: list[list[Lead]]
    """Where each cell leads, for the rows that are shown."""


class Heading(NamedTuple):
    title: str
    columns: tuple[str, ...]


class Sitting(NamedTuple):
    """Where the rating of a table stands."""

    title: str
    subject: str
    to_rate: TableRoll | None
    verdicts: list[ratings.Verdict]
    readers: list[list[ratings.Verdict]]


def choice_in(query: Form) -> dict[str, Any]:
    column = text_in(query, "column")
    return {
        "pick": text_in(query, "table") or None,
        "column": column if column not in ("", "each") else None,
        "separately": column == "each",
        "modifier": number_in(query, "modifier", -LARGEST_MODIFIER, LARGEST_MODIFIER) or 0,
    }


def task_for(name: str, query: Form) -> Task[Answer]:
    if query.get("how") == "read":
        return partial(kept_as_read, name, str(number_in(query, "table", 1, MOST_LINES) or 1))
    if query.get("how") == "odds":
        return partial(odds, name, choice_in(query) | {"follow": "follow" in query})
    dice = text_in(query, "dice").strip() or None
    times = number_in(query, "times", 1, MOST_TIMES) or 1
    rolling = {"times": times, "unique": "unique" in query, "dice": dice}
    return partial(rolled, name, choice_in(query), rolling | {"seed": None if dice else seed_in(query)})


def headings(name: str) -> list[Heading]:
    return [Heading(table.title, table.columns) for table in named_tables(name).tables]


def as_read(data: bytes, name: str, tell: Tell) -> Answer:
    return _as_read(read_tables(data, name))


def as_text(workbook: bytes, name: str) -> tuple[str, str]:
    return write_tables(read_tables(workbook, name), "markdown")[0], ".md"


def kept_as_read(name: str, pick: str, tell: Tell) -> Answer:
    files = [File(label, name + suffix, partial(_export, name, format)) for label, suffix, format in _EXPORTS]
    file = named_tables(name)
    if file.tables[1:]:
        alone = partial(_export, name, "foundry", pick)
        files.append(File("Foundry JSON of the chosen table", f"{name} {pick}.json", alone))
    losses = write_tables(file, "foundry")[1]
    return replace(_as_read(file, [f"In the JSON for Foundry: {loss}" for loss in losses]), files=files)


def _as_read(file: TableFile, said: list[str] | None = None) -> Answer:
    shown = [
        Shown(table, size_text(table), grid := table_grid(table), _as_laid_out(leads, grid))
        for table, leads in zip(file.tables, row_leads(file, _MOST_TABLES, _MOST_ROWS), strict=False)
    ]
    html = fragment("answers/tables.html", file=file, shown=shown, said=said or [])
    return Answer(html=html, faults=table_faults(file))


def _as_laid_out(leads: list[list[Lead]], grid: list[list[str]]) -> list[list[Lead]]:
    """A template's columns are shown as rows."""
    return [[lead] for lead in leads[0]] if len(leads[0]) != len(grid[0]) - 1 else leads


def _export(name: str, format: TableFormat, pick: str | None = None) -> str:
    return write_tables(pick_tables(named_tables(name), pick), format)[0]


def rolled(name: str, choice: Mapping[str, Any], rolling: Mapping[str, Any], tell: Tell) -> Answer:
    found = table(named_tables(name), **choice, **rolling)
    rows = [("result", "dice"), *((roll.text, dice_text(roll)) for roll in found.rolls)]
    return Answer(
        [part(present_table_rolls(found), "rolls", partial(csv_text, rows), charts=False)],
        rolled_with=rolling["seed"],
        faults=found.warnings,
    )


def odds(name: str, choice: Mapping[str, Any], tell: Tell) -> Answer:
    found = table_odds(named_tables(name), **choice)
    document = present_table_odds(found)
    document = replace(document, notes=[*document.notes, *map(Note, found.notes)])
    return Answer([part(document, "odds", partial(odds_csv, found.odds))], faults=found.warnings)


def sitting(name: str, choice: Mapping[str, Any]) -> Sitting:
    subject, fresh = ratings.unrated(named_tables(name), 1, **choice)
    given = ratings.verdicts(subject), ratings.readers_verdicts(subject)
    return Sitting(fresh.title, subject, next(iter(fresh.rolls), None), *given)
