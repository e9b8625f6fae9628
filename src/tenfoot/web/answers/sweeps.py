"""A sweep on the page, which has a tab for each of its figures."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from tenfoot.bench.present_sweep import present_sweep
from tenfoot.bench.sweep_data import sweep_csv
from tenfoot.bench.sweeping import Point, Sweep
from tenfoot.chances.margins import measure_name
from tenfoot.chances.measures import Measure, chosen_measures, tallies_in
from tenfoot.chances.odds import Odds
from tenfoot.web.tasks import Answer, part

_MOST_TABS = 12


def in_tabs(sweep: Sweep, address_of: Callable[[Point], str]) -> Answer:
    addresses = {point.values: address_of(point) for point in sweep}
    tallies = (Measure("tally", name) for name in tallies_in(sweep.answers))
    parts = []
    for n, measure in enumerate([*chosen_measures(sweep.answers), *tallies][:_MOST_TABS], 1):
        document, tab = (
            present_sweep(sweep, [measure], address_of=lambda point: addresses[point.values]),
            measure_name(measure),
        )
        name = " ".join(["sweep", str(n), *re.findall(r"\w+", tab[:40])])
        parts.append(part(document, name, partial(sweep_csv, sweep), tab=tab))
    return Answer(parts, seed_of(sweep.answers))


def seed_of(answers: Sequence[Odds]) -> int | None:
    return next((odds.seed for odds in answers if odds.method == "sampled"), None)
