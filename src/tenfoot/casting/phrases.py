"""Finds a book's phrases in the words of a stat block, whatever their endings, case and punctuation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

STOP = "."
GAP, SLOT = "...", "{}"
NUMBER = r"[-+]?\d+"
DICE = r"\d*d\d+(?:[-+]\d+)?"

_LONGEST_TEXT = 1200
_TOKEN = re.compile(
    r"\.\.\.|\{\}|\d*d\d+(?:[-+]\d+)?\b|\d+(?:st|nd|rd|th)\b|(?<![\w)])[-+]\d+|\d+|[^\W\d_]+|%|[.;](?= |$)"
)
_NUMBER_WORDS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNTS = {word: str(count) for count, word in enumerate(_NUMBER_WORDS, 1)}

Words = tuple[str, ...]


class Found(NamedTuple):
    places: frozenset[int]
    """Where the phrase's own words and its value stand."""
    covers: frozenset[int]
    """Those, and whatever a gap at either end of the phrase stands for."""
    values: Words


def words_in(text: str, same_words: Mapping[str, str]) -> Words:
    return tuple(same_words.get(word, word) for word in _stems(text[:_LONGEST_TEXT]))


def stemmed(same_words: Mapping[str, str]) -> dict[str, str]:
    return {_stem(word.casefold()): _stem(meant.casefold()) for word, meant in same_words.items()}


def find(
    phrase: Words, text: Words, slot: str, many: bool = False, across_stops: bool = False
) -> Iterator[Found]:
    """`slot` is a pattern for one word. One that takes `many` and ends a phrase runs to the next stop."""
    first = next((word for word in phrase if word not in (GAP, SLOT)), None)
    if first is not None and first not in text:
        return
    core = phrase[phrase[0] == GAP : len(phrase) - (phrase[-1] == GAP)]
    for start in range(len(text)):
        if (matched := _match(core, text, start, slot, many, across_stops)) is not None:
            places = frozenset(place for place, _ in matched)
            before = range(start if phrase[0] == GAP else 0)
            after = range(start, len(text) if phrase[-1] == GAP else 0)
            values = tuple(text[place] for place, is_value in matched if is_value)
            yield Found(places, places.union(before, after), values)


def _match(
    phrase: Sequence[str], text: Words, at: int, slot: str, many: bool, across_stops: bool
) -> list[tuple[int, bool]] | None:
    """A gap takes the fewest words that let the next word match, so that no text can make this slow."""
    matched: list[tuple[int, bool]] = []
    for index, word in enumerate(phrase):
        if word == GAP:
            continue
        is_open_list = many and word == SLOT and index == len(phrase) - 1
        may_skip = index > 0 and (phrase[index - 1] == GAP or is_open_list)
        while at < len(text) and not _fits(word, text[at], slot):
            if not may_skip or (text[at] == STOP and not across_stops):
                return None
            at += 1
        if at == len(text):
            return None
        matched.append((at, word == SLOT))
        at += 1
        while is_open_list and at < len(text) and text[at] != STOP:
            matched += [(at, True)] if _fits(SLOT, text[at], slot) else []
            at += 1
    return matched


def _fits(word: str, found: str, slot: str) -> bool:
    return re.fullmatch(slot, found) is not None if word == SLOT else word == found


@lru_cache(maxsize=4096)
def _stems(text: str) -> Words:
    plain = re.sub(r"['’]s\b|\be\.g\.|\bi\.e\.|(?<=\bvs)\.", "", text.casefold())
    plain = plain.replace("−", "-").replace("×", " x ")
    return tuple(
        STOP if token == ";" else _COUNTS.get(token) or _stem(token) for token in _TOKEN.findall(plain)
    )


@lru_cache(maxsize=8192)
def _stem(word: str) -> str:
    # A stemmer keeps its place in the word, so threads cannot share one.
    return str(_stemmer()().stemWord(word)) if word.isalpha() else word


@cache
def _stemmer() -> Any:
    # Slow to load, and a creature with no abilities needs none.
    from snowballstemmer.english_stemmer import EnglishStemmer

    return EnglishStemmer
