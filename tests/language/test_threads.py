"""The page reads books on several threads at once."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor

from tenfoot.language.parsing import parse_book


def test_books_can_be_parsed_at_the_same_time():
    def give_way(phase, info):
        time.sleep(0.0001)

    texts = ["def rule():\n" + f"    x = {'[' * depth}1{']' * depth}\n" * 300 for depth in range(1, 9)]
    # Python changes threads in the middle of a parse only while it collects garbage.
    gc.callbacks.append(give_way)
    try:
        with ThreadPoolExecutor(4) as pool:
            books = list(pool.map(lambda text: parse_book("a.rules", text), texts))
    finally:
        gc.callbacks.remove(give_way)
    assert [(len(tree.body[0].body), faults) for _, tree, faults in books] == [(300, [])] * 8
