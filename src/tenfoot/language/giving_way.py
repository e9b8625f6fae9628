"""Settles names between a game and the house rules on it, so that the game can grow without breaking them.

A name from a chapter that gives way belongs to any later book that declares it too. The chapter's own goes on
as BOOK_name. And a book that uses a name from its game's companion gets that companion unasked.
"""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from tenfoot.language.drafts import Draft, read_draft
from tenfoot.language.parsing import nodes_in
from tenfoot.language.renaming import Renaming


class Claims(NamedTuple):
    names: frozenset[str]
    """Rules, rulings, constants and types."""
    fields: frozenset[str]


def with_clashes_settled(drafts: Sequence[Draft], beneath: Mapping[str, set[str]]) -> tuple[Draft, ...]:
    """`beneath` gives, for each book, itself and all that it builds on."""
    yielding = [draft for draft in drafts if draft.gives_way]
    names, fields = (_new_names(drafts, yielding, beneath, kind) for kind in ("names", "fields"))
    return tuple(
        read_draft(d.path, d.source.file, d.text, d.chapter and d.name, d.gives_way, renaming)
        if (renaming := Renaming(frozenset(names[d.name]), frozenset(fields[d.name])))
        else d
        for d in drafts
    )


def _new_names(
    drafts: Sequence[Draft], yielding: Iterable[Draft], beneath: Mapping[str, set[str]], kind: str
) -> dict[str, set[tuple[str, str]]]:
    renamed: dict[str, set[tuple[str, str]]] = {book: set() for book in beneath}
    for chapter in yielding:
        takers: dict[str, set[str]] = {}
        for later in drafts[drafts.index(chapter) :]:
            taken = getattr(declared_in(chapter), kind) & getattr(declared_in(later), kind)
            taken |= _fixed_names(chapter) & _locals_in(later) if kind == "names" else set()
            for name in taken if later.name != chapter.name else ():
                takers.setdefault(name, set()).add(later.name)
        for name, books in takers.items():
            prefix = re.sub(r"\W", "_", chapter.name)
            new = f"{prefix.upper() if name.isupper() else prefix}_{name}"
            for book in renamed:
                if books.isdisjoint(beneath[book]):
                    renamed[book].add((name, new))
    return renamed


def needs(draft: Draft, companion: Draft, at_hand: Iterable[Draft]) -> bool:
    """Whether a book uses a name that only the companion has."""
    offered, used = declared_in(companion), _used_in(draft)
    names, fields = offered.names & used.names, offered.fields & used.fields
    for other in (draft, *at_hand):
        names, fields = names - declared_in(other).names, fields - declared_in(other).fields
    return bool(names or fields)


@lru_cache(maxsize=512)
def declared_in(draft: Draft) -> Claims:
    rules = (rule.name for rule in draft.rules if not rule.decorator_list and not rule.name.startswith("_"))
    blocks = [feature for feature in draft.features if feature.kind != "spell"]
    fields = (f.name for of in (*draft.classes.values(), *(b.fields for b in draft.features)) for f in of)
    return Claims(
        frozenset(
            {*rules, *_fixed_names(draft), *draft.types, *(draft.classes if not draft.chapter else ())}
        ),
        frozenset({*fields, *(block.name for block in blocks)}),
    )


def _fixed_names(draft: Draft) -> set[str]:
    constants = (name for name, _ in draft.constants if not name.startswith("_"))
    return {*constants, *(ruling.name for ruling in draft.rulings)}


@lru_cache(maxsize=512)
def _locals_in(draft: Draft) -> frozenset[str]:
    """A rule may not set a ruling or a constant, so a name that it sets is taken from them."""
    return frozenset(
        name
        for rule, names in draft.rules.items()
        for name in names.assignments.keys() - {argument.arg for argument in rule.args.args}
    )


@lru_cache(maxsize=512)
def _used_in(draft: Draft) -> Claims:
    nodes = list(nodes_in(draft.tree)) if draft.tree else []
    called = (
        node.func.id for node in nodes if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    )
    replaced = (node.name for node in nodes if isinstance(node, ast.FunctionDef))
    fields = (node.attr for node in nodes if isinstance(node, ast.Attribute))
    return Claims(frozenset({*called, *replaced}), frozenset(fields))
