"""Whatever a file holds, it gives a result or a refusal, and never a traceback."""

import json
from contextlib import suppress
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from tenfoot.chances.of_tables import table_odds
from tenfoot.errors import TenfootError
from tenfoot.tables.consulting import table, table_faults
from tenfoot.tables.exporting import TableFormat, write_tables
from tenfoot.tables.reading import read_tables

WORDS = [
    *["1", "2", "3", "6", "0", "00", "11", "66", "1-3", "4–6", "-1", "12+", "2 or less", "1.", "-", "—", ""],
    *["d6", "2d6", "d%", "d66", "d0", "0d6", "4dF", "d9999999", "Roll", "Field", "Weight", "min", "max"],
    *["A", "B", "Orc", "Geo-", "#", "# A", "## B", "^A", "*", "**", "---", '"', "\\", "\x00", "é", " ### "],
    *["{A}", "{B|glue}", "{A|3 different}", "{1d6!}", "{d6/0}", "{", "[[A]]", "Roll twice", "`dice: d4`"],
]
cells = st.lists(st.sampled_from(WORDS), max_size=4)
lines = st.builds(
    lambda opener, mark, row: opener + mark.join(row),
    *map(st.sampled_from, (["", "|", "- "], " |,\t")),
    cells,
)
values = st.sampled_from([None, True, 1.5, -1, 2, "x", "1d6", "{A}", [], [1, 2], [2, 1], [1, "2"], {}])
results = st.dictionaries(st.sampled_from(["range", "text", "name", "weight", "collection"]), values)


def use(text, name):
    with suppress(TenfootError):
        file = read_tables(text.encode(), name)
        assert all(1 <= fault.place.line <= text.count("\n") + 1 for fault in table_faults(file))
        assert all(write_tables(file, format)[0] for format in get_args(TableFormat))
        assert table(file, seed=1).text.isprintable()
        assert all(odds.total > 0 for odds in table_odds(file, separately=True, modifier=1).odds)


@settings(max_examples=300)
@given(st.lists(lines, max_size=10), st.sampled_from(["a.md", "a.csv"]))
def test_any_text(rows, name):
    use("\n".join(rows), name)


@given(values, values, st.lists(results | values, max_size=4))
def test_any_json(name, formula, rows):
    use(json.dumps({"name": name, "formula": formula, "results": rows}), "a.json")
