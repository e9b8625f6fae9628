"""Writes random rule files that use the whole language, for testing the engines against one another."""

HEAD = """
limit: int = 2
strict: bool = False
TABLE = [3, -1, 4, 1]

class Creature:
    hp: int = 3
    armour: int = 1
    brave: bool = False
    weapon: Dice = d2
    mood: Literal["calm", "angry"] = "calm"
    foe: Creature | None = None
    marks: list[int] = []
    luck: int | None = None

class Scene:
    count: int = 0
    fallen: list[Creature] = []
"""
RESULTS = ("number", "test", "creature", "side", "numbers", "text")
OWN_NAMES = {"number": "n", "test": "t", "creature": "c", "side": "s", "numbers": "ns", "text": "w"}
ANNOTATIONS = {"number": "int", "creature": "Creature", "side": "list[Creature]", "test": "bool"}


def rule_file(random):
    """Its last rule is main(c0: Creature, s1: list[Creature], n2: int)."""
    writer = _Writer(random)
    rules = [
        writer.rule(f"rule{n}", random.choices(list(ANNOTATIONS), k=random.randint(0, 2)), RESULTS)
        for n in range(random.randint(0, 3))
    ]
    return "\n".join(
        [
            HEAD,
            *rules,
            writer.rule("main", ["side", "number"], ("number", "number", "test", "text", "creature")),
        ]
    )


class _Writer:
    def __init__(self, random):
        self.random = random
        self.rules = []

    def rule(self, name, parameters, results):
        self.names, self.made, self.loops = [], 0, 0
        self.result = self.random.choice(results)
        parameters = ["creature", *parameters]
        signature = ", ".join(f"{self.fresh(kind)}: {ANNOTATIONS[kind]}" for kind in parameters)
        body = [line for _ in range(self.random.randint(1, 4)) for line in self.statement(2)]
        body.append(f"return {self.value(self.result, 3)}")
        self.rules.append((name, parameters, self.result))
        return "\n    ".join([f"def {name}({signature}):", *body]) + "\n"

    def fresh(self, kind):
        self.names.append((f"{OWN_NAMES[kind]}{self.made}", kind))
        self.made += 1
        return self.names[-1][0]

    def block(self, depth):
        outer = list(self.names)
        lines = [
            f"    {line}" for _ in range(self.random.randint(1, 2)) for line in self.statement(depth - 1)
        ]
        self.names = outer
        return lines

    def statement(self, depth):
        random = self.random
        form = random.choice(
            ["new", "new", "set", "act", "act", "act", "jump", *["if", "for", "while"] * (depth > 0)]
        )
        if form == "new":
            kind = random.choice(RESULTS)
            value = self.value(kind, 3)
            return [f"{self.fresh(kind)} = {value}"]
        if form == "set":
            name, kind = random.choice(self.names)
            sign = random.choice(["=", "+=", "-=", "*="]) if kind == "number" else "="
            return [f"{name} {sign} {self.value(kind, 2)}"]
        if form == "act":
            return [self.filled(random.choice(ACTIONS), 2)]
        if form == "jump":
            jump = random.choice(
                [f"return {self.value(self.result, 2)}", *["break", "continue"] * self.loops]
            )
            return [f"if {self.value('test', 2)}:", f"    {jump}"]
        if form == "if":
            return [f"if {self.value('test', 2)}:", *self.block(depth), "else:", *self.block(depth)]
        return self.loop(form, depth)

    def loop(self, form, depth):
        outer = list(self.names)
        if form == "while":
            head = self.filled(
                self.random.choice(["while roll(d2) == 1:", "while <test> and roll(d3) == 1:"]), 2
            )
        else:
            kind, items = self.random.choice(
                [
                    ("creature", "<side>"),
                    ("number", "<numbers>"),
                    ("number", "range(<number> % 3)"),
                    ("number", "range(2, <number> % 3 - 2, -2)"),
                ]
            )
            items = self.filled(items, 2)
            head = f"for {self.fresh(kind)} in {items}:"
        self.loops += 1
        body = self.block(depth)
        self.loops -= 1
        self.names = outer
        return [head, *body]

    def value(self, kind, depth):
        named = [name for name, holds in self.names if holds == kind]
        if depth <= 0 or self.random.random() < 0.15:
            return self.filled(self.random.choice(named * 2 + LEAVES[kind]), 0)
        calls = [
            f"{name}({', '.join(f'<{p}>' for p in takes)})"
            for name, takes, gives in self.rules
            if gives == kind
        ]
        return self.filled(
            self.random.choice(FORMS[kind] + calls * 4 + [f"(<{kind}> if <test> else <{kind}>)"]), depth
        )

    def filled(self, form, depth):
        """<kind> is a value. <c:kind> and <n:kind> are values that may use the creature x or the number y."""
        text = ""
        while (
            start := next(
                (at for at in range(len(form) - 1) if form[at] == "<" and form[at + 1].isalpha()), -1
            )
        ) >= 0:
            slot, rest = form[start + 1 :].split(">", 1)
            bound, _, kind = slot.rpartition(":")
            outer = list(self.names)
            self.names += [("x", "creature")] * 3 if bound == "c" else [("y", "number")] * 3 if bound else []
            text += form[:start] + self.value(kind, depth - 1)
            self.names, form = outer, rest
        return text + form


LEAVES = {
    "number": ["0", "1", "2", "-3", "7", "limit", "scene.count", "<creature>.hp", "<creature>.armour"],
    "test": ["True", "strict", "<creature>.brave"],
    "creature": [],
    "side": ["[<creature>]", "[<creature>, <creature>]"],
    "numbers": ["TABLE", "[1, <number>]"],
    "text": ['"calm"', '"angry"', "<creature>.mood"],
    "dice": ["d2", "d3", "2d2", "<creature>.weapon"],
}
FORMS = {
    "number": [
        *(f"(<number> {sign} <number>)" for sign in ("+", "-", "*")),
        *(f"(<number> {sign} <number>)" for sign in ("// -2 +", "% -3 +", "// 3 -")),
        "(<number> // (<number> * 2 + 1))",
        "(<number> % (<number> + 4))",
        "(<number> * 30000)",
        "(-<number>)",
        "(<test> + <number>)",
        "abs(<number>)",
        "max(<number>, <number>, <number>)",
        "min(<number>, <number>)",
        "min(<numbers> + [5])",
        "max((<c:number> for x in <side>), default=0)",
        "len(<side>)",
        "sum(<c:number> for x in <side> if <c:test>)",
        "sum(<numbers>)",
        "(<numbers> + TABLE)[<number> % 8 - 4]",
        "<dice>.sides",
        "(<dice>.count + <dice>.bonus)",
        "(c0.luck if c0.luck is not None else <number>)",
        "(c0.foe.hp if c0.foe else 0)",
        "pick(<numbers> + [0])",
        *["roll(<dice>)"] * 5,
        "roll([<dice>, <dice>])",
        "roll([x.weapon for x in <side>])",
    ],
    "test": [
        *(f"(<number> {sign} <number>)" for sign in ("==", "!=", "< ", "<=", ">", ">=")),
        "(<number> <= <number> <  <number>)",
        "(<test> and <test>)",
        "(<test> or <test> or <test>)",
        "(not <number>)",
        "(not <side>)",
        "(not c0.luck)",
        "(<creature> is <creature>)",
        "(<creature>.foe is None)",
        "(<creature> in <side>)",
        "(<number> not in <numbers>)",
        "(<numbers> == <numbers>)",
        "(<dice> == <dice>)",
        "(<text> == c0.mood)",
        "any(<c:test> for x in <side>)",
        "all([<n:test> for y in <numbers>])",
        'ask(<creature>, "Well?", default=<test>)',
    ],
    "creature": [
        "pick(<side> + [c0])",
        "<side>[0]",
        "([c0] + <side>)[-1]",
        "min(<side> + [c0], key=lambda x: <c:number>)",
        "max(<creature>, <creature>, key=lambda x: x.hp)",
        "(c0.foe if c0.foe is not None else c0)",
        'choose(c0, "Whom?", <side> + [c0], default=c0)',
    ],
    "side": [
        "[x for x in <side> if <c:test>]",
        "[<c:creature> for x in <side>[:2] for _ in <c:numbers>[:2]]",
        "(<side> + <side>)[:4]",
        "<side>[<number>:]",
        "scene.fallen",
        "sorted(<side>, key=lambda x: <c:number>, reverse=<test>)",
    ],
    "numbers": [
        "[<c:number> for x in <side>]",
        "[<n:number> for y in range(<number> % 4)]",
        "[y * y for y in range(20) if y != <number> or y == 3][15:]",
        "(<numbers> + [<number>])[-5:]",
        "<numbers>[<number>:<number>]",
        "<creature>.marks",
        "sorted(<numbers>)",
    ],
    "text": [],
    "dice": ["(<dice> + <number> % 5)", "(<dice> - 1)", "dice(<number> % 3, 2)"],
}
ACTIONS = [
    "<creature>.hp = <number>",
    "c0.hp -= <number>",
    "c0.hp //= 2",
    "<creature>.brave = <test>",
    "<creature>.foe = <creature>",
    "<creature>.marks = <numbers>",
    "<creature>.mood = <text>",
    "<creature>.weapon = <dice>",
    "c0.luck = <number> if <test> else None",
    "scene.count += 1",
    "scene.fallen = <side>",
    'tally("blows", <number>)',
    'tally("hits" if <test> else "misses")',
    'say(f"{c0} has {c0.hp}.")',
]
