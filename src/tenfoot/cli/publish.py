"""`tenfoot publish`: a post whose rules a reader can try, or the whole workbench, as a static site."""

import sys
from pathlib import Path
from typing import Any

import click

from tenfoot.cli.options import working
from tenfoot.cli.subjects import parts_named, subject_options, warn_of
from tenfoot.document.escaping import one_line
from tenfoot.errors import listed
from tenfoot.files import write_whole


@click.command()
@click.option(
    "--output", "-o", type=Path, required=True, metavar="FOLDER|NAME.zip", help="Where to write it."
)
@subject_options
def command(output: Path, **options: Any) -> None:
    """Publish house rules as a web site, where readers try them with nothing installed.

    With nothing named, the site is the whole workbench.

    \b
    tenfoot publish grappling --odds "bx:fight 'fighter 4' '6 kobolds (grapples)' --try grappling" -o site
    tenfoot publish wonders -o wonders.zip
    tenfoot publish -o workbench
    """
    from tenfoot.web.site.pages import site_pages
    from tenfoot.web.site.writing import check_room, write_site, zipped

    if not (is_zip := output.suffix.lower() == ".zip"):
        check_room(output)
    with working("Publishing"):
        pages = site_pages(parts_named(options), options["monsters"], options["ac"], _say)
        write_whole(output, zipped(pages)) if is_zip else write_site(pages, output)
    warn_of(pages.warnings)
    own = f" Of your own files it holds {listed(pages.site.files)}, whole." if pages.site.files else ""
    click.echo(one_line(f"Wrote {output}.{own} Put it on any web host."), err=True)


def _say(doing: str) -> None:
    print(f"{doing}.", file=sys.stderr)  # A spinner makes way for this, and not for click.echo.
