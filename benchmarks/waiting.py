"""How long a user waits: for whole commands, and for the page once it is warm.

Each stands beside the least that its front end can do: printing its version, or sending a style sheet.
"""

import os
import re
import subprocess
import sys
import tempfile

import httpx
from timing import by_the_clock, output_of, verdict

TENFOOT = [sys.executable, "-m", "tenfoot"]
ARCHER = "creature (dex=15)"
COMMANDS = {
    "The README's comparison": (
        3,
        "compare",
        "bx:fight",
        "fighter 4",
        "6 kobolds (knife, grapples)",
        "--try",
        "grappling",
    ),
    "A grapple with knives on both sides": (
        3,
        "odds",
        "grappling:grapple",
        "6 kobolds (knife)",
        "fighter 4 (knife)",
    ),
    "Two archers and a dodge": (2, "odds", "archery:volley", ARCHER, ARCHER, "creature", "30"),
    "The life of a d20 Wonder": (2, "odds", "rockets:uses", "20"),
}
# Each is asked with a new number every time, so that no cache holds its answer.
PAGES = {
    "Dice": "/dice?dice=4d6kh3%2B{n}",
    "An attack": "/rules/bx/attack?argument.attacker=fighter+1&argument.target=orc+(hp={n})",
    "A grapple": "/rules/grappling/grapple?argument.grapplers=6+orcs&argument.defender=fighter+{n}",
}
MOST_SECONDS_FOR_A_PAGE = 0.3


def within(name, seconds, most, baseline, of):
    figures = f"{seconds * 1000:,.0f} ms, {seconds / baseline:.0f} times {of}"
    return verdict(name, figures, f"under {most * 1000:,.0f} ms", seconds < most)


def commands():
    start_up = by_the_clock(lambda: output_of([*TENFOOT, "--version"]))
    for name, (most, *words) in COMMANDS.items():
        seconds = by_the_clock(lambda words=words: output_of([*TENFOOT, *words]), 3)
        yield within(name, seconds, most, start_up, "start-up")


def answered(client, path):
    page = client.get(path).raise_for_status().text
    while waiting := re.search(r'data-work="([^"]+)"', page):
        page = client.get(waiting[1]).raise_for_status().text


def pages():
    with subprocess.Popen(
        [*TENFOOT, "serve", "--no-browser", "--port", "0"], stdout=subprocess.PIPE
    ) as server:
        try:
            address = server.stdout.readline().split()[-1].decode()
            client = httpx.Client(base_url=address, trust_env=False, timeout=60)
            for path in PAGES.values():
                answered(client, path.format(n=9))
            baseline = by_the_clock(lambda: answered(client, "/static/tenfoot.css"))
            for name, path in PAGES.items():
                paths = (path.format(n=n) for n in range(1, 8))
                times = sorted(by_the_clock(lambda each=each: answered(client, each), 1) for each in paths)
                yield within(
                    f"{name} on the page", times[3], MOST_SECONDS_FOR_A_PAGE, baseline, "a style sheet"
                )
        finally:
            server.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as os.environ["TENFOOT_HOME"]:
        sys.exit(not all([*commands(), *pages()]))
