"""Small games whose odds can be worked out by hand."""

BOOKS = {
    "coin.rules": '''"""Coins"""
needed: int = 4
"""The least roll that wins."""
unused: int = 0
"""Only `other` reads this."""

def toss(bonus: int = 0) -> Literal["won", "lost"]:
    return "won" if roll(d6) + bonus >= needed else "lost"

def other():
    return roll(d6) + unused

def until_six():
    while True:
        tally("rounds")
        if roll(d6) == 6:
            return roll(d20) <= needed
''',
    "edge.rules": '''"""On a 1 in 4, the coin lands on its edge; otherwise it wins."""
builds_on("coin")

@replaces
def toss(bonus):
    return "edge" if roll(d4) == 1 else "won"
''',
    "tug.rules": '''"""Tug of war: a side wins in proportion to its weight."""
YARDSTICK = "peasant"

handicap: int = 1
"""Multiplies the monsters' weight."""

class Creature:
    weight: int = 10

def fight(party: list[Creature], monsters: list[Creature]) -> Literal["hurrah", "alas"]:
    ours = sum(c.weight for c in party)
    theirs = sum(c.weight for c in monsters) * handicap
    return "hurrah" if roll(dice(1, ours + theirs)) <= ours else "alas"
''',
    "tug.csv": "name,weight,special\npeasant,10,\nknight 1,20,\nknight 2,30,\n"
    "ox,30,kicks\nhen,5,\nmountain,99999,\n",
}
