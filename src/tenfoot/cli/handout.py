"""`tenfoot handout`: books, tables, monsters and odds as a booklet or a one-page sheet."""

from pathlib import Path
from typing import Any

import click

from tenfoot.cli.options import (
    working,
)
from tenfoot.cli.subjects import parts_named, subject_options, warn_of
from tenfoot.document.escaping import one_line
from tenfoot.document.formats import FORMATS, rendered
from tenfoot.errors import TenfootError
from tenfoot.files import write_whole

_FORMAT_OF_SUFFIX = {
    ".pdf": "pdf",
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
}


@click.command()
@click.option(
    "--output", "-o", type=Path, metavar="FILE", help="A .pdf, .html or .md file. Without it, print Markdown."
)
@click.option("--format", type=click.Choice(FORMATS, case_sensitive=False), help="For pasting into a post.")
@click.option("--sheet", is_flag=True, help="Fit it on one page, with no contents.")
@click.option(
    "--paper",
    type=click.Choice(["letter", "a4", "a5"], case_sensitive=False),
    default="letter",
    show_default=True,
    help="The size of a PDF's pages.",
)
@subject_options
@click.option("--all", "everything", is_flag=True, help="Print every book and table that has a name.")
def command(output: Path | None, **options: Any) -> None:
    """Print house rules, tables and odds for your players, as a PDF or for a blog.

    \b
    tenfoot handout grappling shields wonders -o house-rules.pdf
    tenfoot handout grappling --odds "grappling:grapple '4 orcs' ogre" -o post.html
    tenfoot handout grappling:grapple --sheet -o grapple.pdf
    tenfoot handout d6 --sheet -o dice.pdf
    tenfoot handout --roll rockets --sheet -o character.pdf
    """
    from tenfoot.bestiary.reading import read_bestiary_file
    from tenfoot.handout.booklet import booklet
    from tenfoot.handout.gathering import gather_handout

    named = _FORMAT_OF_SUFFIX.get(output.suffix.lower()) if output else None
    format: Any = options["format"] or (named if output else "markdown")
    if format is None:
        raise TenfootError(f"A handout's name ends in .pdf, .html or .md, and {output} does not.")
    if named not in (None, format):
        raise TenfootError(f"--format {format} does not fit the name {output}.")
    parts = parts_named(options)
    read = [
        each for each in (*parts["tables"], *parts["roll"], *options["monsters"]) if isinstance(each, Path)
    ]
    if output and output.resolve() in (path.resolve() for path in read):
        raise TenfootError(f"{output} is one of the files to print. Choose another name for the handout.")
    with working("Making the handout"):
        bestiaries = [read_bestiary_file(path, options["ac"]) for path in options["monsters"]]
        handout = gather_handout(**parts, bestiaries=bestiaries)
        warnings, document = list(handout.warnings), booklet(handout, options["sheet"])
        if format == "pdf":
            from tenfoot.document.typesetting import typeset

            made = typeset(document, options["paper"], lambda said: warnings.insert(0, said))
        else:
            made = f"{rendered(document, format)}\n".encode()
    warn_of(warnings)
    if output:
        write_whole(output, made)
        click.echo(f"Wrote {one_line(str(output))}.", err=True)
    else:
        click.echo(made.decode(), nl=False)
