"""Saying what is wrong with text that is not dice notation, in a referee's words and with a fix."""

import re

from tenfoot.dice.modifiers import Condition
from tenfoot.errors import Fault, FaultsError, Place, suggest

DEEPEST_NESTING = 100

_FUNCTIONS = ("floor", "ceil", "round", "abs", "min", "max", "matching", "run")
_WORDS = (*_FUNCTIONS, "keep", "drop", "highest", "lowest", "daro", "and", "or", "not")
_CLOSERS = {"(": ")", "{": "}"}
_BRACKETS = re.compile(r"\[[^\[\]]*\]|#.*|[(){}\[\]]|(?<=[0-9]),(?=[0-9]{3}(?![0-9]))")

# What other tools and rulebooks write, tried in order where reading stopped.
_HABITS = (
    (r"adv(antage)?\b", "For advantage, roll two dice and keep the higher: 2d20kh1."),
    (r"dis(adv(antage)?)?\b", "For disadvantage, roll two dice and keep the lower: 2d20kl1."),
    (r"(e|explode|exploding)(?![a-z])", 'To explode dice, put "!" after them: 3d6!'),
    (r"reroll", "Write ro1 to reroll ones once, or rr1 to reroll them until they are gone."),
    (r"c?f(?![a-z])", 'To take failures from successes, use "df": 5d10cs>=8df1.'),
    (r"(mi|ma)[0-9]", 'To clamp each die, use "min" or "max": 4d6min2.'),
    (r"[hb](?![a-z])", 'To keep the highest dice, use "kh": 4d6kh3.'),
    (r"l(?![a-z])", "Write dl1 to drop the lowest die, or kl1 to keep it."),
    (r"w[0-9]", 'Dice are written with a "d": 3d6.'),
    (r"(vs|dc)(?![a-z])", "To test a total, write >= before the number that it must reach."),
    (r"&", 'Write "and" between two tests.'),
    (r"\|", 'Write "or" between two tests.'),
    (r"%", '"%" only follows a "d". For a chance in a hundred, write d% <= 30.'),
    (
        r",",
        "To compare rolls, give each on its own. "
        "To add them, use +, and to choose among them, braces: {1d8,1d6}kh1.",
    ),
    (r"[\"'‘’“”`]", "Leave out the quotation marks."),
    (r"(?<==)[<>]", "Put the = second: >= or <=."),
)
_UNFINISHED = (
    (r"(?<![a-z])d$", "This die has no number of sides.", "Give it one: d6, d20, d% or dF."),
    (r"(cs|df)$", "This does not say which faces count.", "Add a comparison: 5d10cs>=8, or 5d10cs>=8df1."),
    (r"(ro|rr)$", "This does not say which faces to reroll.", "Add a face or a comparison: ro1 or ro<=2."),
    (r"[0-9f%)}](min|max)$", "This does not say what to hold each die to.", "Add a number: 4d6min2."),
    (rf"({'|'.join(_FUNCTIONS)})$", "A function needs brackets.", "Write it like floor(3d6/2)."),
)


def mistake(text: str, position: int, problem: str, fix: str) -> FaultsError:
    return FaultsError(Fault(Place("", 1, position + 1, text), problem, fix))


def check_brackets(text: str, plain_text: str) -> str:
    """Refuse brackets that do not pair up. Outside all of them, 1,000 is one number, so mask its comma."""
    opened: list[int] = []
    masked = list(plain_text)
    for found in _BRACKETS.finditer(plain_text):
        sign, at = found.group(), found.start()
        if sign in _CLOSERS:
            opened.append(at)
            if len(opened) > DEEPEST_NESTING:
                raise too_deep(text, at)
        elif sign == "[":
            raise mistake(text, at, "This label is never closed.", 'End it with "]": 2d6[fire].')
        elif sign in (")", "}", "]"):
            if not opened:
                raise mistake(text, at, f'This "{sign}" closes nothing.', "Remove it, or open it earlier.")
            if (wanted := _CLOSERS[plain_text[opened.pop()]]) != sign:
                raise mistake(text, at, f'This "{sign}" is the wrong kind of bracket.', f'Write "{wanted}".')
        elif sign == "," and not opened:
            masked[at] = "_"
    if opened:
        sign = plain_text[opened[-1]]
        raise mistake(text, opened[-1], f'This "{sign}" is never closed.', f'Add a "{_CLOSERS[sign]}".')
    return "".join(masked)


def too_deep(text: str, position: int) -> FaultsError:
    problem = f"This is nested more than {DEEPEST_NESTING} deep, which is the limit."
    return mistake(text, position, problem, "Use fewer brackets and operations inside one another.")


def ambiguous(text: str, position: int, sign: str) -> FaultsError:
    """Refuse a bare `r`, or a `!=` that touches dice, with both readings offered."""
    found = re.match(r"[<>=≤≥]{0,2}[0-9]{1,9}", text[position + len(sign) :].lstrip())
    target = found.group() if found else "1"
    if sign == "r":
        fix = f"Write ro{target} to reroll once, or rr{target} to reroll until the die is clear."
        return mistake(text, position, 'Dice tools disagree about what "r" means.', fix)
    fix = f'Write {sign[:-1]}{target} to explode on {target}, or put spaces round "!=" to test the total.'
    return mistake(text, position, f'"{sign}" could mean "explode on" or "is not".', fix)


def never_met(text: str, position: int, trigger: Condition) -> FaultsError:
    """Refuse `d6!>6`, which does nothing here and explodes on a 6 in Roll20."""
    sign, face = trigger.comparison, trigger.target
    problem = (
        f'No face is {"over" if sign == ">" else "under"} {face}. To Roll20, "{sign}" includes the {face}.'
    )
    fix = f'Write {trigger.inclusive} to include it. To test the total, put " {sign} {face}" after the dice.'
    return mistake(text, position, problem, fix)


def not_understood(text: str, plain_text: str, position: int, wants_value: bool) -> FaultsError:
    """Explain why reading stopped at a position, where a number or dice were or were not due."""
    start = position
    if plain_text[position : position + 1].isalpha():
        start = len(plain_text[:position].rstrip("abcdefghijklmnopqrstuvwxyz"))
    before, rest = plain_text[:start].rstrip(), plain_text[start:]
    found = re.match(r"[^\W\d_]+|\d+|.", text[start:], re.S)
    word = "".join(c if c.isprintable() else "?" for c in found.group()[:40]) if found else ""

    if not before and rest[:1] in ("", "#"):
        return mistake(text, start, "There are no dice here.", "Write something like 3d6 or d20+2.")
    for pattern, fix in _HABITS:
        if re.compile(pattern).match(plain_text, start):
            return mistake(text, start, f'"{word}" has no meaning here.', fix)
    if not wants_value and re.match(
        r"(k[hl]?|d[hl]|keep|drop|!|r[or]|cs|df|min|max|[dt]aro)(?![a-z(])", rest
    ):
        fix = "Put it straight after the dice, as in 4d6kh3+1, or after a group: {1d8+1,1d6}kh1."
        return mistake(text, start, "This modifier has no dice to work on.", fix)
    if word.isalpha() and len(word) > 1 and word.lower() not in _WORDS:
        label = f"To keep words with a roll, put them in square brackets: 2d6[{word}]."
        fix = suggest(word, _WORDS, "Write dice like 3d6 or d20+2." if wants_value or not before else label)
        return mistake(text, start, f'"{word}" is not dice notation.', fix)
    for pattern, problem, fix in _UNFINISHED:
        if re.search(pattern, plain_text[:position].rstrip()):
            return mistake(text, position, problem, fix)
    if wants_value and re.match(r"d[0-9%f({]", rest):
        return mistake(text, start, "This must be a fixed number, not a roll.", "Write a number, such as 5.")
    if wants_value and before:
        return mistake(text, start, "Something is missing here.", "Add a number or dice, as in 2d6 + 1.")
    if re.match(r"[0-9d({]", rest):
        return mistake(text, start, "A sign is missing before this.", "Join the two parts with + - * or /.")
    return mistake(text, start, f'"{word}" has no meaning here.', "Remove it. Dice look like 3d6 or d20+2.")
