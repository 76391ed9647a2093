"""The Bayes factor: how many times better one hypothesis predicted the data than another."""

from __future__ import annotations

from bayeslab import validate
from bayeslab.distributions.base import Distribution
from bayeslab.distributions.from_scipy import Prior
from bayeslab.inference.classical.significance import ALTERNATIVES
from bayeslab.inference.factors.result import BayesFactor
from bayeslab.inference.updating.evidence import log_evidence, log_ratio
from bayeslab.studies.base import Model, Study, Weighed, as_data

__all__ = ["bayes_factor"]


def bayes_factor(
    study: Study | Model,
    h1: Prior | None = None,
    h0: Prior | None = None,
    *,
    scale: float | None = None,
    alternative: str = "two-sided",
) -> BayesFactor:
    """How many times better did `h1` predict the data than `h0`? Each is any distribution.

    A hypothesis is scored by the likelihood of the `study`, averaged over the values that the
    hypothesis expects. The Bayes factor is the ratio of the two averages (Jeffreys, 1961).

    The defaults are JASP's. Means: Cauchy(0, 0.7071) for d. A correlation: StretchedBeta(1). Both
    are set against Point(0). A rate: Beta(1, 1) against Point(0.5). An Estimate has no default
    `h1`. `scale` changes the width of the default. `alternative="greater"` or "less" keeps only
    that side of `h1`.

    >>> import bayeslab as bl
    >>> study = bl.OneGroup.from_t(2.51, n=100)
    >>> round(bayes_factor(study).bf10, 2)
    2.17
    >>> bayes_factor(study, h1=bl.Cauchy(0, 0.707).above(0)).words()
    'moderate evidence for H₁ over H₀'
    """
    study = as_data(study)
    first, second = _hypotheses(study, h1, h0, scale, alternative)

    # In logs, because the averages can be too small for a computer's numbers.
    log_average_if_h1 = log_evidence(first, study)
    log_average_if_h0 = log_evidence(second, study)
    return BayesFactor(log_ratio(log_average_if_h1, log_average_if_h0), study, first, second)


def checked_hypotheses(
    study: Study, h1: Prior | None, h0: Prior | None
) -> tuple[Distribution, Distribution]:
    """The two hypotheses about a study's parameter, with defaults for those left out."""
    return study._hypotheses(h1, h0, None, "two-sided")


def _hypotheses(
    study: Study | Model, h1: Prior | None, h0: Prior | None, scale: float | None, alternative: str
) -> tuple[Distribution, Distribution] | tuple[Weighed, Weighed]:
    if scale is not None:
        scale = validate.number(scale, "scale", above=0)
        if h1 is not None:
            raise TypeError("scale= sets the width of the default h1. Give h1 or scale, not both.")
    validate.one_of(alternative, "alternative", ALTERNATIVES)
    return study._hypotheses(h1, h0, scale, alternative)
