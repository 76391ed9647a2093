"""Tails of the t and F distributions, central and noncentral, and the values that cut them off."""

import numpy as np
from scipy import special

from bayeslab.arrays import Floats, Numbers, plain

Tails = tuple[Numbers, Numbers]  # Two chances that add up to 1, each with all its digits.

# Beyond this noncentrality scipy is slow, and only a statistic's ratio to it still matters.
_LARGEST_SHIFT = 1e4


def t_p_value(t: Numbers, df: Numbers, alternative: str = "two-sided") -> Numbers:
    """The p value of a t statistic."""
    if alternative == "two-sided":
        return plain(2 * special.stdtr(df, -np.abs(t)))
    return plain(special.stdtr(df, t if alternative == "less" else -t))


def r_p_value(r: float, df: float, alternative: str) -> float:
    """The p value of a correlation, even a perfect one."""
    return float(t_p_value(r * np.sqrt(df / max(1 - r**2, 1e-12)), df, alternative))


def critical_t(p: Numbers, df: Numbers) -> Numbers:
    """The t that has this two-sided p value. For a one-sided p, pass twice that."""
    return plain(-special.stdtrit(df, p / 2))


def critical_f(between: Numbers, within: Numbers, alpha: float) -> Numbers:
    """The F above which a test with these degrees of freedom is significant."""
    share = special.betainccinv(between / 2, within / 2, alpha)
    rest = special.betaincinv(within / 2, between / 2, alpha)  # 1 - share, without cancelling.
    return within * share / (between * rest)


def t_tails(t: Numbers, df: Numbers) -> Tails:
    """The chances that Student's t is above t, and below it."""
    return _with_the_rest(special.stdtr(df, -np.abs(t)), is_above=t > 0)


def noncentral_t_tails(t: Numbers, df: Numbers, noncentrality: Numbers) -> Tails:
    """The chances that a noncentral t is above t, and below it."""
    is_above = np.greater(t, noncentrality)
    factor = np.where(is_above, -1, 1) / np.maximum(np.abs(noncentrality) / _LARGEST_SHIFT, 1)
    small = special.nctdtr(df, factor * noncentrality, factor * t)
    return _with_the_rest(np.fmax(small, 0), is_above)  # scipy gives NaN for next to nothing.


def noncentral_f_tail(f: Numbers, df1: Numbers, df2: Numbers, noncentrality: Numbers) -> Floats:
    """The chance that a noncentral F is above f."""
    factor = 1 / np.maximum(noncentrality / _LARGEST_SHIFT**2, 1)
    below = special.ncfdtr(df1, df2, factor * noncentrality, factor * f)
    return np.where(np.isnan(below), noncentrality > df1 * f, 1 - below)


def _with_the_rest(small: Floats, is_above: Numbers) -> Tails:
    return np.where(is_above, small, 1 - small), np.where(is_above, 1 - small, small)
