"""Solves an absorbing Markov chain: how often is each state visited, starting from one of them?

Visits v satisfy v = start + v·Q. Most of a rule's states lie on no cycle, so chance simply flows
through them in order. Only a cycle needs a linear system, and then only over the heads of its loops.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from typing import NamedTuple

from flint import fmpq, fmpq_mat

Edges = Mapping[int, Mapping[int, fmpq]]
"""From each state, the chance of each next one. A state that is absent absorbs."""

ZERO, ONE = fmpq(0), fmpq(1)


class Flow(NamedTuple):
    visits: Mapping[int, fmpq]
    """The mean number of visits to each state. For one that absorbs, that is the chance of ending there."""
    trapped: fmpq
    """The chance of entering a cycle that has no way out."""
    in_traps: list[int]


def solve(edges: Edges, start: int, loop_heads: Container[int], spend: Callable[[int], None]) -> Flow:
    visits: defaultdict[int, fmpq] = defaultdict(lambda: ZERO, {start: ONE})
    trapped, in_traps = ZERO, []

    def pour(state: int, already_counted: Container[int] = ()) -> None:
        amount = visits[state]
        spend(len(edges[state]) * _cost(amount))
        for following, chance in edges[state].items():
            if following not in already_counted:
                visits[following] += amount * chance

    for component in _components(edges, [start], edges):
        members = set(component)
        if len(component) == 1 and component[0] not in edges[component[0]]:
            pour(component[0])
        elif all(members.issuperset(edges[state]) for state in component):
            trapped += sum((visits.pop(state, ZERO) for state in component), ZERO)
            in_traps += component
        else:
            heads = {state: row for row, state in enumerate(s for s in component if s in loop_heads)}
            inner = members - heads.keys()
            between = [state for (state,) in _components(edges, sorted(inner), inner)]
            visits.update(_visits_to_heads(edges, heads, between, visits, spend))
            for state in (*heads, *between):
                pour(state, already_counted=heads)
    return Flow(visits, trapped, in_traps)


def _cost(number: fmpq) -> int:
    """Roughly the microseconds that a sum takes: reducing a long fraction is what costs."""
    return 1 + int((number.q.bit_length() / 600) ** 1.5)


def _visits_to_heads(
    edges: Edges,
    heads: Mapping[int, int],
    between: list[int],
    inflow: Mapping[int, fmpq],
    spend: Callable[[int], None],
) -> dict[int, fmpq]:
    """Every cycle passes a loop's head, so the states `between` heads can be summed out, last first."""
    next_head: dict[int, Mapping[int, fmpq]] = {head: {head: ONE} for head in heads}

    def onward(chances: Iterable[tuple[int, fmpq]]) -> dict[int, fmpq]:
        reached: defaultdict[int, fmpq] = defaultdict(lambda: ZERO)
        for state, chance in chances:
            if state in next_head and chance:
                spend(len(next_head[state]) * _cost(chance))
                for head, further in next_head[state].items():
                    reached[head] += chance * further
        return reached

    for state in reversed(between):
        next_head[state] = onward(edges[state].items())
    arriving = onward((state, inflow[state]) for state in next_head if state in inflow)
    size = len(heads)
    spend(size**3 // 400 + size**2 * max(map(_cost, arriving.values()), default=1))
    system = fmpq_mat(size, size)
    for head, column in heads.items():
        system[column, column] = ONE
        for following, chance in onward(edges[head].items()).items():
            system[heads[following], column] -= chance
    solution = system.solve(fmpq_mat(size, 1, [arriving.get(head, ZERO) for head in heads]))
    return {head: solution[row, 0] for head, row in heads.items()}


def _components(edges: Edges, roots: Iterable[int], within: Container[int]) -> list[list[int]]:
    """Tarjan's strongly connected components, each before those that it leads to."""
    order: dict[int, int] = {}
    low: dict[int, int] = {}
    open_states: list[int] = []
    found: list[list[int]] = []
    path: list[tuple[int, Iterator[int]]] = []

    def enter(state: int) -> None:
        order[state] = low[state] = len(order)
        open_states.append(state)
        path.append((state, iter(edges[state])))

    for root in roots:
        if root in within and root not in order:
            enter(root)
        while path:
            state, remaining = path[-1]
            for following in remaining:
                if following in low:
                    low[state] = min(low[state], low[following])
                elif following not in order and following in within:
                    enter(following)
                    break
            else:
                path.pop()
                if low[state] < order[state]:
                    low[path[-1][0]] = min(low[path[-1][0]], low[state])
                    continue
                found.append([])
                while state in low:
                    found[-1].append(open_states.pop())
                    del low[found[-1][-1]]
    return found[::-1]
