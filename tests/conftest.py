"""Set-up for every test: seeded examples, private folders, and the command line."""

import json
import random
import shlex

import pytest
from click.testing import CliRunner
from folders import keep
from hypothesis import HealthCheck, settings
from small_games import BOOKS

from tenfoot.cli.main import main
from tenfoot.threads import cores

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


def pytest_xdist_auto_num_workers():
    """A test in a browser spends much of its time waiting."""
    return cores() + 1


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TENFOOT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def seeds_of_its_own(request, monkeypatch):
    """Where a test gives no seed, those that are drawn still differ, but are the same in every run."""
    draws = random.Random(request.node.nodeid)
    monkeypatch.setattr("tenfoot.seeds._FRESH", draws)


@pytest.fixture
def cli():
    """Run a command line as typed. A traceback fails the test."""

    def run(line, typed=None):
        return CliRunner().invoke(main, shlex.split(line), input=typed, catch_exceptions=False)

    return run


@pytest.fixture
def figures(cli):
    """The JSON of a command line."""

    def run(line):
        done = cli(f"{line} --json")
        assert done.exit_code == 0, done.stderr
        return json.loads(done.stdout)

    return run


@pytest.fixture
def said(cli):
    """The text of a command line, with its spacing evened out."""

    def run(line, status=0):
        done = cli(line)
        assert done.exit_code == status, done.output
        return " ".join((done.stderr if status == 2 else done.stdout).split())

    return run


@pytest.fixture
def small_games(tmp_path):
    keep(tmp_path, BOOKS)
