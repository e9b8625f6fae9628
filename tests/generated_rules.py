"""Writes random rule files that use the whole language, for testing the engines against one another."""

HEAD = """
limit: int = 2
strict: bool = False
TABLE = [3, -1, 4, 1]
GRID = [[1, 2], [], [3, 3, 0]]
PRICES = {"calm": 2, "angry": -1, "other": 5}
SHAPES = {1: {"calm": d2, "angry": d3}, 2: {"calm": 2d2, "angry": d2}}
FATE = table(\"""
| d3  | luck | harm |
| 1-2 | 4    | 0    |
| 3   | -2   | 1    |
\""")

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
RESULTS = ("number", "test", "creature", "side", "numbers", "text", "pair", "grid")
OWN_NAMES = {
    "number": "n",
    "test": "t",
    "creature": "c",
    "side": "s",
    "numbers": "ns",
    "text": "w",
    "pair": "p",
    "grid": "g",
}
ANNOTATIONS = {
    "number": "int",
    "creature": "Creature",
    "side": "list[Creature]",
    "test": "bool",
    "pair": "tuple[int, bool]",
}


def books(random):
    """A game whose last rule is main(c0: Creature, s1: list[Creature], n2: int), and a house rule for it."""
    writer = _Writer(random)
    rules = [
        writer.rule(f"rule{n}", random.choices(list(ANNOTATIONS), k=random.randint(0, 2)), RESULTS)
        for n in range(random.randint(0, 3))
    ]
    rules.append(writer.rule("main", ["side", "number"], ("number", "number", "test", "text", "creature")))
    changed = [random.sample(range(len(rules)), random.randint(0, min(2, len(rules)))) for _ in range(2)]
    house = [line for number in changed[0] for line in writer.change(number, "c0")]
    trait = [f"    {line}" for number in changed[1] for line in writer.change(number, "self")]
    return "\n".join([HEAD, *rules]), "\n".join([*house, '@trait("keen")', "class keen:", "    pass", *trait])


class _Writer:
    def __init__(self, random):
        self.random = random
        self.rules = []

    def rule(self, name, parameters, results):
        self.result = self.random.choice(results)
        parameters = ["creature", *parameters]
        names, body = self.body(parameters, most_statements=4)
        signature = ", ".join(
            f"{own}: {ANNOTATIONS[kind]}" for own, kind in zip(names, parameters, strict=True)
        )
        self.rules.append((name, parameters, self.result))
        return "\n    ".join([f"def {name}({signature}):", *body]) + "\n"

    def change(self, number, first_name):
        """It may name only its first parameters, and calls only the rules that the one it changes could."""
        every, (name, parameters, self.result) = self.rules, self.rules[number]
        parameters = parameters[: self.random.randint(1, len(parameters))]
        adds = self.result in ("number", "test", "side", "numbers") and self.random.random() < 0.4
        self.rules = every[:number] + ([] if adds else [("usual", parameters, self.result)] * 3)
        names, body = self.body(parameters, most_statements=2)
        self.rules = every
        mark = ["@replaces"] if not adds else ["@adds"] if first_name == "c0" else []
        head = f"def {name}({', '.join([first_name, *names[1:]])}):"
        return [*mark, head, *(f"    {line}" for line in (f"c0 = {first_name}", *body))]

    def body(self, parameters, most_statements):
        self.names, self.made, self.loops = [], 0, 0
        names = [self.fresh(kind) for kind in parameters]
        lines = [line for _ in range(self.random.randint(1, most_statements)) for line in self.statement(2)]
        return names, [*lines, f"return {self.value(self.result, 3)}"]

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
            [
                "new",
                "new",
                "apart",
                "mixed",
                "set",
                "act",
                "act",
                "act",
                "jump",
                *["if", "for", "while"] * (depth > 0),
            ]
        )
        if form == "new":
            kind = random.choice(RESULTS)
            value = self.value(kind, 3)
            return [f"{self.fresh(kind)} = {value}"]
        if form == "mixed":
            dice = random.choice(["<sum>", "<sum>", '<sum> - dice("2d3kl1") * 2'])
            first, second = (self.filled(each, 3) for each in random.sample([dice, "<number> % 9"], 2))
            test, name = self.value("test", 1), f"m{self.made}"
            return [
                f"{name} = {first}",
                f"if {test}:",
                f"    {name} = {second}",
                f"{self.fresh('number')} = roll({name})",
            ]
        if form == "apart":
            kinds, whole = random.choice(TAKEN_APART)
            value = self.filled(whole, 3)
            return [f"{', '.join(map(self.fresh, kinds))} = {value}"]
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
                    ("numbers", "<grid>"),
                    ("number test", "[<pair>, <pair>]"),
                    ("number", "<numbers>"),
                    ("number", "range(<number> % 3)"),
                    ("number", "range(2, <number> % 3 - 2, -2)"),
                ]
            )
            items = self.filled(items, 2)
            head = f"for {', '.join(map(self.fresh, kind.split()))} in {items}:"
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
    "pair": ["(<number>, <test>)"],
    "grid": ["GRID", "[<numbers>, TABLE]"],
    "dice": ["d2", "d3", "2d2", "<creature>.weapon"],
    "sum": ["<dice>", "(d2 + d3)"],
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
        "roll(explode(<sum>))",
        "max(<sum>)",
        "min(<sum>)",
        *(f'roll("{notation}")' for notation in ("3d2kh2", "2d3kl1", "1d3*2-1d2", "1d2ro1")),
        "roll(highest(<dice>, <number> % 3))",
        "roll(lowest([<dice>, d3]))",
        "roll(highest(explode(2d2), 2))",
        "roll(FATE).luck",
        "FATE[<number>].harm",
        "PRICES[<text>]",
        'PRICES.get(<text> if <test> else "lost", <number>)',
        "sum(price for name, price in PRICES.items() if name != c0.mood)",
        "<pair>[0]",
        "len(<grid>[<number> % 2])",
        "sum(len(row) for row in <grid>)",
        "sum(pick(TABLE * 2, 2))",
        "max([roll(d3) + <number> % 2 for _ in range(2)])",
        "briefly(<number>)",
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
        "(<text> == c0.mood)",
        "<pair>[-1]",
        "(<pair> == <pair>)",
        "(<numbers> in <grid>)",
        "(<number> in SHAPES)",
        "(<pair> in [<pair>, (1, True)])",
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
        "pick(<side> + [c0], <number> % 2 + 1)",
        'muster("creature" if <test> else "creature (hp=5, keen)", <number> % 3 - 1)',
        "muster(<creature>)",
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
        "faces(dice(<number> % 3, 3))",
        "faces([x.weapon for x in <side>[:2]])",
        "faces(explode(c0.weapon))",
        "pick(<numbers> + TABLE, <number> % 3)",
        "(<numbers>[:2] * (<number> % 3))",
        "<grid>[-1]",
        "[cell for row in <grid> for cell in row][:5]",
        "sorted(roll(<dice>) for _ in range(2))",
    ],
    "text": [],
    "sum": [
        "(<sum> + <sum>)",
        "(<sum> - <dice>)",
        "(<number> % 4 - <sum>)",
        "(<sum> * (<number> % 4 - 1))",
        "(2 * <sum>)",
        "(<sum> // (<number> % 2 * 4 - 2))",
    ],
    "pair": ["(<number>, <test>)", "pick([<pair>, <pair>])"],
    "grid": ["[[<n:number>, y] for y in TABLE[:2]]", "(<grid> + [<numbers>])[-3:]", "[<numbers>, <numbers>]"],
    "dice": [
        "(<dice> + <number> % 5)",
        "(<dice> - 1)",
        "dice(<number> % 3, 2)",
        "SHAPES[<number> % 2 + 1][<text>]",
    ],
}
TAKEN_APART = [
    (("number", "test"), "<pair>"),
    (("side", "numbers"), "<side>, <numbers>"),
    (("number", "number"), "(<numbers> + [0])[:2]"),
]
ACTIONS = [
    "<creature>.hp = <number>",
    "c0.hp -= <number>",
    "c0.hp //= 2",
    "<creature>.brave = <test>",
    "c0.brave = <dice> == <dice>",
    "<creature>.foe = <creature>",
    "<creature>.marks = <numbers>",
    "<creature>.mood = <text>",
    "<creature>.weapon = <dice>",
    "c0.luck = <number> if <test> else None",
    "scene.count += 1",
    "c0.hp, scene.count = scene.count, c0.hp",
    "scene.fallen = <side>",
    'tally("blows", <number>)',
    'tally("hits" if <test> else "misses")',
    'say(f"{c0} has {c0.hp}.")',
]
