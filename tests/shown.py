"""Answers as the command line would show them."""

from tenfoot.bench.showing import Showing
from tenfoot.document.terminal import terminal


def text_shown(found, **options):
    return terminal(Showing(found, **options).document())
