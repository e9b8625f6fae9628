"""Programs that are read back from the cache."""

import pytest

import tenfoot
from tenfoot.language import checked_before, layering


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(checked_before, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(checked_before, "WORTH_KEEPING", -1)
    return tmp_path / "checked"


def mean_in_a_new_process(book):
    checked_before.recalled.cache_clear()
    return tenfoot.odds(f"{book}:throw").mean


def test_a_book_is_checked_again_only_if_it_or_a_chapter_has_changed(cache, tmp_path, monkeypatch):
    (book := tmp_path / "game.rules").write_text('chapter("more")\ndef throw():\n    return roll(DIE)\n')
    (tmp_path / "more.rules").write_text("DIE = d6\n")
    assert mean_in_a_new_process(book) == 3.5
    with monkeypatch.context() as unable:
        unable.delattr(layering, "link")
        assert mean_in_a_new_process(book) == 3.5
    (tmp_path / "more.rules").write_text("DIE = d8\n")
    assert mean_in_a_new_process(book) == 4.5
    for file in cache.iterdir():
        file.write_bytes(file.read_bytes()[:99])
    assert mean_in_a_new_process(book) == 4.5
