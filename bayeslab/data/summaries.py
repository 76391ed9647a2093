"""Rows that probably sum up other rows, and are nobody's data."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from bayeslab.arrays import Floats, Integers
from bayeslab.data.columns import names_people

_MOST_ROWS = 8  # In one block of summaries.
_SUSPICIOUS = 100  # How many times likelier a block must be as summaries than as people's scores.
# A mean that is rounded like the scores could be anyone's score, unless its label also says so.
_SAYS_SO = re.compile(r"\b(total|mean|average|m[eé]dia|mittelwert|moyenne)\W*$", re.IGNORECASE)
_NUMBERING = re.compile(r"(\bid|_id|nr|\bno|nummer|number)\W*$", re.IGNORECASE)


def suspected_summaries(table: pd.DataFrame, scores: Floats, by: Hashable = None) -> dict[int, str]:
    """The reason to suspect each such row, by its position. `scores` is a column of `table`."""
    rows = np.flatnonzero(np.isfinite(scores))
    if len(rows) < 4:
        return {}
    found = dict.fromkeys(_unlabelled(table, rows, by), "it lacks labels that the other rows have")
    # Runs of rows, how many at the end of each may be summaries, and how usual that place is.
    runs = [(rows, _MOST_ROWS, 1.0), (rows[::-1], 1, 0.01)]
    if by is not None:
        groups = pd.factorize(table[by])[0][rows]
        runs += [(rows[groups == g], _MOST_ROWS, 0.05) for g in range(min(groups.max() + 1, 20))]
    for run, most, prior in runs:
        for start in _starts(scores[run], most):
            odds = prior * _evidence(table, scores, run[:start], run[start:])
            if odds > _SUSPICIOUS and run is rows and _ends_on_a_person(table, rows):
                odds *= 0.05
            if odds > _SUSPICIOUS:
                found |= dict.fromkeys(run[start:].tolist(), "it matches a statistic of the rest")
    return dict(sorted(found.items()))


def _unlabelled(table: pd.DataFrame, rows: Integers, by: Hashable) -> list[int]:
    """The rows at either end that lack half or more of the labels that all other rows have."""
    samples = table.take(rows[[0, len(rows) // 2, -1]]).to_numpy(object)
    first, middle, last = ([*map(_kind, cells)] for cells in samples)
    if first == middle == last:
        return []
    votes, worth = np.zeros(len(rows)), 0
    for (name, column), usual in zip(table.items(), middle, strict=True):
        is_numbering = usual == "number" and (names_people(name) or _NUMBERING.search(str(name)))
        if name != by and (usual == "text" or is_numbering):
            has = np.array([_kind(cell) in (usual, "number") for cell in column.iloc[rows]])
            is_id = column.iloc[rows[has]].is_unique
            at_ends = np.trim_zeros(has).all() or (is_id and not has[-1])
            if at_ends and np.sum(~has) <= min(2 * _MOST_ROWS, has.sum()):
                # Each column votes, and a tie counts as lacking. A row that has its participant's
                # number is somebody, whatever else it lacks.
                votes += np.where(has, -99 if is_numbering and is_id else -1, 1.01)
                worth += 2 if is_id else 1  # A blank group alone is just a gap.
    return rows[votes > 0].tolist() if worth > 1 else []


def _ends_on_a_person(table: pd.DataFrame, rows: Integers) -> bool:
    """Whether the last row shares a group's name with those above it, or has the next number."""
    foot = table.iloc[rows[-3:], :20]
    texts, first = foot.select_dtypes(exclude="number"), foot.iloc[:, 0]
    counts_up = first.dtype.kind in "iu" and (first.diff().iloc[1:] == 1).all()
    return bool(counts_up or ((texts.nunique() == 1) & texts.notna().all()).any())


def _kind(cell: object) -> str:
    if isinstance(cell, str):
        return "number" if re.match(r"-?\d", cell) else "text" if cell.strip() else "blank"
    return "blank" if pd.isna(cell) is True else "number"


def _starts(values: Floats, most: int) -> Integers:
    """The places near the end at or below which the sum or mean of the earlier values stands."""
    starts = np.arange(max(3, len(values) - most), len(values))
    sums, foot = np.cumsum(values)[starts - 1, None], values[starts]
    misses = np.minimum(abs(foot - sums) - 1e-3 * abs(foot), abs(foot - sums / starts[:, None]))
    sd = values.std() if len(starts) else 0
    return starts[np.triu(misses <= [_slack(value, sd) for value in foot.tolist()]).any(axis=1)]


def _evidence(table: pd.DataFrame, scores: Floats, above: Integers, block: Integers) -> float:
    """The odds that the rows of `block` sum up those `above`, from all of their cells."""
    odds, near = _odds(scores[above], scores[block]), above[-200:]
    seen, label_odds = [scores[near].argsort()], 1
    for _, column in table.iloc[:, :20].items() if odds > 0.1 else ():
        cell, others = column.iat[block[0]], column.iloc[near]
        if column.dtype.kind in "iuf" and pd.notna(cell):
            cells = column.to_numpy(dtype=float, na_value=np.nan)
            order = cells[near].argsort()  # The same scores in other units are no second sign.
            if not any(np.array_equal(order, other) for other in seen):
                odds, seen = odds * _odds(cells[above], cells[block]), [*seen, order]
        elif others.notna().all() and str(cell) not in (labels := set(map(str, others))):
            is_lone = 2 * len(labels) <= len(near) and column.iloc[block].is_unique  # No group.
            stands_out = is_lone or _kind(cell) != _kind(others.iat[0])
            label_odds = max(label_odds, 3000 if _SAYS_SO.search(str(cell)) else 30**stands_out)
    return odds * label_odds


def _odds(above: Floats, foot: Floats) -> float:
    """A Bayes factor for "`foot` holds statistics of `above`" over "it holds more such scores"."""
    above, unexplained = above[np.isfinite(above)], foot[np.isfinite(foot)].tolist()
    if len(above) < 3 or not np.ptp(above):
        return 1
    n, mean, sd, step = len(above), above.mean(), above.std(ddof=1), min(map(_digit, above[:50]))
    rarer = [np.median(above), n, sd, sd**2, sd / n**0.5, above.min(), above.max()]
    odds = 1.0
    for exact, as_summary in [(above.sum(), 0.5), (mean, 0.5), *((x, 0.05) for x in rarer)]:
        drift = 1e-3 * abs(exact) * (abs(exact) > 2 * abs(mean) + 4 * sd)  # Of rounded cells' sum.
        for value in [x for x in unexplained if abs(x - exact) <= _slack(x, sd) + drift][:1]:
            # How often would one more score be just this number? With extra digits, hardly ever.
            width = step if _digit(value) >= step else _digit(value) / 100
            as_score = width / (2.5 * sd) / (1 + ((value - mean) / sd) ** 2 / 2) ** 2
            odds *= max(0.5, as_summary / max(as_score, np.isclose(above, value).mean(), 1e-100))
            unexplained.remove(value)
    return odds * 0.1 ** len(unexplained)


def _digit(value: float) -> float:
    """What the last digit of a number is worth: 0.01 for 6.25."""
    # Trimmed, because a difference such as 55.4 - 54 is 1.3999999999999986 and has no more digits.
    written = np.format_float_positional(value, 6, fractional=False, trim=".")
    return 10.0 ** -len(written.partition(".")[2])


def _slack(value: float, sd: float) -> float:
    """How far rounding may have moved a statistic. Nobody rounds a mean rating to a whole one."""
    return min(0.51 * _digit(value), sd / 5 if sd > 5 or value % 1 else sd / 300)
