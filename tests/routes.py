"""Every way of asking one question of a table. Each route gives its p and its log Bayes factor.

A table has scores in "y", groups in "a" and "b", a covariate in "x", and a wide table "t0", "t1"...
"""

import numpy as np
import pandas as pd

import bayeslab as bl


def _real(table):
    """These scores are simulated, so none is a slip."""
    numbers = table.select_dtypes("float")
    return {"keep": {name: column.dropna().tolist() for name, column in numbers.items()}}


def _both(study):
    return bl.significance_test(study).p, bl.bayes_factor(study).log_bf10


def model_of(table, equal_sds=None, **more):
    which = {"by": [name for name in "ab" if name in table], "covariates": ["x"] * ("x" in table)}
    if "y" in table:
        which["outcome"] = "y"
    else:
        which |= {"columns": list(table.filter(regex=r"^t\d")), "within": "time"}
    return bl.LinearModel.from_table(table, **which | more, **_real(table), equal_sds=equal_sds)


def term(name, **more):
    def route(table, equal_sds=None):
        model = model_of(table, equal_sds, **more)
        evidence = bl.compare_models(model).effects.log_bf_matched[name]
        return bl.significance_test(model).table.p[name], evidence

    return route


def effect(name, *weights, interactions=None, **more):
    def route(table, equal_sds=None):
        model = model_of(table, equal_sds, interactions=interactions)
        return _both(model.effect(name, *weights, **more))

    return route


def _groups(table, equal_sds):
    return bl.Groups(dict(iter(table.groupby("a").y)), equal_sds=equal_sds)


def groups(table, equal_sds=None):
    return _both(_groups(table, equal_sds))


def contrast(weights):
    return lambda table, equal_sds=None: _both(bl.contrast(_groups(table, equal_sds), weights))


def first_pair(table, equal_sds=None):
    pair = bl.pairwise_tests(_groups(table, equal_sds)).iloc[0]
    return pair.p, np.log(pair.bf10)


def two_groups(table, equal_sds=None):
    return _both(bl.TwoGroups(*(table.y[table.a == a] for a in ("a0", "a1")), equal_sds=equal_sds))


def trial(table, equal_sds=None):
    before = np.random.default_rng(0).normal(size=len(table))
    table = table.assign(t0=before, t1=before + table.y) if "y" in table else table
    which = {"pre": "t0", "post": "t1", "by": "a", "order": ["a0", "a1"]}
    return _both(bl.controlled_trial(table, **which, **_real(table), equal_sds=equal_sds))


def correlation(table, equal_sds=None):
    return _both(bl.Correlation(table.x, table.y, equal_sds=equal_sds))


def counts(table, equal_sds=None):
    return _both(bl.Counts(table, flat_null=bool(equal_sds)))


def signs(table, equal_sds=None):
    return _both((bl.Paired(table.y, 0 * table.y) if equal_sds else bl.OneGroup(table.y)).ranks)


FIRST_TWO = {
    "TwoGroups": two_groups,
    "pairwise_tests": first_pair,
    "contrast": contrast({"a0": 1, "a1": -1}),
    "effect": effect("a", order=["a0", "a1"]),
    "controlled_trial": trial,
}
ALL_GROUPS = {"Groups": groups, "LinearModel": term("a")}

SHAPES = {
    "normal": lambda rng, n: rng.normal(size=n),
    "skewed": lambda rng, n: (rng.gamma(4, size=n) - 4) / 2,
    "rated": lambda rng, n: rng.choice([-2.0, -1, 0, 1, 2], n, p=[0.06, 0.25, 0.38, 0.25, 0.06]),
}


def grouped(rng, ns, sds=1, shape="normal", shift=0.0, levels_of_b=1):
    """Groups whose true means are all 0, but for a `shift` in the first."""
    cell = np.repeat(np.arange(len(ns)), ns)
    y = SHAPES[shape](rng, len(cell)) * np.broadcast_to(sds, len(ns))[cell] + shift * (cell == 0)
    table = pd.DataFrame({"a": [f"a{i}" for i in cell // levels_of_b], "y": y})
    return table.assign(b=[f"b{i}" for i in cell % levels_of_b]) if levels_of_b > 1 else table


def sloped(rng, n, kind, slope=0.0):
    """A predictor, and scores whose spread may grow with it."""
    x, sd = {
        "even": lambda: (rng.normal(size=n), 1),
        "gamma": lambda: (x := rng.gamma(3, size=n), 1 + x),
        "lognormal": lambda: (x := rng.lognormal(0, 0.6, n), x),
    }[kind]()
    return pd.DataFrame({"x": x, "y": slope * x + sd * rng.normal(size=n)})


def repeated(rng, ns, sds=1, times=3, fan=0.0):
    """A wide table. With a `fan`, people drift apart over time, which breaks sphericity."""
    table = grouped(rng, ns, sds)
    sd = np.repeat(np.broadcast_to(sds, len(ns)), ns)[:, None]
    noise = rng.normal(size=(len(table), times)) + fan * rng.normal(
        size=(len(table), 1)
    ) * np.arange(times)
    scores = pd.DataFrame(table.y.to_numpy()[:, None] + sd * noise).add_prefix("t")
    return scores.assign(a=table.a) if len(ns) > 1 else scores


def unequal_slopes(rng):
    """Groups that start 1 SD apart, and whose lines cross at the mean of everyone."""
    table = grouped(rng, (15, 45), 0.6)
    first = table.a == "a0"
    x = rng.normal(size=60) + first - 0.25
    return table.assign(x=x, y=table.y + np.where(first, 0.9, 0.1) * x)


def dropouts(rng, n=40, by_score=True):
    """A trial in which one arm loses 30% of its people: those who began highest, or any."""
    table = repeated(rng, (n, n), times=2)
    rank = (table.t0[:n] if by_score else pd.Series(rng.random(n))).rank(pct=True)
    table.loc[rank.index[rank > 0.7], "t1"] = np.nan
    return table


def sparse(rng, rows, each, shares):
    """Counts from rows that all have the same true shares."""
    return rng.multinomial(each, np.divide(shares, sum(shares)), rows)
