"""The limits that the manual states: at each one an input is taken, and past it refused."""

import pytest

from tenfoot.dice.throwing import roll_each
from tenfoot.errors import TenfootError
from tenfoot.tables.consulting import table
from tenfoot.tables.reading import read_tables
from tenfoot.tables.rolling import SeededDice

LIST, OGRE = "1. Rats\n2. Bats\n", "ogre HD 4 AC 5 1d10\n"


def chain(tables):
    return "".join(f"# T{n}\n\n- {{T{n + 1}}}\n\n" for n in range(1, tables)) + f"# T{tables}\n\n{LIST}"


@pytest.mark.parametrize(
    ("command", "text", "limit", "refusal"),
    [
        ("table a.md", lambda n: LIST.ljust(n), 2 * 1024**2, "2,048 KB"),
        ("table a.md", lambda n: LIST + "\n" * (n - 2), 250_000, "250,000 lines"),
        ("table a.csv", lambda n: "".join(f"{r}{',x' * (n - 1)}\n" for r in "12"), 200, "200 columns"),
        ("table a.md", chain, 30, "30 tables deep"),
        ("monsters a.txt", lambda n: OGRE.ljust(n), 2 * 1024**2, "2,048 KB"),
        ("monsters a.txt", lambda n: OGRE + "\n" * (n - 1), 100_000, "100,000 lines"),
        ("monsters a.csv", lambda n: "name,hit_dice\n" + "ogre,4\n" * n, 10_000, "10,000 stat blocks"),
        ("monsters a.txt", lambda n: f"ogre HD 4 AC 5 Att {n} x fist (1d4)", 100, "100 attacks"),
        ("monsters a.txt", lambda n: "o" * n + ": HD 4 AC 5", 100, "100 letters"),
        ("monsters a.txt", lambda n: "ogre: HD 4, AC 5, Att " + "1d4 ".ljust(n, "z"), 400, "400 letters"),
    ],
)
def test_at_the_limit_and_past_it(cli, tmp_path, command, text, limit, refusal):
    path = tmp_path / command.split()[1]
    path.write_bytes(text(limit).encode())
    assert cli(command).exit_code == 0
    path.write_bytes(text(limit + 1).encode())
    refused = cli(command)
    assert refused.exit_code == 2
    assert refusal in refused.stderr


def test_too_many_results_are_refused_before_most_are_rolled(monkeypatch):
    file, rolled = read_tables(b"- {1000d6} ants\n- {1000d6} bees", "a.md"), []
    monkeypatch.setattr(SeededDice, "total", lambda source, dice: rolled.append(dice) or (3500, 1000))
    with pytest.raises(TenfootError, match="over 2,000,000 rolls"):
        table(file, times=3000)
    assert len(rolled) < 200
    assert len(table(file, times=1900).rolls) == 1900


def test_running_out_of_memory_is_a_refusal(cli, monkeypatch):
    def out_of_memory(source, lookup):
        raise MemoryError

    monkeypatch.setattr(SeededDice, "position", out_of_memory)
    refused = cli("table wonders")
    assert (refused.exit_code, "too little free memory" in refused.stderr) == (2, True)


@pytest.mark.parametrize(
    ("within", "past", "refusal"),
    [
        (("100d6", 10_000), ("100d6", 10_001), "1,000,000 dice"),
        (("1+" * 1999 + "10", 1000), ("1+" * 1999 + "10", 1001), "4,000,000"),
    ],
)
def test_rolls_at_the_limit_and_past_it(within, past, refusal):
    assert len(roll_each([within[0]], within[1])[0]) == within[1]
    with pytest.raises(TenfootError, match=refusal):
        roll_each([past[0]], past[1])
