"""What the checker knows at one point of one rule, and the instructions it has written so far."""

import ast
import itertools
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from tenfoot.errors import Fault, Place
from tenfoot.language.parsing import Source
from tenfoot.program.effects import Effects
from tenfoot.program.instructions import (
    Assign,
    Constant,
    Expression,
    Local,
    Operation,
    RulingValue,
    Statement,
    TheScene,
    Wording,
)
from tenfoot.program.operations import folded
from tenfoot.program.rulebook import Rule, Setting
from tenfoot.program.types import Type, either


@dataclass
class Declared:
    """Everything that a stack of books declares, filled in as it is checked."""

    rulings: dict[str, Setting] = field(default_factory=dict)
    classes: dict[str, dict[str, Setting]] = field(default_factory=lambda: {"Scene": {}})
    types: dict[str, Type] = field(default_factory=dict)
    topmost: dict[str, str] = field(default_factory=dict)
    """The key of the rule that each public name calls."""
    rule_keys: set[str] = field(default_factory=set)
    rules: dict[str, Rule] = field(default_factory=dict)
    effects: dict[str, Effects] = field(default_factory=dict)
    refused: set[str] = field(default_factory=set)
    """Names whose declarations have a fault."""

    def rule_key(self, name: str, book: str) -> str | None:
        key = f"{book}:{name}" if name.startswith("_") else self.topmost.get(name)
        return key if key in self.rule_keys else None


class Unusable(NamedTuple):
    """Why a local cannot be read here. No problem means that its own line was already refused."""

    problem: str = ""
    fix: str = ""


Variables = dict[str, Type | Unusable]
"""Locals by name, and fields that a test has narrowed by their path, such as "target.holder"."""
Facts = dict[str, Type]
"""What a test has shown: that something is not None, or which texts it can be."""


def merged(paths: Iterable[Variables]) -> Variables:
    """What holds after any one of several ways through a rule."""
    first, *others = paths
    variables = dict(first)
    for other in others:
        for name in variables.keys() | other.keys():
            mine, theirs = variables.get(name), other.get(name)
            if "." in name and not (mine and theirs):
                variables.pop(name, None)
            elif mine is not theirs:
                variables[name] = _either_way(name, mine, theirs)
    return variables


def _either_way(name: str, first: Type | Unusable | None, second: Type | Unusable | None) -> Type | Unusable:
    if isinstance(first, Unusable):
        return first
    if isinstance(second, Unusable):
        return second
    if first is None or second is None:
        return Unusable(
            f'"{name}" is not set on every path that leads here.',
            "Give it a value before the if or the loop that sets it.",
        )
    return either(first, second) or Unusable(
        f'"{name}" is {first} on one path that leads here, and {second} on another.', "Use two names."
    )


@dataclass
class Scope:
    declared: Declared
    source: Source
    book: str
    constants: Mapping[str, Constant]
    rulings: Mapping[str, Setting]
    faults: list[Fault]
    replaced: Rule | None = None
    passed_on: Mapping[str, Local] = field(default_factory=dict)
    """The parameters that a replacement does not name, which go on to `usual` as they came."""
    assignments: Mapping[str, list[ast.expr | None]] = field(default_factory=dict)
    """What each local is ever set to. As in Python, a name set anywhere in a rule is local throughout."""
    variables: Variables = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)
    """The private locals of the comprehensions and lambdas that are open."""
    rolling: Wording | None = None
    """Inside roll(...), its label."""
    block: list[Statement] = field(default_factory=list)
    _made: Iterator[int] = field(default_factory=itertools.count)

    def place(self, node: ast.AST) -> Place:
        return self.source.place(node)

    def emit(self, *statements: Statement) -> None:
        self.block += statements

    def fresh(self, hint: str) -> str:
        return f"%{hint}{next(self._made)}"

    def operate(self, name: str, result: Type, node: ast.AST, *operands: Expression) -> Expression:
        return folded(Operation(name, operands, result, self.place(node)))

    def keep(self, value: Expression) -> Expression:
        """The value as it is now, safe from whatever runs next."""
        if isinstance(value, Constant | Local | RulingValue | TheScene):
            return value
        kept = Local(self.fresh("kept"), value.type)
        self.emit(Assign(kept.name, value))
        return kept

    @contextmanager
    def capture(self) -> Iterator[list[Statement]]:
        """Collect what is emitted meanwhile, as a block of its own."""
        outer, self.block = self.block, []
        try:
            yield self.block
        finally:
            self.block = outer

    @contextmanager
    def in_roll(self, label: Wording | None) -> Iterator[None]:
        outer, self.rolling = self.rolling, label
        try:
            yield
        finally:
            self.rolling = outer

    @contextmanager
    def naming(self, aliases: Mapping[str, str], local: Local) -> Iterator[None]:
        outer, self.aliases = self.aliases, {**self.aliases, **aliases}
        self.variables[local.name] = local.type
        try:
            yield
        finally:
            self.aliases = outer
            self.forget(local.name)
            del self.variables[local.name]

    @contextmanager
    def assuming(self, facts: Facts) -> Iterator[None]:
        """Take facts as true meanwhile. Those that a call may have undone are struck from `facts`."""
        before = {path: self.variables.get(path) for path in facts}
        self.variables.update(facts)
        try:
            yield
        finally:
            for path, known in before.items():
                if path not in self.variables:
                    del facts[path]
                elif known is None:
                    del self.variables[path]
                else:
                    self.variables[path] = known

    def forget(self, local: str) -> None:
        """Drop what was known of the fields of a local."""
        self.variables = {path: v for path, v in self.variables.items() if not path.startswith(f"{local}.")}

    def forget_fields(self, names: set[str]) -> None:
        """Drop what was known of these fields in every record: any name may refer to the changed one."""
        if names:
            self.variables = {p: v for p, v in self.variables.items() if names.isdisjoint(p.split(".")[1:])}
