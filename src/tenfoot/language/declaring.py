"""Declares what a stack of books names: types, constants, rulings, fields and rules, with any clashes."""

import ast
from collections import ChainMap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby
from typing import Any

from tenfoot.errors import Fault, listed
from tenfoot.frozen import frozen
from tenfoot.language import expressions, mends
from tenfoot.language.annotations import annotated_type
from tenfoot.language.calls import PROVIDED
from tenfoot.language.drafts import Draft
from tenfoot.language.expiry import expiry_rules
from tenfoot.language.features import COUNTED, DraftFeature
from tenfoot.language.first_values import ranged, worded
from tenfoot.language.giving_way import with_clashes_settled
from tenfoot.language.outline import Described, Names
from tenfoot.language.refusals import AlreadyRefused, Refusal, misspelt, noting_refusals, quoted
from tenfoot.language.roles import owned, with_role
from tenfoot.language.scope import Declared, Scope
from tenfoot.language.table_files import TableFiles
from tenfoot.language.written_tables import written_table
from tenfoot.program.game import Owned
from tenfoot.program.instructions import Constant
from tenfoot.program.rulebook import Feature, Setting, creature_class
from tenfoot.program.types import BOOL, INT, NONE, Type, list_of, one_of
from tenfoot.program.values import Value
from tenfoot.remedies import SetRuling

BLOW = "blow"
"""A rule with a parameter of this name is about one blow of a routine, which a trait may be kept to."""
_FIRST_VALUES = {"int": "0", "bool": "False", "dice": "d6", "list": "[]"}
_MARKS = ("replaces", "adds", "rewrites")
_RESERVED = {*PROVIDED, "range", "scene", "replaces", "builds_on", "conflicts_with"}


@frozen
class Written:
    """A rule that has been declared, and not yet lowered."""

    draft: Draft
    node: ast.FunctionDef
    names: Names
    over: str | None = None
    """The key of the rule that it replaces, or adds to."""
    adds: bool = False
    part: str = ""
    feature: DraftFeature | None = None
    rewrites: str | None = None
    """The key of the version whose place it takes."""
    books: tuple[str, ...] = ()
    """Those, apart from its own, whose private names it may use."""


@frozen
class Additions:
    """All that one book adds to a rule. One rule runs them all, so that calls do not nest ever deeper."""

    over: str
    part: str
    keys: list[str]


class Declarations:
    def __init__(self, drafts: tuple[Draft, ...], table_files: TableFiles) -> None:
        self._table_files = dict(table_files)
        self._rests_on = _books_beneath(drafts)
        self.drafts = drafts = with_clashes_settled(drafts, self._rests_on)
        self.faults: list[Fault] = [fault for draft in drafts for fault in draft.faults]
        self.declared = Declared(refused={name for draft in drafts for name in draft.refused})
        self.declared.classes.update({name: {} for draft in drafts for name in draft.classes})
        self.of_creatures = creature_class(self.declared.classes)
        self.written: dict[str, Written] = {}
        self.additions: dict[str, Additions] = {}
        self.constants: dict[str, dict[str, Constant]] = {}
        self.features: dict[DraftFeature, Feature] = {}
        self.owned: dict[str, Owned] = {}
        for _, files in groupby(drafts, key=lambda draft: draft.name):
            self._declare_book(list(files))

    def scope(self, draft: Draft, rewritten: Sequence[str] = ()) -> Scope:
        """A book sees only the rulings of those it builds on, so another's cannot clash with its locals."""
        books = self._rests_on[draft.name]
        rulings = {name: ruling for name, ruling in self.declared.rulings.items() if ruling.book in books}
        seen = (draft.name, *rewritten)
        constants = (
            ChainMap(*(self.constants[book] for book in seen)) if rewritten else self.constants[draft.name]
        )
        return Scope(self.declared, draft.source, seen, constants, rulings, self.faults)

    def _declare_book(self, files: Sequence[Draft]) -> None:
        """Each step is taken in every chapter before the next, so chapters may use one another's names."""
        books = self._rests_on[files[0].name]
        below = (
            item for book, constants in self.constants.items() if book in books for item in constants.items()
        )
        self.constants[files[0].name] = {name: value for name, value in below if not name.startswith("_")}
        steps = (self._types_and_constants, self._settings, self._own_rules, self._roles, self._changes)
        for step in steps:
            for draft in files:
                step(draft)

    def _types_and_constants(self, draft: Draft) -> None:
        for name, value in draft.types.items():
            with self._declaring(draft, name):
                if name in self.declared.types or name in self.declared.classes:
                    raise Refusal(value, f'There is already a type called "{name}".', "Use another name.")
                is_spells = isinstance(value, ast.Call)
                self.declared.types[name] = (
                    self._spells() if is_spells else annotated_type(value, self.declared)
                )
        for name, value in draft.constants:
            with self._declaring(draft, name):
                if sum(name == other for other, _ in draft.constants) > 1:
                    raise Refusal(value, f"{name} is set twice.", "Keep one of them.")
                if name in self.constants[draft.name] and name != "YARDSTICK":
                    problem = f"{name} is already set in a book below, whose rules would not see this value."
                    raise Refusal(value, problem, "Use another name, or make it a ruling in that book.")
                found = written_table(value, draft.path, self._table_files) or self.fixed_value(
                    draft, value, None
                )
                self.constants[draft.name][name] = found
                if name == "YARDSTICK" and isinstance(found.value, str):
                    self.declared.game = replace(self.declared.game, yardstick=found.value)

    def _spells(self) -> Type:
        return one_of(*(each.spoken for d in self.drafts for each in d.features if each.kind == "spell"))

    def _settings(self, draft: Draft) -> None:
        for ruling in draft.rulings:
            with self._declaring(draft, ruling.name):
                self._declare_ruling(draft, ruling)
        for name, fields in draft.classes.items():
            for field in fields:
                with self._declaring(draft, field.name):
                    self._declare_field(self._setting(draft, field), field.node, name)
        for feature in draft.features:
            with self._declaring(draft, feature.name):
                self._declare_feature(draft, feature)

    def _own_rules(self, draft: Draft) -> None:
        for node, names in draft.rules.items():
            if not node.decorator_list:
                with self._declaring(draft, node.name):
                    self._declare_rule(Written(draft, node, names))

    def _roles(self, draft: Draft) -> None:
        for role in draft.roles:
            with noting_refusals(draft.source, self.faults):
                self.declared.game = with_role(self.declared.game, role, self.scope(draft))
        for call in draft.owned:
            with noting_refusals(draft.source, self.faults):
                kind = owned(call, self.scope(draft))
                self.owned[kind.of_class] = kind

    def _changes(self, draft: Draft) -> None:
        for node, names in draft.rules.items():
            if node.decorator_list:
                with self._declaring(draft, node.name):
                    self._declare_change(Written(draft, node, names))
        for feature in (each for each in draft.features if each in self.features):
            rules = dict(feature.rules)
            if feature.kind == "condition":
                with noting_refusals(draft.source, self.faults):
                    of_class = str(self.of_creatures)
                    keeper = self.declared.classes[of_class].get(feature.kept_by)
                    rules |= expiry_rules(feature, self.declared.game, of_class, keeper and keeper.type)
            for node, names in rules.items():
                with noting_refusals(draft.source, self.faults):
                    if node.name.startswith("_") and node not in feature.rules:
                        self._declare_rule(Written(draft, node, names))
                    else:
                        self._declare_change(Written(draft, node, names, feature=feature))

    @contextmanager
    def _declaring(self, draft: Draft, name: str) -> Iterator[None]:
        with noting_refusals(draft.source, self.faults):
            yield
            return
        self.declared.refused.add(name)

    def fixed_value(self, draft: Draft, node: ast.expr, wanted: Type | None) -> Constant:
        scope = self.scope(draft)
        found = expressions.value(scope, node)
        found = expressions.convert(scope, found, wanted, node) if wanted else found
        if not isinstance(found, Constant):
            raise Refusal(
                node, "This must be a fixed value.", "Write a number, dice, True or False, or a list of them."
            )
        return found

    def _setting(self, draft: Draft, described: Described, may_be_worded: bool = False) -> Setting:
        name, node, prose = described
        holds = annotated_type(node.annotation, self.declared)
        if holds.is_nested or holds.kind == "tuple":
            fix = "Use a field for each part. What never changes can be a constant, in capitals."
            raise Refusal(
                node, f"A field or a ruling holds one value or a plain list, and this is {holds}.", fix
            )
        if holds.kind == "record" and not holds.optional:
            raise Refusal(
                node,
                f'"{name}" has no {holds.record} to start with.',
                f"Write {name}: {holds.record} | None = None",
                mends.written(node, f"{name}: {holds.record} | None = None"),
            )
        if node.value is None or holds == NONE:
            whole = (
                f"{name}: {quoted(node.annotation)} = {_FIRST_VALUES[holds.kind]}"
                if holds.kind in _FIRST_VALUES
                else ""
            )
            fix = f"Write {whole}" if whole else f"Write it as in: {name}: int = 0"
            raise Refusal(
                node,
                f'"{name}" needs a value to start with.',
                fix,
                mends.written(node, whole) if whole else None,
            )
        start, words = worded(node.value) if may_be_worded else (node.value, ())
        start, ends = ranged(start, holds)
        default = self.fixed_value(draft, start, holds).value
        limits: dict[str, Any] = {end: self.fixed_value(draft, at, INT).value for end, at in ends.items()}
        setting = Setting(name, holds, default, prose, draft.name, draft.source.place(node), words, **limits)
        if not setting.allows(default):
            raise Refusal(
                start,
                f'"{name}" starts outside its own range, which is {setting.range}.',
                "Change one of them.",
            )
        return setting

    def _declare_ruling(self, draft: Draft, described: Described) -> None:
        self._refuse_taken_name(described.name, described.node)
        ruling = self._setting(draft, described)
        if ruling.type.has_records:
            raise Refusal(
                described.node, "A ruling cannot hold records.", 'Make it a field of "class Scene:".'
            )
        self.declared.rulings[ruling.name] = ruling

    def _declare_field(self, field: Setting, node: ast.AST, of_class: str) -> None:
        first = self.declared.classes[of_class].setdefault(field.name, field)
        # Rival house rules may each add the same flag.
        if first is not field and (
            first.book == field.book or (first.type, first.default) != (field.type, field.default)
        ):
            raise Refusal(
                node,
                f'The field "{field.name}" is already at {first.place}.',
                "Use that one, or another name.",
            )

    def _declare_feature(self, draft: Draft, feature: DraftFeature) -> None:
        node, place = feature.node, draft.source.place(feature.node)
        prose = ast.get_docstring(node) or ""
        if self.of_creatures is None:
            fix = 'Start the file with builds_on("bx"), or write "class Creature:".'
            raise Refusal(
                node,
                f"A {feature.kind} is for creatures, and these books have none.",
                fix,
                mends.ON_THE_USUAL_GAME,
            )
        if feature.kind != "spell":
            holds, absent = (INT, 0) if feature.lasts in COUNTED else (BOOL, False)
            self._implied_field(Setting(feature.name, holds, absent, prose, draft.name, place), node)
        elif first := next(
            (f for f in self.features.values() if (f.kind, f.name) == ("spell", node.name)), None
        ):
            raise Refusal(node, f'The spell "{node.name}" is already at {first.place}.', "Use another name.")
        for field in feature.fields:
            with self._declaring(draft, field.name):
                self._declare_field(self._setting(draft, field, True), field.node, self.of_creatures)
        own = tuple(field.name for field in feature.fields)
        self.features[feature] = Feature(
            feature.name, feature.kind, prose, draft.name, place, feature.words, own, None
        )

    def _implied_field(self, field: Setting, node: ast.AST) -> None:
        self._declare_field(field, node, str(self.of_creatures))

    def _refuse_taken_name(self, name: str, node: ast.AST) -> None:
        if name in _RESERVED or expressions.DICE_LITERAL.fullmatch(name):
            raise Refusal(node, f'"{name}" already means something in every rule file.', "Use another name.")
        if name in self.declared.rulings:
            problem = f'There is already a ruling called "{name}", at {self.declared.rulings[name].place}.'
            raise Refusal(node, f"{problem} Use another name.", SetRuling(name))
        if name in self.declared.topmost:
            first = self._first_version(name)
            problem = f'There is already a rule called "{name}", at {first.draft.source.place(first.node)}.'
            raise Refusal(
                node,
                problem,
                "To take it over, put @replaces on the line above. Or use another name.",
                mends.line_above(node, "@replaces") if isinstance(node, ast.FunctionDef) else None,
            )

    def _first_version(self, name: str) -> Written:
        return next(written for written in self.written.values() if written.node.name == name)

    def _declare_rule(self, written: Written) -> None:
        node = written.node
        if not (node.name.startswith("_") or f"{written.draft.name}:{node.name}" in self.written):
            self._refuse_taken_name(node.name, node)
        key = self._keep(written)
        if not node.name.startswith("_"):
            self.declared.topmost[node.name] = key

    def _keep(self, written: Written) -> str:
        node = written.node
        key = f"{written.draft.name}:{node.name}{written.part and '/'}{written.part}"
        if key in self.written:
            where = "here" if written.feature else "in this book"
            problem = f'"{node.name}" is already {where}, at line {self.written[key].node.lineno}.'
            raise Refusal(node, problem, "Keep one of them.")
        self.written[key] = written
        self.declared.rule_keys.add(key)
        return key

    def _declare_change(self, written: Written) -> None:
        draft, node, feature, topmost = written.draft, written.node, written.feature, self.declared.topmost
        marks = [quoted(mark) for mark in node.decorator_list] or ["adds"]
        if marks[1:] or marks[0] not in (known := _MARKS[:2] if feature else _MARKS):
            fix = "Write @replaces to take a rule over, or @adds to do more after it."
            problem = f"A rule takes one mark: {listed((f'@{mark}' for mark in known), 'or')}."
            raise misspelt(node.decorator_list[0], problem, marks[0], () if marks[1:] else known, fix)
        if node.name not in topmost:
            raise self._nothing_to_change(written, marks[0])
        if marks == ["rewrites"]:
            self._declare_rewrite(written)
            return
        over, adds = topmost[node.name], marks == ["adds"]
        part = f"{feature.kind} {feature.name} {node.lineno}" if feature else draft.chapter
        gathered = self.additions.get(over) if adds and over.startswith(f"{draft.name}:") else None
        part = part or ("added" if adds else "")
        key = self._keep(replace(written, over=gathered.over if gathered else over, adds=adds, part=part))
        if gathered:
            gathered.keys.append(key)
        elif adds:
            self.additions[f"{key}+"] = Additions(over, f"{part}+", [key])
        topmost[node.name] = over if gathered else f"{key}+" if adds else key
        self.declared.rule_keys.add(topmost[node.name])
        if feature and feature.kind == "trait":
            self._keep_to_blows(feature, self._first_version(node.name).node)

    def _declare_rewrite(self, written: Written) -> None:
        """It stands where the rule as written stood, under what traits and other books have laid on it."""
        draft, node, topmost = written.draft, written.node, self.declared.topmost
        beneath = self._rests_on[draft.name] - {draft.name}
        versions = [
            key for key, each in self.written.items() if each.node.name == node.name and not each.part
        ]
        old = next((key for key in reversed(versions) if self.written[key].draft.name in beneath), None)
        if old is None:
            fix = "Build on the book that has it, or write @replaces."
            raise Refusal(node, f'No book that this one builds on has a rule "{node.name}" to rewrite.', fix)
        if rival := next((each for each in self.written.values() if each.rewrites == old), None):
            problem = f'"{rival.draft.name}" has rewritten {node.name} already.'
            raise Refusal(
                node, problem, "Make both changes in one book, or write @replaces and call usual(...)."
            )
        was = self.written[old]
        new = self._keep(
            replace(written, over=was.over or old, rewrites=old, books=(was.draft.name, *was.books))
        )
        self.written |= {
            key: replace(each, over=new)
            for key, each in self.written.items()
            if each.over == old and key != new
        }
        self.additions |= {
            key: replace(each, over=new) for key, each in self.additions.items() if each.over == old
        }
        topmost[node.name] = new if topmost[node.name] == old else topmost[node.name]

    def _nothing_to_change(self, written: Written, mark: str) -> Exception:
        name, topmost = written.node.name, self.declared.topmost
        if name in self.declared.refused:
            return AlreadyRefused()
        new = (
            "Move it to the left margin if it is new." if written.feature else f"Remove @{mark} if it is new."
        )
        otherwise = (
            (new, None) if topmost else ('Start the file with builds_on("bx").', mends.ON_THE_USUAL_GAME)
        )
        to = {"replaces": "replace", "rewrites": "rewrite", "adds": "add to"}[mark]
        return misspelt(
            written.node, f'No book below has a rule "{name}" to {to}.', name, topmost, *otherwise
        )

    def _keep_to_blows(self, trait: DraftFeature, rule: ast.FunctionDef) -> None:
        declared = self.features[trait]
        if declared.blows is None and BLOW in (argument.arg for argument in rule.args.args):
            prose = f"Which blows of its routine carry {trait.spoken}, counted from 1. Left out, all do."
            none: Value = ()
            blows = Setting(f"{trait.name}_blows", list_of(INT), none, prose, declared.book, declared.place)
            self._implied_field(blows, trait.node)
            self.features[trait] = replace(declared, fields=(*declared.fields, blows.name), blows=blows.name)


def _books_beneath(drafts: Sequence[Draft]) -> dict[str, set[str]]:
    """For each book, itself and those that it builds on. One that names none rests on all before it."""
    found: dict[str, set[str]] = {}
    for draft in (each for each in drafts if not each.chapter):
        named = {name.casefold() for name in draft.builds_on}
        bases = (books for book, books in found.items() if book.casefold() in named or not named)
        found[draft.name] = {draft.name}.union(*bases)
    return found
