"""Shapes that tell what the rows of a table are, whatever its headings say.

An age or a rating recurs by chance. A person or a class recurs by design, which shows as a pattern
that chance would hardly ever make. Columns come here as codes: 0, 1, 2 and so on, for their values.
"""

from collections.abc import Hashable, Mapping
from math import log, prod

import numpy as np
import pandas as pd
from scipy.special import chdtr, fdtrc, pdtrc

from bayeslab.arrays import Flags, Floats, Integers

FEWEST = 5  # Values. Fewer are taken for a factor, such as sex, unless four lie within the groups.
_MANY = 12  # Fewer may be regions, or marks out of ten, unless each has roughly as many rows.
_BEYOND_CHANCE = log(1e-4)  # Strict, because a table has many columns.
_FULL = 0.75  # The share of its combinations that a table of counts has, as zeros may be left out.


def recurs_by_design(values: Integers, groups: Integers, scores: Floats) -> str:
    """How the `values` recur, in words, if chance cannot explain it.

    Their codes are in the values' own order, and the `scores` are measured from their group's mean.
    """
    sizes = np.bincount(values)
    is_lopsided = len(sizes) < _MANY and sizes.max() > 1.5 * np.median(sizes)
    if len(sizes) < FEWEST - 1 or is_lopsided or np.mean(sizes[values] > 1) < 2 / 3:
        return ""
    whose, where = np.divmod(np.unique(values * (groups.max() + 1) + groups), groups.max() + 1)
    groups_of = np.bincount(whose)  # In how many groups each value is found.
    if len(sizes) < FEWEST and not len(whose) == len(sizes) > len(np.unique(where)) > 1:
        return ""
    log_chances = {
        "in blocks": _log_chance_of_blocks(values, sizes, groups_of),
        "about equally often": _log_chance_of_evenness(sizes),
        "with scores that are alike": _log_chance_of_likeness(values, sizes, scores),
    } | _log_chances_in_groups(sizes, where, groups)
    found = [words for words, log_chance in log_chances.items() if log_chance < -1]
    return " and ".join(found[:2]) if sum(log_chances.values()) < _BEYOND_CHANCE else ""


def resemblance(values: Integers, scores: Floats) -> float:
    """The share of the scores' variance that lies between the `values`, and follows no trend.

    Scores may rise with age, or fall over the weeks. But one id says nothing of the next.
    """
    sizes = np.bincount(values)
    means = np.bincount(values, scores) / sizes
    noise = np.sum((scores - means[values]) ** 2) / max(1, len(scores) - len(sizes))
    weights = 1 / (1 / sizes[1:] + 1 / sizes[:-1])
    steps = np.diff(means) - np.average(np.diff(means), weights=weights)
    between = (weights @ steps**2 - len(weights) * noise) / (2 * weights.sum())
    return float(between / (between + noise)) if between > 0 else 0.0


def beside_tally(in_use: list[Integers], others: Mapping[Hashable, Integers]) -> list[Hashable]:
    """The `others` that are left over, if the rest of the columns hold each combination once."""
    combinations = prod(len(pd.unique(column)) for column in in_use)
    if _FULL * combinations > len(in_use[0]):
        return []
    rows, left = combined(in_use), dict(others)
    levels = {name: len(pd.unique(column)) for name, column in others.items()}
    for name in sorted(others, key=levels.__getitem__):
        enough = _FULL * combinations * levels[name]
        if enough <= len(rows) and (finer := combined([rows, others[name]])).max() + 1 >= enough:
            rows, combinations = finer, combinations * levels[name]
            del left[name]
    return list(left) if rows.max() + 1 == len(rows) >= _FULL * combinations else []


def copies(columns: list[Integers], fewest: int) -> int:
    """How many times over the rows come, if at least the `fewest` of them differ."""
    counts = np.bincount(combined(columns))
    return int(np.gcd.reduce(counts)) if len(counts) >= fewest else 1


def totals(levels: Integers, cells: Integers, counts: Floats) -> Flags:
    """The rows of a level that has, in each of the `cells`, the sum of two or more other levels."""
    for level in np.unique(levels) if len(np.unique(levels[counts > 0])) > 2 else ():
        if not np.bincount(cells, np.where(levels == level, counts, -counts)).any():
            return levels == level
    return np.zeros(len(levels), dtype=bool)


def combined(columns: list[Integers]) -> Integers:
    """A code for each combination of values that occurs. A gap, coded -1, counts as a value."""
    codes = np.zeros(len(columns[0]), dtype=int)
    for column in columns:
        codes = pd.factorize(codes * (int(column.max(initial=0)) + 2) + column + 1)[0]
    return codes


def _log_chance_of_blocks(values: Integers, sizes: Integers, groups_of: Integers) -> float:
    """Of so many rows following one with the same value, if most values do stand together."""
    follows = np.bincount(values[1:], values[1:] == values[:-1], len(sizes))
    together = (follows >= 0.75 * (sizes - groups_of)) & (follows > 0)  # Or a block in each group.
    if together.sum() < 0.75 * np.sum(sizes > 1):
        return 0
    return log(pdtrc(follows.sum() - 1, sizes @ (sizes - 1) / len(values)) + 1e-300)


def _log_chance_of_evenness(sizes: Integers) -> float:
    """Of sizes so alike, if they vary under half as much as chance would make them."""
    # The variance by chance, as a value that is seen has at least one row.
    noise = sizes.mean() - 1
    if sizes.var(ddof=1) > noise / 2:
        return 0
    squares = len(sizes) * (sizes.var() + 1 / 12)  # Sizes are whole, so a tie can be luck.
    return log(chdtr(len(sizes) - 1, squares / noise) + 1e-300)


def _log_chance_of_likeness(values: Integers, sizes: Integers, scores: Floats) -> float:
    """Of scores so alike within each of many values, if that is a fifth of their variance."""
    if len(sizes) < _MANY or not 0.2 < (share := resemblance(values, scores)) < 1:
        return 0
    f = 1 + sizes.mean() * share / (1 - share)
    return log(fdtrc(len(sizes) / 2, len(values) - len(sizes), f) + 1e-300)


def _log_chances_in_groups(sizes: Integers, where: Integers, groups: Integers) -> dict[str, float]:
    """Of each value keeping to one group, or of its never coming twice in one."""
    shares = np.bincount(groups) / len(groups)
    again, strays, agree = len(groups) - len(sizes), len(where) - len(sizes), shares @ shares
    # A score keeps to one group too, if the groups were made by cutting it into low and high.
    if strays <= 0.05 * len(sizes) and np.count_nonzero(np.diff(where)) >= len(shares) + 2 * strays:
        neighbours_agree = np.mean(np.diff(where) == 0)
        return {"each in one group only": (again - strays) * log(max(agree, neighbours_agree))}
    return {"once in each group": strays * log(1 - agree)} if strays >= 0.95 * again else {}
