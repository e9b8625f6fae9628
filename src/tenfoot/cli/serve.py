"""`tenfoot serve`: the web page."""

import threading
import webbrowser
from contextlib import suppress
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from tenfoot.web.serving import Lan


@click.command()
@click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="By default, the first free from 8010."
)
@click.option("--no-browser", is_flag=True, help="Do not open the page.")
@click.option("--lan", "on_lan", is_flag=True, help="Let a phone on your network in, through a secret link.")
def command(port: int | None, no_browser: bool, on_lan: bool) -> None:
    """Open Tenfoot as a page in your browser."""
    from tenfoot.web.serving import serve

    def announce(address: str, lan: "Lan | None") -> None:
        click.echo(f"Tenfoot is at {address}\nKeep this window open while you use it. Ctrl-C stops it.")
        if lan:
            import segno

            click.echo(
                f"\nOn a phone, scan this or open {lan.link}\nAnyone who has that link can use Tenfoot."
            )
            segno.make(lan.link).terminal(compact=True)
        if not no_browser:
            # A browser that runs in the terminal does not return until it is closed.
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    with suppress(KeyboardInterrupt):
        serve(port, on_lan, announce)
