"""Whole plans for each design and kind of prior, and reports as paragraphs and Word files."""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import matplotlib

import bayeslab as bl
from bayeslab.paper.save import report_bytes
from benchmarks.timing import duration, print_table

_PRIORS = {
    "default": None,
    "shifted t": bl.StudentT(0.35, 0.102, 3),
    "cut normal": bl.Normal(0.4, 0.2).above(0),
    "mixture": bl.Mixture([(0.5, bl.StudentT(0.3, 0.1, 3)), (0.5, bl.Cauchy(0.2, 0.5))]),
}
# Each design's effect, its options, and the range to which a prior is cut for it.
_DESIGNS: dict[str, tuple[float, dict[str, Any], tuple[int, int] | None]] = {
    "two groups": (0.5, {}, None),
    "two groups, d = 0.15": (0.15, {}, None),
    "paired": (0.5, {"design": "paired"}, None),
    "unequal groups": (0.5, {"ratio": 2}, None),
    "correlation": (0.3, {"design": "correlation"}, (-1, 1)),
    "two rates": (0.2, {"design": "two rates", "baseline": 0.3}, (0, 1)),
}


def _time(call: Callable[[], object]) -> str:
    times = []
    for _ in range(3):
        started = time.process_time()
        call()
        times.append(time.process_time() - started)
    return duration(statistics.median(times))


def _plans() -> Iterator[list[str]]:
    for name, (effect, options, limits) in _DESIGNS.items():
        priors = (h1.between(*limits) if h1 and limits else h1 for h1 in _PRIORS.values())
        plan = partial(bl.plan_study, effect, smallest_important=0.1, rng=1, **options)
        yield [name, *(_time(partial(plan, h1=h1)) for h1 in priors)]


def _reports() -> Iterator[list[str]]:
    table = bl.load_table("anorexia")
    study = bl.TwoGroups.from_table(table, "after", "treatment", order=["family", "control"])
    verdicts, picture = bl.verdicts(study, 0.2), bl.plot.scores(study)
    yield ["The paragraphs of four verdicts", _time(verdicts.report)]
    yield ["Those in Word", _time(lambda: report_bytes(verdicts))]
    yield ["With a table and a figure", _time(lambda: report_bytes(verdicts, table, picture))]
    yield ["A table of 1,000 rows", _time(lambda: report_bytes(table.iloc[[*range(50)] * 20]))]


def main(names: list[str]) -> None:
    matplotlib.use("agg")
    print_table(["Design", *_PRIORS], _plans())
    print_table(["Report", "Time"], _reports())
