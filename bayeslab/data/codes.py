"""Numbers among the scores that probably stand for "no answer", such as 999 or -77."""

import re
from collections.abc import Mapping

import numpy as np

from bayeslab.arrays import Floats

# People make a code by repeating a high digit, or by counting down from a row of nines.
_SHAPE = re.compile(r"-?(([6-9])\2+|9+[5-8]|99+\d|9+\.9+)|-[7-9]")
# A "don't know" that is coded 6, next to a scale of 1 to 5, shows only in its label.
_NO_ANSWER = re.compile(r"missing|refused|n.?t (know|applic|answer|to say)|keine angabe", re.I)


def suspected_codes(scores: Floats, labels: Mapping[float, str]) -> list[float]:
    """The values that lie where no score is likely to. `labels` are an SPSS file's, if any."""
    values, counts = np.unique(scores[~np.isnan(scores)], return_counts=True)
    ends = dict(zip([*values[:6], *values[-6:]], [*counts[:6], *counts[-6:]], strict=True))
    shaped = [value for value in ends if _SHAPE.fullmatch(f"{value:.15g}")]
    rest = scores[~np.isnan(scores) & ~np.isin(scores, shaped)]
    codes = [value for value in shaped if len(rest) > 1 and _is_apart(value, ends[value], rest)]
    codes += _off_a_short_scale(rest) + (_labelled_apart(values, labels) if labels else [])
    return sorted({float(code) for code in codes})


def has_shape_of_code(text: str) -> bool:
    """Whether a cell is a number such as -77 or 999."""
    return bool(_SHAPE.fullmatch(text))


def labelled_steps(labels: Mapping[float, str]) -> list[float]:
    """The steps of the rating scale that some labels mark out, or none if they do not."""
    codes = [code for code, label in sorted(labels.items()) if not _NO_ANSWER.search(label)]
    are_ends = len(codes) == 2 and codes[1] - codes[0] <= 10
    if not are_ends:
        codes = list(_longest_run(np.array(codes)))
    return list(range(int(codes[0]), int(codes[-1]) + 1)) if codes[1:] else []


def _longest_run(values: Floats) -> Floats:
    return max(np.split(values, np.flatnonzero(np.diff(values) > 1) + 1), key=len)


def _is_apart(value: float, count: int, rest: Floats) -> bool:
    """Whether a number that has the shape of a code also lies far from the other scores."""
    low, high = rest.min(), rest.max()
    gap = max(low - value, value - high)
    # A lone -9 below scores that are never negative may still be a real change, if it is near.
    if value < 0 <= low and (value < -9 or count > 1 or gap > 2 * rest.std() + 5):
        return True
    is_far = abs(value) > 2 * max(-low, high) and gap > high - low
    # With enough scores to know their range, less will do, above all for a value that recurs.
    return is_far or (len(rest) >= 8 and gap > (high - low) * (3 if count == 1 else 0.5))


def _off_a_short_scale(scores: Floats) -> list[float]:
    """Whole numbers far beyond ratings of up to 10, or past a sharp end of such ratings."""
    scale, far = scores[np.abs(scores) <= 10], np.unique(scores[np.abs(scores) > 10])
    if len(scale) < max(4, 0.7 * len(scores)) or np.any(scores % 1):
        return []
    may_be_counts = np.mean(scale == 0) > 0.15  # Counts pile up at 0, and trail off far above it.
    if len(far):
        is_far = min(abs(far)) > 5 * np.abs(scale).max() and len(far) <= 2
        return list(far) if is_far and not may_be_counts else []
    past, enough = [], 60 if may_be_counts else 9
    for off, end in ((scale >= 8, np.max), (scale < 0, np.min)):
        if 0 < off.mean() < 0.25 and 10 not in scale[off] and np.ptp(inner := scale[~off]):
            # A tail thins out. A scale ends with many scores, and then values that nobody has.
            unused, at_end = np.abs(scale[off] - end(inner)).min() - 1, np.sum(inner == end(inner))
            past += list(scale[off]) if unused**2 * (at_end - 1) >= enough else []
    return past


def _labelled_apart(values: Floats, labels: Mapping[float, str]) -> list[float]:
    """Labelled values outside the unbroken run of numbers that makes up the scale."""
    scale = _longest_run(np.union1d(values, list(labels)))
    has_ends = len(scale) >= 4 and scale[0] in labels and scale[-1] in labels
    apart = [code for code in labels if has_ends or _SHAPE.fullmatch(f"{code:g}") or code in (8, 9)]
    said = [code for code, label in labels.items() if _NO_ANSWER.search(label)]
    return list(np.intersect1d([*np.setdiff1d(apart, scale), *said], values))
