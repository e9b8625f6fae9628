"""The questions on the first screen."""

from typing import NamedTuple

from tenfoot.casting.question import Question
from tenfoot.web.asking import address_of
from tenfoot.web.pages import address


class Example(NamedTuple):
    question: str
    about: str
    address: str


def worked_examples() -> list[Example]:
    swarm = Question("bx", "fight", ("fighter 4", "6 kobolds (knife, grapples)"))
    mob = Question("bx", "fight", ("fighter 1..6", "4 orcs (grapples)"), rulings={"morale": "no"})
    fiend = Question("tnt", "take_that", ("creature (intelligence=9..20)", "creature", "1"))
    archer = Question("archery", "shoot", ("creature (dex=9..24..3)", "creature", "30"))
    minions = ("magic-user 5 (at_will), 2 fighter 3", "20 zombies (minion)")
    trapdoor = Question("terrain", "fight", minions, ("minions",), {"trapdoors": "0..4"})
    horde = Question("terrain", "fight", ("4 fighter 4", "30 goblins"), rulings={"morale": "no"})
    return [
        Example(
            "Does grappling make kobolds a threat?",
            "Six of them against a hero, by the book and with Priddy’s grapple.",
            address_of(swarm, ["grappling"]),
        ),
        Example(
            "How do the three grapples compare?",
            "Four orcs mob a fighter of each level.",
            address_of(mob, ["grappling", "odnd", "choke"], runs=4000),
        ),
        Example(
            "Do fighters out-wrestle wizards?",
            "Every pairing of the first six levels.",
            address_of(Question("grappling", "contest", ("fighter 1..6", "magic-user 1..6"))),
        ),
        Example(
            "Can Maze Rats marry Into the Odd?",
            "The danger roll, with and without advantage, as a d20 save.",
            address("/dice", dice=["2d6 >= 10", "2d6+1 >= 10", "3d6kh2 >= 10", "3d6kh2+1 >= 10"]),
        ),
        Example(
            "How long does a Wonder last?",
            "The uses in a gadget, for each size of reliability die.",
            address_of(Question("rockets", "uses", ("4..12..2",))),
        ),
        Example(
            "How swingy is Take That You Fiend?",
            "The spell as written, and under each of two saves.",
            address_of(fiend, ["spellsave", "lastgasp"]),
        ),
        Example(
            "What does the dodge cost archers?",
            "A shot at 30 feet, from poor archers to great ones.",
            address_of(archer, ["dodges=no"]),
        ),
        Example(
            "Can a mage hold a trapdoor full of minions?",
            "Twenty zombies in the open, or climbing through one to four trapdoors.",
            address_of(trapdoor, how="playtest", runs=10_000),
        ),
        Example(
            "What is a doorway worth against a horde?",
            "Four heroes and thirty goblins, in the open or two abreast.",
            address_of(horde, ["frontage=2"], runs=20_000),
        ),
        Example(
            "Who reaches second level?",
            "Five new characters, trip after trip, with and without splintered shields.",
            address_of(Question("delve", "career", ("5 recruits",)), ["shields"], runs=5_000),
        ),
    ]
