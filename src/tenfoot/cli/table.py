"""`tenfoot table`: roll on a random table, give its odds, rate its results or save it in another format."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from tenfoot.cli.options import json_option, seed_option
from tenfoot.cli.output import show
from tenfoot.document.formats import FORMATS
from tenfoot.document.terminal import terminal
from tenfoot.errors import Fault, TenfootError
from tenfoot.files import user_folder, write_whole
from tenfoot.tables import ratings
from tenfoot.tables.consulting import TableRolls, table
from tenfoot.tables.opening import open_tables, pick_tables, table_names
from tenfoot.tables.present_tables import (
    present_contents,
    present_ratings,
    present_table_rolls,
    rolls_json,
    warning_text,
)
from tenfoot.tables.records import TableFile

_FORMAT_OF_SUFFIX = {".md": "markdown", ".csv": "csv", ".json": "foundry"}
_CHOOSING = {"pick", "column", "separately", "modifier"}
_OPTIONS_OF_TASK = {
    "contents": {"format"},
    "odds": {*_CHOOSING, "as_json", "follow", "format"},
    "rate": {*_CHOOSING, "times", "unique", "seed"},
    "format": {"pick", "column", "output"},
    "output": {"pick", "column"},
}
_ROLLING = {"separately", "modifier", "times", "unique", "dice"}
_RATED_AT_A_SITTING = 500
_MOST_REMARKS = 8


@click.command()
@click.argument("source", metavar="NAME|FILE", required=False)
@click.option("--table", "pick", metavar="TITLE", help="One table of the file, by title or number.")
@click.option("--column", metavar="HEADING", help="One column, by heading or number.")
@click.option("--separately", is_flag=True, help="Make a separate roll for each column.")
@click.option("--times", "-n", type=int, metavar="N", help="How many results to roll.")
@click.option("--unique", is_flag=True, help="Give no result twice.")
@click.option("--modifier", type=int, default=0, metavar="N", help="Add this to the roll.")
@click.option("--dice", metavar="TOTALS", help="Use your own rolls, such as 61-12-13-65.")
@seed_option
@json_option
@click.option("--odds", is_flag=True, help="Give each row's exact chance, and count the possible results.")
@click.option("--follow", is_flag=True, help="With --odds, follow references down to the final results.")
@click.option("--rate", is_flag=True, help="Keep results or call them clunkers, one at a time.")
@click.option("--list", "contents", is_flag=True, help="List the file's tables, and how each was read.")
@click.option(
    "--format",
    type=click.Choice([*FORMATS, "csv", "foundry"], case_sensitive=False),
    help="Give rolls or odds in this format. Alone, markdown, csv and foundry write the tables out.",
)
@click.option("--output", "-o", type=Path, metavar="FILE", help="Save the tables as .md, .csv or .json.")
def command(source: str | None, **options: Any) -> None:
    """Roll on a random table: a shipped one, one of your own, or any file of them.

    FILE may be Markdown, plain text, CSV, a workbook or a Foundry RollTable. With no NAME or FILE, this
    lists the names.
    """
    if source is None:
        click.echo("\n".join(table_names()))
        click.echo(f"Files that you put in {user_folder() / 'tables'} are listed here too.", err=True)
        return
    task = _task(options)
    file = open_tables(source)
    choice = {name: options[name] for name in _CHOOSING}
    if task == "contents":
        show(options, lambda: present_contents(file))
    elif task == "odds":
        _show_odds(file, choice, options)
    elif task == "rate":
        _rate(file, choice, options["times"], options["seed"])
    elif task:
        _save(pick_tables(file, options["pick"], options["column"]), options["format"], options["output"])
    else:
        rolling = {name: options[name] for name in ("unique", "seed", "dice")}
        times = 1 if options["times"] is None else options["times"]
        _show_rolls(table(file, **choice, **rolling, times=times), options)


def _task(options: dict[str, Any]) -> str | None:
    """What is asked for, if not a roll. An option that it would ignore is refused."""
    given = [name for name, value in options.items() if value or (name in ("seed", "times") and value == 0)]
    if options["format"] in FORMATS and not (options["format"] == "markdown" and _ROLLING.isdisjoint(given)):
        if options["output"]:
            raise TenfootError("--output saves the tables themselves, as .md, .csv or .json.")
        given.remove("format")
    task = next((name for name in _OPTIONS_OF_TASK if name in given), None)
    if task in ("contents", "odds") and options["format"] in ("csv", "foundry"):
        raise TenfootError(
            f"--format {options['format']} writes the tables out, so it does not go with --odds or --list."
        )
    if task is None and "follow" in given:
        raise TenfootError("--follow goes with --odds. A roll always follows references.")
    flags = {option.name: option.opts[0] for option in command.params}
    for name in given:
        # A seed cannot change an answer that has no chance in it.
        if task and name not in (task, "seed", *_OPTIONS_OF_TASK[task]):
            raise TenfootError(f"{flags[name]} does not go with {flags[task]}.")
    return task


def _tell(lines: list[str]) -> None:
    for line in lines:
        click.echo(line, err=True)


def _remarks(notes: Sequence[str], warnings: Sequence[Fault] = ()) -> list[str]:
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


def _show_rolls(rolls: TableRolls, options: dict[str, Any]) -> None:
    """As text, only the results go to stdout."""
    _tell(_remarks(rolls.notes, rolls.warnings))
    is_text = options["format"] in (None, "text")
    shown = present_table_rolls(rolls)
    show(options, lambda: replace(shown, notes=()) if is_text else shown, lambda: rolls_json(rolls))
    if is_text and not options["as_json"] and options["seed"] is None and rolls.seed is not None:
        _tell([f"Seed {rolls.seed}"])


def _show_odds(file: TableFile, choice: dict[str, Any], options: dict[str, Any]) -> None:
    from tenfoot.chances.odds_data import odds_json
    from tenfoot.chances.of_tables import present_table_odds, table_odds

    found = table_odds(file, **choice, follow=options["follow"])
    _tell(_remarks(found.notes, found.warnings))
    count = {"possible_results": found.variety.count}
    show(options, lambda: present_table_odds(found), lambda: [odds_json(odds) | count for odds in found.odds])


def _save(file: TableFile, format: Any, output: Path | None) -> None:
    from tenfoot.tables.exporting import write_tables

    format = format or _FORMAT_OF_SUFFIX.get(output.suffix.lower() if output else "")
    if not format:
        raise TenfootError(
            f"Cannot tell a format from {output}. End it with .md, .csv or .json, or give --format."
        )
    if output and output.resolve() == Path(file.name).resolve():
        raise TenfootError(
            f"Saving over {output} would lose whatever in it is not a table. Choose another name."
        )
    text, losses = write_tables(file, format)
    notes = [*file.notes, *(note for table in file.tables for note in table.notes), *losses]
    _tell(_remarks(notes, [fault for table in file.tables for fault in table.faults]))
    if output:
        # Without the byte order mark, Excel garbles the dashes in the ranges.
        write_whole(output, text.encode("utf-8-sig" if format == "csv" else "utf-8"))
        _tell([f"Saved {output}."])
    else:
        click.echo(text, nl=False)


def _rate(file: TableFile, choice: dict[str, Any], times: int | None, seed: int | None) -> None:
    subject, rolls = ratings.unrated(
        file, _RATED_AT_A_SITTING if times is None else times, seed=seed, **choice
    )
    _tell(_remarks(rolls.notes, rolls.warnings))
    _tell(
        [
            "Answer k to keep, c for a clunker, u to undo or q to stop."
            if rolls.rolls
            else "No unrated result came up."
        ]
    )
    done = 0
    while done < len(rolls.rolls):
        roll = rolls.rolls[done]
        click.echo(f"{roll.text}  [k/c/u/q] ", nl=False, err=True)
        answer = (sys.stdin.readline() or "q").strip().lower()
        if not sys.stdin.isatty():
            _tell([answer if answer.isalpha() else ""])
        if answer in ("q", "quit", "stop"):
            break
        if answer in ("k", "keep", "y", "yes", "c", "clunker", "n", "no"):
            ratings.save_verdict(subject, ratings.Verdict(roll.text, roll.parts, answer[0] in "cn"))
            done += 1
        elif answer in ("u", "undo") and done:
            done -= 1
            ratings.forget_verdict(subject, rolls.rolls[done].text)
    click.echo(terminal(present_ratings(ratings.summarise(ratings.verdicts(subject)))))
