"""Set-up for every test: seeded examples, a private data folder, and the command line."""

import shlex

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

from tenfoot.cli.main import main

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("TENFOOT_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def cli():
    """Run a command line as typed. A traceback fails the test."""

    def run(line, typed=None):
        return CliRunner().invoke(main, shlex.split(line), input=typed, catch_exceptions=False)

    return run
