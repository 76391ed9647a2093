"""How often each route finds an effect that is not there, and what its caution costs in power."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.timing import print_table
from tests import routes as r

STUDIES = 1000
Cell = tuple[str, Callable[..., Any], dict[str, Callable[..., tuple[float, float]]]]
_SLOPE = {"LinearModel": r.term("x"), "effect": r.effect("x"), "Correlation": r.correlation}
_INTERACTION = {"LinearModel": r.term("a:b"), "effect": r.effect("a:b")}


def _no_effect() -> Iterator[Cell]:
    ns: tuple[int, ...]
    sds: tuple[int, ...]
    sizes = [(5, 5), (5, 6), (5, 20), (5, 200), (8, 24), (12, 15), (20, 200), (200, 200)]
    cells = [(ns, sds, "normal") for ns, sds in product(sizes, [(1, 1), (3, 1)])]
    cells += [(ns, (1, 3), "normal") for ns in [(5, 20), (20, 200)]]
    cells += product([(5, 20), (8, 24), (20, 200)], [(3, 1)], ["skewed", "rated"])
    cells += [((5, 200), (1, 1), "skewed")]
    for ns, sds, shape in cells:
        draw = partial(r.grouped, ns=ns, sds=sds, shape=shape)
        yield f"{ns}, SDs {sds}, {shape}", draw, r.ALL_GROUPS | r.FIRST_TWO

    for ns, shape in [
        *product([(20,) * 3, (10,) * 6, (10, 20, 30), (5, 200, 200), (5, 5, 5, 5, 20)], ["normal"]),
        ((10, 20, 30), "skewed"),
    ]:
        sds, rest = (3, *[1] * (len(ns) - 1)), len(ns) - 1
        ways = r.ALL_GROUPS | {"pairwise_tests": r.first_pair}
        ways["the first against the rest"] = r.contrast([rest, *[-1] * rest])
        yield f"{ns}, SDs {sds}, {shape}", partial(r.grouped, ns=ns, sds=sds, shape=shape), ways

    for ns in [(5, 20, 20, 20), (5, 200, 200, 200), (10, 10, 10, 10)]:
        draw = partial(r.grouped, ns=ns, sds=(3, 1, 1, 1), levels_of_b=2)
        ways = _INTERACTION | {"a main effect": r.term("a")}
        yield f"2 × 2 of {ns}, SDs (3, 1, 1, 1)", draw, ways

    for n, kind in product([10, 30, 80, 200], ["even", "gamma", "lognormal"]):
        yield f"slope, n = {n}, {kind}", partial(r.sloped, n=n, kind=kind), _SLOPE

    for ns, sds in [((8, 24), (3, 1)), ((10, 20, 30), (3, 1, 1))]:
        draw = partial(r.repeated, ns=ns, sds=sds)
        yield (
            f"mixed {ns}, SDs {sds}",
            draw,
            {name: r.term(name) for name in ("a", "time", "a:time")},
        )
    for n, times in [(12, 6), (30, 3)]:
        draw = partial(r.repeated, ns=[n], times=times, fan=2)
        yield f"{n} people, {times} times, no sphericity", draw, {"LinearModel": r.term("time")}

    yield "ANCOVA, slopes .9 and .1", r.unequal_slopes, {"LinearModel": r.term("a")}
    for name, by_score in [("its highest", True), ("a random", False)]:
        ways = {"LinearModel": r.term("a:time"), "controlled_trial": r.trial}
        yield f"one arm loses {name} 30%", partial(r.dropouts, by_score=by_score), ways

    for rows, each, shares in [
        (3, 20, [1] * 5),
        (5, 5, [1] * 5),
        (3, 60, [45, 45, 4, 3, 3]),
        (4, 10, [6, 3, 1]),
        (2, 10, [1, 1]),
    ]:
        draw = partial(r.sparse, rows=rows, each=each, shares=shares)
        yield f"counts, {rows} rows of {each}, shares {shares}", draw, {"Counts": r.counts}

    def exponential(rng: np.random.Generator) -> Any:
        return pd.DataFrame({"y": rng.exponential(size=100) - np.log(2)})

    yield "100 exponential scores against their median", exponential, {"ranks": r.signs}


def _real_effects() -> Iterator[Cell]:
    """The textbook's assumptions hold here, so all that caution can do is lose power."""
    for ns, d in [((5, 20), 1.3), ((8, 24), 1.1), ((12, 30), 0.9), ((20, 200), 0.6)]:
        yield f"{ns}, d = {d}", partial(r.grouped, ns=ns, shift=d), {"TwoGroups": r.two_groups}
    yield "(10, 20, 30), d = 1", partial(r.grouped, ns=(10, 20, 30), shift=1), r.ALL_GROUPS
    yield "(10,) * 4, d = 1.2", partial(r.grouped, ns=(10,) * 4, shift=1.2), {"pair": r.first_pair}
    draw = partial(r.grouped, ns=(5, 20, 20, 20), shift=1.6, levels_of_b=2)
    yield "2 × 2 of (5, 20, 20, 20)", draw, _INTERACTION
    for n in (10, 30, 80):
        yield f"slope, n = {n}", partial(r.sloped, n=n, kind="even", slope=2.8 / n**0.5), _SLOPE


def _shares(route: Callable[..., Any], tables: list[Any], equal_sds: bool | None) -> list[str]:
    """Of all the tables: how many have p < .05, how many BF > 3, and how many are stopped."""
    found = np.zeros(3)
    for table in tables:
        try:
            p, log_bf = route(table, equal_sds)
            found += p < 0.05, log_bf > np.log(3), 0
        except ValueError:
            found[2] += 1
    return [f"{share:.1%}" for share in found / len(tables)]


def _rows(cells: Callable[[], Iterator[Cell]], place: int) -> list[list[str]]:
    name, draw, routes = list(cells())[place]
    rng, alike = np.random.default_rng(place), defaultdict(list)
    tables = [draw(rng) for _ in range(STUDIES)]
    with threadpool_limits(1):
        for route in routes:
            alike[tuple(_shares(routes[route], tables, None))].append(route)
        complete = [t.dropna() if isinstance(t, pd.DataFrame) else t for t in tables]
        return [
            [name, ", ".join(same), *shares, *_shares(routes[same[0]], complete, True)[:2]]
            for shares, same in alike.items()
        ]


def main(names: Sequence[str]) -> None:
    header = ["Routes", "p < .05", "BF > 3", "Stopped", "Textbook: p < .05", "Textbook: BF > 3"]
    for title, cells in [("No true effect", _no_effect), ("A true effect", _real_effects)]:
        chosen = [
            place
            for place, (name, _, _) in enumerate(cells())
            if not names or any(part in name for part in names)
        ]
        with ProcessPoolExecutor() as workers:
            each = workers.map(partial(_rows, cells), chosen)
            print_table([title, *header], (row for rows in each for row in rows))
