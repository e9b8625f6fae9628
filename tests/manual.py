"""Reads the examples out of a page of the manual.

A ```console block holds commands, each after "$ ", with their output; a line of "..." stands for any lines.
A block with title="NAME" is a file that the examples use. Any other ```python block is a program, in which
a line that ends in "# prints TEXT" must print that.
"""

import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("examples/*.md"))]


class Block(NamedTuple):
    language: str
    title: str
    text: str


def blocks(page):
    found = re.findall(r'(?ms)^```(\w*)(?: title="([^"]+)")?\n(.*?)^```$', page.read_text(encoding="utf-8"))
    return [Block(*block) for block in found]


def commands(block):
    """Each command without the program's name, and the output that the page gives for it."""
    for example in re.split(r"(?m)^\$ ", block.text)[1:]:
        line, _, output = example.partition("\n")
        yield re.sub(r"^(tenfoot|\./run) ", "", line), output


def matches(shown, printed):
    lines = (
        r"(?:.*\n)*?" if line.strip() == "..." else re.escape(line.rstrip()) + r" *\n"
        for line in shown.rstrip().splitlines()
    )
    return re.fullmatch("".join(lines), printed.rstrip() + "\n" if printed.strip() else "") is not None
