"""The `tenfoot` command. It loads only the subcommand asked for, and turns refusals into exit status 2."""

import atexit
import errno
import gc
import importlib
import io
import os
import sys
from contextlib import suppress
from typing import Any

import click

from tenfoot.document.escaping import escape
from tenfoot.errors import TenfootError, suggest

COMMANDS = (
    "roll",
    "odds",
    "play",
    "playtest",
    "compare",
    "tune",
    "encounters",
    "rank",
    "rules",
    "new",
    "check",
    "table",
    "monsters",
    "d6",
    "handout",
    "publish",
    "serve",
)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def _settle_streams() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper) and isinstance(sys.stdout.buffer, io.FileIO):
        # Unbuffered, as under PYTHONUNBUFFERED, Python drops what a write leaves over and says nothing.
        sys.stdout = open(sys.stdout.fileno(), "w", closefd=False)  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # On Windows, output that is sent to a file would otherwise choke on a bar or an arrow.
            stream.reconfigure(encoding="utf-8", errors="replace")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        if cmd_name not in COMMANDS:
            ctx.fail(f'There is no command "{cmd_name}". {suggest(cmd_name, COMMANDS)}'.strip())
        command: click.Command = importlib.import_module(f"tenfoot.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """Click would cut each summary short to fit one line."""
        with formatter.section("Commands"):
            formatter.write_dl(
                [(name, self.get_command(ctx, name).get_short_help_str(200)) for name in COMMANDS]
            )

    def main(self, *args: Any, **options: Any) -> Any:
        _settle_streams()
        # Checking a book makes a great many objects that all stay alive, and looking through them is waste.
        gc.set_threshold(300_000)
        atexit.register(gc.freeze)
        # A thread that comes back from a short batch of fights would otherwise wait 5 ms for its turn.
        sys.setswitchinterval(0.0002)
        try:
            return super().main(*args, **options)
        except OSError as error:
            # Every file that Tenfoot opens has its own refusal, which leaves standard output.
            if error.errno not in _NO_ROOM:
                raise
            # Python would try the rest of the buffer again as it exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            with suppress(OSError):
                click.echo(f"Cannot write the output, so it is cut short: {error.strerror}.", err=True)
            sys.exit(2)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except TenfootError as error:
            click.echo(escape(str(error)), err=True)
            ctx.exit(2)
        except MemoryError:
            click.echo("There is too little free memory for that. Ask for less at once.", err=True)
            ctx.exit(2)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="tenfoot")
def main() -> None:
    """Write a house rule once, then play it, solve it, playtest it and print it."""
