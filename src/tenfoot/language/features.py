"""Reads the blocks that declare a trait, a spell or a condition."""

import ast
from dataclasses import dataclass, field
from typing import Literal

from tenfoot.errors import Fault, listed
from tenfoot.language.outline import Described, Names, names_in, read_field, with_docstrings
from tenfoot.language.parsing import Source
from tenfoot.language.refusals import Refusal, noting_refusals

COUNTED = ("rounds", "turns")
DURATIONS = (*COUNTED, "this round", "this fight", "for good")


@dataclass(eq=False)
class DraftFeature:
    name: str
    kind: Literal["trait", "spell", "condition"]
    node: ast.ClassDef
    words: tuple[str, ...] = ()
    lasts: str = ""
    kept_by: str = ""
    fields: list[Described] = field(default_factory=list)
    rules: dict[ast.FunctionDef, Names] = field(default_factory=dict)
    ends: ast.FunctionDef | None = None

    @property
    def spoken(self) -> str:
        return self.name.replace("_", " ")


def read_feature(node: ast.ClassDef, source: Source, faults: list[Fault], refused: set[str]) -> DraftFeature:
    feature = _as_marked(node)
    for inner, prose in with_docstrings(node.body):
        with noting_refusals(source, faults):
            if not isinstance(inner, ast.FunctionDef):
                feature.fields.append(read_field(inner, prose, refused))
            elif "self" not in (argument.arg for argument in inner.args.args):
                whose = "the spell" if feature.kind == "spell" else f"whoever has {feature.spoken}"
                fix = f'Call one of its parameters "self": the one that stands for {whose}.'
                raise Refusal(inner, f"This does not say when {inner.name} is changed.", fix)
            elif inner.name == "ends" and feature.kind == "condition":
                feature.ends = inner
            else:
                feature.rules[inner] = names_in(inner)
    return feature


def _as_marked(node: ast.ClassDef) -> DraftFeature:
    mark = node.decorator_list[0]
    call = mark if isinstance(mark, ast.Call) else ast.Call(mark, [], [])
    words = [word.value for word in call.args if isinstance(word, ast.Constant) and type(word.value) is str]
    is_plain = len(node.decorator_list) == 1 and not node.bases and not node.keywords
    match call.func if is_plain else None:
        case ast.Name("trait") if len(words) == len(call.args) and not call.keywords:
            return DraftFeature(node.name, "trait", node, tuple(words))
        case ast.Name("trait"):
            fix = 'Write @trait("paralysis", "paralyses").'
            raise Refusal(mark, "A trait takes the words that stat blocks have for it, in quotes.", fix)
        case ast.Name("spell") if not call.args and not call.keywords:
            return DraftFeature(node.name, "spell", node)
        case ast.Name("condition"):
            return _condition(node, call)
    fix = f'Write "class {node.name}:", alone or under one of @trait(...), @spell and @condition(...).'
    raise Refusal(node, "A class is only a name and its fields.", fix)


def _condition(node: ast.ClassDef, mark: ast.Call) -> DraftFeature:
    condition = DraftFeature(node.name, "condition", node, lasts="this fight")
    for given in (*mark.args, *mark.keywords):
        match given:
            case ast.keyword("lasts", ast.Constant(str(lasts))) if lasts in DURATIONS:
                condition.lasts = lasts
            case ast.keyword("kept_by", ast.Attribute(ast.Name(), keeper)):
                condition.kept_by = keeper
            case _:
                durations = listed((f'"{each}"' for each in DURATIONS), "or")
                fix = f"Write lasts= with {durations}, and perhaps kept_by=Creature.a_field."
                raise Refusal(given, "This does not say when the condition ends.", fix)
    return condition
