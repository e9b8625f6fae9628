"""The manual cannot go stale: its examples are run, its links are followed, and its lists are complete."""

import re

import pytest
from manual import PAGES, ROOT, blocks, commands, matches

import tenfoot
from tenfoot.cli.main import COMMANDS, main
from tenfoot.files import LIBRARY

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
WHOLE_MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


@each_page
def test_commands_print_what_the_page_shows(page, cli, tmp_path, monkeypatch, capsys):
    # A slow machine would add lines of progress.
    monkeypatch.setattr("tenfoot.cli.progress.SECONDS_BETWEEN_LINES", float("inf"))
    for block in blocks(page):
        if block.title:
            (tmp_path / block.title).write_text(block.text, encoding="utf-8")
        elif block.language == "console":
            for line, shown in commands(block):
                printed = cli(line).output
                assert matches(shown, printed), f"$ tenfoot {line}\n{printed}"
        elif block.language == "python" and "import tenfoot" in block.text:
            exec(block.text, {})
            printed = capsys.readouterr().out.splitlines()
            assert all(line in printed for line in re.findall(r"# prints (.*)", block.text)), printed


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_and_option_is_in_the_manual(name):
    options = [max(option.opts, key=len) for option in main.get_command(None, name).params]
    words = [f"tenfoot {name}", *(option for option in options if option.startswith("--"))]
    assert [word for word in words if word not in WHOLE_MANUAL] == []


def test_every_book_and_public_name_is_in_the_manual():
    names = [
        *(f"`{path.stem}`" for path in LIBRARY.glob("*.rules")),
        *(f"tenfoot.{n}" for n in tenfoot.__all__),
    ]
    assert [name for name in names if name not in WHOLE_MANUAL] == []
