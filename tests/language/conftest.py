"""A folder to write books in."""

import pytest


@pytest.fixture
def book(tmp_path, monkeypatch):
    """Saves a text as mine.rules, in the current folder."""
    monkeypatch.chdir(tmp_path)
    return lambda text, name="mine.rules": (tmp_path / name).write_text(text, encoding="utf-8")
