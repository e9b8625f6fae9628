"""Takes out of a rule the work whose result nobody reads, such as a loop over a trait that nobody has."""

from collections.abc import Collection
from functools import lru_cache, partial

from tenfoot.program.instructions import (
    Append,
    Assign,
    Block,
    Break,
    Call,
    Continue,
    For,
    Gather,
    If,
    Local,
    Rehearsal,
    Return,
    Statement,
)
from tenfoot.program.operations import can_fail
from tenfoot.program.walking import operands, own_expressions, target_of, walk, with_blocks

_QUIET = (Assign, If, For, Gather, Append, Break, Continue, Return, Call, Rehearsal)


def only_works_out(block: Block, quiet_rules: Collection[str]) -> bool:
    """Whether it changes nothing, rolls nothing, always ends and cannot fail."""
    return all(
        isinstance(statement, _QUIET)
        and (not isinstance(statement, Call) or statement.rule in quiet_rules)
        and (not isinstance(statement, Rehearsal) or statement.step == "note the dice")
        and not any(map(can_fail, operands(statement)))
        for statement in walk(block)
    )


def without_idle_work(body: Block, quiet_rules: Collection[str]) -> Block:
    while (swept := _swept(body, _reads(body), quiet_rules)) != body:
        body = swept
    return body


def _reads(block: Block) -> set[str]:
    return set().union(*map(_reads_of, block))


@lru_cache(maxsize=8192)
def _reads_of(statement: Statement) -> set[str]:
    """A loop's own reads of its item keep no other line that sets the name."""
    read = {part.name for part in own_expressions(statement) if type(part) is Local}
    if inner := getattr(statement, "body", ()) + getattr(statement, "otherwise", ()):
        is_own = isinstance(statement, For) and statement.target not in map(target_of, walk(inner))
        read |= _reads(inner) - {target_of(statement) if is_own else None}
    return read


def _swept(block: Block, read: Collection[str], quiet_rules: Collection[str]) -> Block:
    sweep = partial(_swept, read=read, quiet_rules=quiet_rules)
    inner = [with_blocks(statement, sweep) for statement in block]
    return tuple([s for s in inner if _is_heeded(s, read) or not only_works_out((s,), quiet_rules)])


def _is_heeded(statement: Statement, read: Collection[str]) -> bool:
    match statement:
        case Assign() | Call() | Gather() | Rehearsal("note the dice"):
            return statement.target in read
        case If():
            return bool(statement.body or statement.otherwise)
        case For(label, target, _, body):
            steps = (s for s in walk(body) if not isinstance(s, If))
            stays_within = all(isinstance(s, Break | Continue) and s.label == label for s in steps)
            return not stays_within or target in read
    return True
