"""What the manual of release 330748b showed still works, and its figures stand unless they were wrong.

Each file here is the examples of one of its pages, as they were.
"""

import re
from math import sqrt
from pathlib import Path

import pytest
from manual import blocks, commands

PAGES = sorted(Path(__file__).parent.glob("*.md"))
CORRECTED = {"magic-user 5 (at_will), 2 fighter 3": "A magic-user now keeps behind the fighters."}
"""Words of a command, and why its figures have moved. The changelog tells users the same."""


def chances(text):
    """The percentages of each row of a table, by its label."""
    rows = re.findall(r"(?m)^ *(\S+(?: \S+)*?)  +([<>~]?[\d.]+%.*)", text)
    return {
        label: [float(x) for x in re.findall(r"(?<!to )\b([\d.]+)%", rest)] for label, rest in reversed(rows)
    }


def compare(line, then, now):
    runs = re.search(r"(?m)^Sampled[^:]*: ([\d,]+)", now)
    # Four standard errors of the difference between two samples, in points.
    by_chance = 400 * sqrt(0.5 / int(runs[1].replace(",", ""))) if runs else 0
    for label, figures in chances(then).items():
        today = chances(now).get(label, [])[: len(figures)]
        assert today == pytest.approx(figures, abs=by_chance), f"{line}: {label}\n{now}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_of(page, cli, tmp_path, capsys):
    for block in blocks(page):
        if block.title:
            (tmp_path / block.title).write_text(block.text, encoding="utf-8")
            if block.title.endswith(".rules") and block.title != "oops.rules":
                assert (checked := cli(f"check {block.title}")).exit_code == 0, checked.output
        elif block.language == "console":
            for line, shown in commands(block):
                done = cli(line)
                assert done.exit_code == bool(re.search(r"\d mistakes", shown)), f"{line}\n{done.output}"
                if not any(words in line for words in CORRECTED):
                    compare(line, shown, done.output)
        else:
            exec(block.text, {})
            printed = capsys.readouterr().out.splitlines()
            assert all(line in printed for line in re.findall(r"# prints (.*)", block.text)), printed
