"""Answers about random tables: how a file was read, a roll on it, and the next result to rate."""

from collections.abc import Mapping
from functools import partial
from typing import Any, NamedTuple

from tenfoot.questions import ratings, tables
from tenfoot.report.figures import csv_text, odds_csv
from tenfoot.report.markup import FORMATS, escape, lines
from tenfoot.report.table_files import TableFormat, table_grid, write_tables
from tenfoot.report.tables import dice_text, roll_text, size_text, variety_text
from tenfoot.tables.leads import Lead
from tenfoot.tables.records import Table, TableFile
from tenfoot.tables.rolling import TableRoll
from tenfoot.web.answers.figures import Figures, downloads
from tenfoot.web.pages import fragment
from tenfoot.web.work import Answer, File
from tenfoot.web.workers import Tell

_EXPORTS: list[tuple[str, str, TableFormat]] = [
    ("Markdown", ".md", "markdown"),
    ("CSV", ".csv", "csv"),
    ("Foundry JSON", ".json", "foundry"),
]
_MOST_CHARTED = 8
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


def headings(name: str) -> list[Heading]:
    return [Heading(table.title, table.columns) for table in tables.named_tables(name).tables]


def as_read(data: bytes, name: str, tell: Tell) -> Answer:
    return Answer(_as_read(tables.read_tables(data, name)))


def as_text(workbook: bytes, name: str) -> tuple[str, str]:
    return write_tables(tables.read_tables(workbook, name), "markdown")[0], ".md"


def kept_as_read(name: str, pick: str, tell: Tell) -> Answer:
    files = [File(label, name + suffix, partial(_export, name, format)) for label, suffix, format in _EXPORTS]
    file = tables.named_tables(name)
    if file.tables[1:]:
        alone = partial(_export, name, "foundry", pick)
        files.append(File("Foundry JSON of the chosen table", f"{name} {pick}.json", alone))
    losses = write_tables(file, "foundry")[1]
    return Answer(_as_read(file, [f"In the JSON for Foundry: {loss}" for loss in losses]), files)


def _as_read(file: TableFile, said: list[str] | None = None) -> str:
    shown = [
        Shown(table, size_text(table), grid := table_grid(table), _as_laid_out(leads, grid))
        for table, leads in zip(file.tables, tables.row_leads(file, _MOST_TABLES, _MOST_ROWS), strict=False)
    ]
    faults = tables.table_faults(file)
    return fragment("answers/tables.html", file=file, faults=faults, shown=shown, said=said or [])


def _as_laid_out(leads: list[list[Lead]], grid: list[list[str]]) -> list[list[Lead]]:
    """A template's columns are shown as rows."""
    return [[lead] for lead in leads[0]] if len(leads[0]) != len(grid[0]) - 1 else leads


def _export(name: str, format: TableFormat, pick: str | None = None) -> str:
    return write_tables(tables.pick_tables(tables.named_tables(name), pick), format)[0]


def rolled(name: str, choice: Mapping[str, Any], rolling: Mapping[str, Any], tell: Tell) -> Answer:
    found = tables.table(tables.named_tables(name), **choice, **rolling)
    told = [line for roll in found.rolls for line in roll_text(roll).splitlines()]
    html = fragment(
        "answers/table_rolls.html",
        found=found,
        dice_text=dice_text,
        copies={format: lines([escape(line, format) for line in told], format) for format in FORMATS},
    )
    rows = [("result", "dice"), *((roll.text, dice_text(roll)) for roll in found.rolls)]
    return Answer(html, [File("CSV", "rolls.csv", partial(csv_text, rows))])


def odds(name: str, choice: Mapping[str, Any], tell: Tell) -> Answer:
    found = tables.table_odds(tables.named_tables(name), **choice)
    html = fragment(
        "answers/table_odds.html",
        found=found,
        each=[Figures([odds], [odds.question]) for odds in found.odds],
        variety=variety_text(found.variety),
    )
    files = downloads("odds", odds_csv, found.odds)
    return Answer(html, files if len(found.odds) <= _MOST_CHARTED else files[:1])


def sitting(name: str, choice: Mapping[str, Any]) -> Sitting:
    subject, fresh = ratings.unrated(tables.named_tables(name), 1, **choice)
    return Sitting(fresh.title, subject, next(iter(fresh.rolls), None), ratings.verdicts(subject))
