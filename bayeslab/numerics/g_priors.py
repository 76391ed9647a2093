"""How well linear models predicted the scores, with the default priors of Rouder and others (2012).

Each term's effects are normal, with a variance of g error variances, and each g is its scale
squared over a chi-square with 1 df. Given every g there is a closed form, so only the log g are
integrated over. Repeated measures come as strata: independent regressions with a row a person.
"""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from bayeslab.arrays import Flags, Floats, Integers
from bayeslab.numerics.densities import LOG_ROOT_2PI
from bayeslab.numerics.integrate import log_sum
from bayeslab.numerics.peaks import log_volumes
from bayeslab.numerics.scale_mixture import g_nodes
from bayeslab.numerics.spreads import JointError

FACTOR_SCALE, COVARIATE_SCALE, PERSON_SCALE = 0.5, 2**0.5 / 4, 1.0  # JASP's defaults.


def one_factor_log_bf(effects: Floats, error: JointError, scale: float) -> float:
    """The Bayes factor of a one-way design, from every way in which its means differ.

    Along the axes of their covariance the effects are independent, so each is just a z.
    """
    variances, axes = np.linalg.eigh(error.covariance + error.doubt)
    z, count = effects @ axes / np.sqrt(variances), len(effects)
    signals = scale**2 * error.variance / variances  # The prior's variance, in each z's units.
    # Many effects near 0 pull g down towards 1 / count, so the nodes move down with it.
    reach = count * float(np.sum((1 + z**2) / signals))
    g, weights = g_nodes(reach, step=0.4 / (count + 1) ** 0.5)
    log_weights = np.log(weights) + np.log(count) / 2 - (count - 1) / (2 * g)
    spreads = 1 + g[:, None] / count * signals
    misfit = np.log1p((z**2 / spreads).sum(axis=1) / error.df) - np.log1p(z @ z / error.df)
    logs = -np.log(spreads).sum(axis=1) / 2 - (error.df + count) / 2 * misfit
    return float(log_sum(log_weights + logs))


class Covariates(NamedTuple):
    """For each model, what its covariates account for. They share one g."""

    explained: Floats  # Their part of a stratum's `products`, with the models on the last axis.
    counts: Integers
    scores: int  # Their prior is worth one of these.
    g: int


class Stratum(NamedTuple):
    """One regression. A g is named by its place among the scales."""

    products: Floats  # Of each column with each: first the predictors, then the outcomes.
    gs: Sequence[int]  # The g of each predictor.
    df: float
    repeats: float = 1  # How many of a person's scores each effect is added to.
    person_g: int | None = None  # The g of the differences between people, if they are told apart.
    covariates: Covariates | None = None
    worth: float = 1  # Below 1 if its outcomes move together, and so say less than their number.


def log_evidences(strata: Sequence[Stratum], scales: Floats, used: Flags) -> Floats:
    """Each model's log marginal likelihood, up to a constant that they all share.

    `used` has a row for each g and a column for each model, and says which model has which.
    """
    df = sum((len(s.products) - len(s.gs)) * s.worth * s.df for s in strata)

    def heights(models: Integers, log_g: Floats) -> Floats:
        present = np.flatnonzero(used[:, models].any(axis=1))
        has, log_g = used[present][:, models, None], log_g[present]
        relative = np.exp(log_g)
        log_prior = -(has * ((log_g + 1 / relative) / 2 + LOG_ROOT_2PI)).sum(axis=0)
        g = dict(zip(present, relative * (has * scales[present, None, None] ** 2), strict=True))
        costs, misfits = zip(*(_given_g(stratum, g, models) for stratum in strata), strict=True)
        return log_prior - sum(costs) / 2 - df / 2 * np.log(sum(misfits))

    widest = max(len(stratum.products) for stratum in strata)
    return log_volumes(heights, used, most_points=max(2**19 // widest**2, 2**8))


def _given_g(stratum: Stratum, g: dict[int, Floats], models: Integers) -> tuple[Floats, Floats]:
    """The log determinant of the outcomes' covariance, and their sum of squares in its terms."""
    noise = 1.0 if stratum.person_g is None else 1 + stratum.repeats * g[stratum.person_g]
    signal = stratum.repeats / noise
    kept = [place in g for place in stratum.gs]
    gs = list(compress(stratum.gs, kept))
    kept += [True] * (len(stratum.products) - len(kept))
    products, cost = stratum.products[kept][:, kept, None, None], stratum.df * np.log(noise)
    if (covariates := stratum.covariates) and covariates.g in g:
        ratio = 1 + covariates.scores * g[covariates.g] / noise
        explained = covariates.explained[..., models, None][kept][:, kept]
        products = (products - explained) + explained / ratio
        cost = cost + covariates.counts[models, None] * np.log(ratio)
    for place in gs:  # Gaussian elimination: average over one effect at a time.
        variance = signal * g[place]
        ratio, shared = 1 + variance * products[0, 0], products[0, 1:]
        change = shared[:, None] * (shared * (variance / ratio))
        products = np.subtract(products[1:, 1:], change, out=change)
        cost = cost + np.log(ratio)
    return stratum.worth * len(products) * cost, stratum.worth * np.trace(products) / noise
