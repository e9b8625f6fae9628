"""A folder to write books in."""

import pytest
from folders import keep


@pytest.fixture
def book(tmp_path):
    """Saves a text in the current folder, and gives the name by which a question knows it."""

    def saved(text, file="mine.rules"):
        keep(tmp_path, {file: text})
        return file.removesuffix(".rules")

    return saved
