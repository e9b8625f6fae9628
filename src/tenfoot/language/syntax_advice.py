"""What is said of a line that cannot be parsed, and how it is mended where that is plain."""

import keyword
import re
from typing import NamedTuple

from tenfoot.errors import Fault, Mend, Place


class _Advice(NamedTuple):
    sign: str
    """Looked for in Python's complaint, followed by the line itself."""
    problem: str
    fix: str
    swaps: tuple[tuple[str, str], ...] = ()


_KEYWORDS = ("if", "elif", "else", "while", "for", "def", "class", "return")
_KEYWORD = rf"(?i:{'|'.join(_KEYWORDS)})\b"
_ANY_KEYWORD = f"(?:{'|'.join(keyword.kwlist)})"
_END = r"\s*(?=(\s#[^\"']*)?$)"
_ADVICE = [
    _Advice(
        rf"^(?!.*indent).*\n\s*(?!{_KEYWORD}.*[^.\s]\s*$)[A-Z][\w',-]*( [\w',-]+)+[.!]?\s*$",
        "This looks like a title or a description, without its quotes.",
        'Put three quotes on each side: """Like this."""',
        ((r"\S.*\S", r'"""\g<0>"""'),),
    ),
    _Advice(
        r"expected ':'.*\n\s*else\s+if\b",
        'There is no "else if".',
        'Write "elif".',
        ((r"else\s+if", "elif"),),
    ),
    _Advice(
        rf"\n\s*(?=[A-Z]){_KEYWORD}",
        "The words of the rule language have no capitals.",
        "Write if, else, for, while, def and return in small letters.",
        tuple((rf"(?i)^(\s*){word}\b", rf"\1{word}") for word in _KEYWORDS),
    ),
    _Advice(
        r"\n\s*(el)?if\b.*\bthen\b",
        'There is no "then".',
        'End the test with ":", and indent what follows.',
        ((r"\s*\bthen\b:?", ":"),),
    ),
    _Advice(r"expected ':'", "This line needs a colon.", 'End it with ":".', ((_END, ":"),)),
    _Advice(
        r"Maybe you meant '=='",
        'A single "=" sets a value; it does not compare.',
        'Write "==".',
        ((r"(?<![=!<>])=(?!=)(?![^(]*\))", "=="),),
    ),
    _Advice(
        r"expected an indented block",
        "Something indented must come before this line.",
        "Indent it four spaces.",
        ((r"^(?!def |class |@)(?=\s*\S)", "    "),),
    ),
    _Advice(
        r"indent|tabs", "This line is not indented like those around it.", "Use four spaces for each level."
    ),
    _Advice(r"unterminated", "This text has no closing quote.", "End it with the quote that opens it."),
    _Advice(r"never closed", "This bracket is never closed.", "Add the closing bracket."),
    _Advice(
        r"unmatched|does not match", "This bracket closes nothing.", "Remove it, or add its opening bracket."
    ),
    _Advice(r"forgot a comma", "Something is missing between these.", "Add a comma, or a sign such as +."),
    _Advice(
        r"\n.*\b\d*d(%|\d+!)",
        "These dice need quotes.",
        'Write them as a text: roll("2d6!").',
        ((r"\b\d*d(%|\d+!+)", r'dice("\g<0>")'),),
    ),
    _Advice(
        r"\n.*\w!\s*[),]",
        'The sign "!" is only for dice in quotes.',
        "Write roll(explode(the_dice)).",
        ((r"([\w.]+)!(?=\s*[),])", r"explode(\1)"),),
    ),
    _Advice(
        r"\n.*(=>|=<|<>)",
        "This is not a comparison.",
        "Write >=, <= or !=.",
        (("=>", ">="), ("=<", "<="), ("<>", "!=")),
    ),
    _Advice(
        r"\n.*(&&|\|\||!\w)",
        "This sign is not part of the rule language.",
        'Write "and", "or" or "not".',
        ((r"\s*&&\s*", " and "), (r"\s*\|\|\s*", " or "), (r"!(?=\w)", "not ")),
    ),
    _Advice(r"\n.*\+\+\s*$", 'There is no "++".', 'Write "+= 1".', ((r"\s*\+\+\s*$", " += 1"),)),
    _Advice(
        r"\n(.*\.class\b|\s*class\s*[:=])",
        '"class" is a word of the rule language, so no field has that name.',
        "Look for the field that holds it, or add one of another name.",
    ),
    _Advice(
        r"\n.*\d\s*(\.\.|to\b)\s*\d",
        "A range is not written so in a rule.",
        "Write 5 <= total <= 8.",
        ((r"([\w.]+)\s+(?:in|is|==)\s+(\d+)\s*(?:\.\.|to\b)\s*(\d+)", r"\2 <= \1 <= \3"),),
    ),
    _Advice(
        r"\n.*[\w)]\s+x\s*\d",
        'The letter "x" does not multiply.',
        'Write "*".',
        ((r"(?<=[\w)])\s+x\s*(?=\d)", " * "),),
    ),
    _Advice(
        rf"\n[^\"#]*\b(?!{_ANY_KEYWORD}\b)\w+%? +(?!{_ANY_KEYWORD}\b)\w",
        "This line has plain words, where a rule needs names and signs.",
        "A deed is written attack(attacker, target), what someone has is target.hp, "
        "and a test is target.hp < 5. Look the name up, and copy its shape.",
        (
            (r"\b(\w+) (?:has|is) an? (\w+)(?= *(?:and|or|:))", r"\1.\2"),
            (r"\b(\w+) has (\w+)(?= *(?:and|or|:))", r"\1.\2"),
            (r"\b(\w+) has (\w+) (\w+)(?= *(?:and|or|:))", r"\1.\2_\3"),
            (r"\bhalf of ([\w.]+)", r"\1 // 2"),
            (r"\bnatural 20\b", "natural_20"),
            (rf"(?<=\d) +(?!{_ANY_KEYWORD}\b)[a-z]+\s*$", ""),
        ),
    ),
    _Advice(r"", "This line cannot be read.", 'Look for a stray or missing sign. A comment starts with "#".'),
]


def advice_on(complaint: str, place: Place) -> Fault:
    advice = next(each for each in _ADVICE if re.search(each.sign, f"{complaint}\n{place.text[:500]}"))
    line = place.text
    for pattern, replacement in advice.swaps if len(line) < 500 else ():
        line = re.sub(pattern, replacement, line, count=1)
    return Fault(
        place, advice.problem, advice.fix, Mend(place.line, 1, (line,)) if line != place.text else None
    )
