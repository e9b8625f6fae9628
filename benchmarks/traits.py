"""What traits and spells cost a fight in which nobody has any.

The baseline is the last release whose B/X had none, taken from this repository's history.
"""

import io
import os
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from timing import no_slower

BEFORE_TRAITS = "330748b"
ROOT = Path(__file__).parent.parent
PLAYTEST = """
import time, tenfoot
def fight(runs):
    start = time.process_time()
    tenfoot.playtest("bx:fight", "4 fighter 2", "12 goblins", runs=runs, seed=1)
    return time.process_time() - start
print(fight(100), fight(500_000))
"""


def seconds(source: Path) -> tuple[float, float]:
    """To load and compile, and then to play."""
    environment = os.environ | {"PYTHONPATH": str(source)}
    done = subprocess.run([sys.executable, "-c", PLAYTEST], env=environment, capture_output=True, check=True)
    starting, playing = map(float, done.stdout.split())
    return starting, playing


with tempfile.TemporaryDirectory() as folder:
    packed = subprocess.check_output(["git", "archive", BEFORE_TRAITS, "src"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder, filter="data")
    # They take turns, so that a slow spell of the machine falls on both alike.
    turns = [(*seconds(ROOT / "src"), *seconds(Path(folder) / "src")) for _ in range(5)]
starting, playing, starting_before, playing_before = map(min, zip(*turns, strict=True))
print(f"Loading and compiling: {starting:.2f} s, against {starting_before:.2f} s")
sys.exit(not no_slower("500,000 fights of 4 against 12", playing, playing_before, BEFORE_TRAITS, 1))
