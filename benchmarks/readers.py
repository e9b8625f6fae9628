"""Reading a file eight times as long should take about eight times the time and memory."""

import sys
import tracemalloc
from collections.abc import Callable

from timing import best_of, no_slower, verdict

from tenfoot.bestiary.reading import read_bestiary
from tenfoot.tables.reading import read_tables

FILES = {
    "table.md": (
        read_tables,
        "| d# | Find |\n|-|-|\n",
        "| {n} | **Item** {n}, worth 2d6*10 gp, in a [box](a.md) |\n",
    ),
    "list.txt": (read_tables, "Finds\n", "{n}. Item {n}, which lies under a flagstone with 2d6 coins\n"),
    "weights.csv": (read_tables, "Weight,Find\n", '{n},"Item {n}, which lies under a flagstone"\n'),
    "monsters.txt": (
        read_bestiary,
        "",
        "Newt{n}: AC 5, HD 3, Att 2 x claw (1d4), bite (1d{n}), ML 8; swims\n",
    ),
    "monsters.csv": (read_bestiary, "Name,AC,HD,Attacks,Special\n", "Newt{n},5,3,1d4/1d{n},swims well\n"),
}


def cost(
    read: Callable[[bytes, str], object], name: str, head: str, row: str, rows: int
) -> tuple[float, int]:
    data = (head + "".join(row.format(n=n) for n in range(1, rows + 1))).encode()
    seconds = best_of(lambda: read(data, name), 3)
    tracemalloc.start()
    read(data, name)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak


met = []
for name, (read, head, row) in FILES.items():
    (short, small), (long, large) = (cost(read, name, head, row, rows) for rows in (1200, 9600))
    met.append(no_slower(f"9,600 rows of {name}", long, short, "1,200 rows", 12))
    memory = f"{large / small:.1f} times as much ({large / 2**20:.0f} MB)"
    met.append(verdict("  its memory", memory, "at most 12", large / small <= 12))
sys.exit(not all(met))
