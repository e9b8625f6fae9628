"""What the checker knows at one point of one rule, and the instructions it has written so far."""

import ast
import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from tenfoot.errors import Fault, Place
from tenfoot.language.parsing import Source
from tenfoot.program.effects import Effects
from tenfoot.program.game import Game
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
from tenfoot.program.types import DICE, INT, Type, either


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
    game: Game = field(default_factory=Game)
    refused: set[str] = field(default_factory=set)
    """Names whose declarations have a fault."""

    def rule_key(self, name: str, books: Sequence[str]) -> str | None:
        """`books` are those whose private names can be seen."""
        keys = [f"{book}:{name}" for book in books] if name.startswith("_") else [self.topmost.get(name)]
        return next((key for key in keys if key in self.rule_keys), None)


class Unusable(NamedTuple):
    """Why a local cannot be read here. No problem means that its own line was already refused."""

    problem: str = ""
    fix: str = ""


DICE_OR_A_NUMBER = Unusable("dice on one path, and a number on another")
"""It is read as dice, through a second local that holds each of its values as dice."""


class StartAgain(Exception):
    """What has just been learnt changes how the rule's earlier lines must be lowered."""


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
    if first != second and {first, second} <= {INT, DICE, DICE_OR_A_NUMBER}:
        return DICE_OR_A_NUMBER
    for each in (first, second):
        if isinstance(each, Unusable) and each is not DICE_OR_A_NUMBER:
            return each
    if first is None or second is None:
        return Unusable(
            f'"{name}" is not set on every path that leads here.',
            "Give it a value before the if or the loop that sets it.",
        )
    both = either(first, second) if isinstance(first, Type) and isinstance(second, Type) else None
    one, other = (DICE if each is DICE_OR_A_NUMBER else each for each in (first, second))
    problem = f'"{name}" is {one} on one path that leads here, and {other} on another.'
    return both or Unusable(problem, "Use two names.")


@dataclass
class Scope:
    declared: Declared
    source: Source
    books: tuple[str, ...]
    """Its own, and any whose rule it rewrites: those whose private names it may use."""
    constants: Mapping[str, Constant]
    rulings: Mapping[str, Setting]
    faults: list[Fault]
    cautions: list[Fault] = field(default_factory=list)
    is_followed: bool = False
    """Whether a run keeps track of its lines, to say which of them led to a failure in another book."""
    is_an_addition: bool = False
    replaced: Rule | None = None
    passed_on: Mapping[str, Local] = field(default_factory=dict)
    """The parameters that a replacement does not name, which go on to `usual` as they came."""
    assignments: Mapping[str, list[ast.expr | None]] = field(default_factory=dict)
    """What each local is ever set to. As in Python, a name set anywhere in a rule is local throughout."""
    rule: ast.FunctionDef | None = None
    variables: Variables = field(default_factory=dict)
    aliases: Mapping[str, str] = field(default_factory=dict)
    """The private locals of the comprehensions and lambdas that are open."""
    rolling: Wording | None = None
    """Inside roll(...), its label."""
    wanted_as_dice: set[ast.AST] = field(default_factory=set)
    """The parts of that roll where sums and products stay dice."""
    mixed: dict[str, str] = field(default_factory=dict)
    """For each local that is read where it may be dice or a number, the one that holds it as dice."""
    reach: dict[str, range] = field(default_factory=dict)
    """What a local can be, if it is only ever one roll of known dice."""
    block: list[Statement] = field(default_factory=list)
    _made: Iterator[int] = field(default_factory=itertools.count)

    def place(self, node: ast.AST) -> Place:
        return self.source.place(node)

    def rule_key(self, name: str) -> str | None:
        return self.declared.rule_key(name, self.books)

    def emit(self, *statements: Statement) -> None:
        self.block += statements

    def fresh(self, hint: str) -> str:
        return f"%{hint}{next(self._made)}"

    def as_dice(self, local: str) -> str:
        if local not in self.mixed:
            self.mixed[local] = self.fresh("dice")
            raise StartAgain
        return self.mixed[local]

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
        outer = self.rolling, self.wanted_as_dice
        self.rolling, self.wanted_as_dice = label, set()
        try:
            yield
        finally:
            self.rolling, self.wanted_as_dice = outer

    def want_as_dice(self, node: ast.expr) -> None:
        """In roll(best_of(d6 + d8)), it is for the rule to roll them, as often as it likes."""
        if self.rolling is not None:
            self.wanted_as_dice.update(ast.walk(node))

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
