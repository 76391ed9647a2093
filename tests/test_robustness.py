"""Every public call, with one argument swapped for something that students really pass."""

import ast
import faulthandler
import inspect
import os
import random
import re
import sys
import traceback
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from matplotlib.axes import Axes
from scipy import stats

import bayeslab as bl
from bayeslab.numerics.densities import noncentral_t_logpdf
from tests.calls import CALLS, parse, prepare, sizes

NUMBERS = ["0", "1", "2", "-1", "0.5", "95", "1e-40", "1e12", "-1e12", "1e300", "nan", "inf"]
NUMBERS += ["1 - 1e-16", "True", "np.float32(0.5)"]
COLUMNS = ["[]", "[1]", "[3, 3, 3]", "(1, -1)", "[0.2, 0.5]", "['1', '2']", "[1, inf, 2]"]
COLUMNS += ["[[1, 2], [3]]", "np.ones((2, 2))", "pd.Series([1, None, 3, 7], dtype='Int64')"]
COLUMNS += ["[nan, nan, nan]", "(-1e12, 1e12)", "{'a': 1, 'b': 2}", "{}", "{1, 2, 3}"]
TABLES = ["table(8)", "table(8)[['pre']]", "studies(5)[:0]", "studies(5) * nan", "table(8).group"]
OTHERS = ["None", "...", "'0.5'", "''", "'group'", "'pre'", "bl.Normal", "posterior().hdi"]
BELIEFS = ["bl.Point(0)", "bl.Beta(0.5, 0.5)", "bl.Normal(100, 15)", "bl.Cauchy(0, 1e12)"]
STUDIES = ["bl.Binomial(0, 1)", "bl.OneGroup.from_t([1, 2], 9)", "bl.TwoGroups.from_t(500, 2, 2)"]
STUDIES += [
    "groups(5)",
    "mixed(20)",
    "estimate()",
    "bl.Ratio(2, 0.3)",
    "bl.Correlation.from_r(0.99, 4)",
]
STUDIES += ["bl.TwoRates(bl.Binomial(0, 5), bl.Binomial(5, 5))", "bl.bayes_factor(two_groups(5))"]
MISTAKES = NUMBERS + COLUMNS + TABLES + OTHERS + BELIEFS + STUDIES

# BAYESLAB_SWAPS=1000 tries every swap, which takes some minutes.
SWAPS_PER_ARGUMENT = int(os.environ.get("BAYESLAB_SWAPS", 6))
PACKAGE = Path(bl.__file__).parent
# These rightly hand back a NaN that they were given or asked to make, or warn of a row left out.
AS_ASKED = re.compile(
    r"(name=|because=|vote\(|'5.1', )\[?nan|publish\(studies\(5\) \* nan"
    r"|missing=(?!\['\?)|header_row=0,"
)
PLUMBING = {"from_log", "from_log_weights", "to_log"}  # Shared between files, and not for users.


def swaps(code):
    """For each argument, the call with each mistake in its place."""
    call = parse(code)
    for place in range(len(call.args) + len(call.keywords)):
        changed = []
        for mistake in MISTAKES:
            call, node = parse(code), ast.parse(mistake, mode="eval").body
            if place < len(call.args):
                call.args[place] = node
            else:
                call.keywords[place - len(call.args)].value = node
            changed.append(ast.unparse(call))
        yield changed


def assert_sound(result):
    """No NaN in a result, or in anything that a notebook would show of it."""
    shown = []
    if isinstance(result, Axes):
        shown += [text.get_text() for ax in result.figure.axes for text in ax.texts]
        assert np.isfinite([result.get_xlim(), result.get_ylim()]).all()
    elif isinstance(result, np.ndarray | float):
        assert not np.isnan(result).any()
    elif isinstance(result, pd.DataFrame | pd.Series):
        explained = "planned for" in result and result["planned for"].str.startswith("No plan")
        assert not pd.isna((result[~explained] if np.any(explained) else result).to_numpy()).any()
    else:
        shown.append(repr(result))
        shown += [result._repr_html_()] if hasattr(result, "_repr_html_") else []
        shown += [result.report()] if hasattr(result, "report") else []
    assert not re.search(r"\bnan\b", " ".join(shown)), shown


def is_our_own(error):
    """Whether the package raised this on purpose, and did not let it leak from a library."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    return Path(last.filename).is_relative_to(PACKAGE) and last.line.startswith("raise ")


def check(code, n):
    if AS_ASKED.search(code):
        return
    call = prepare(code, n)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        try:
            assert_sound(call())
        except (ValueError, TypeError, FileNotFoundError) as error:
            if not is_our_own(error):
                raise
        finally:
            pyplot.close("all")


@pytest.fixture(autouse=True)
def _a_hang_ends_the_run():
    faulthandler.dump_traceback_later(60 * SWAPS_PER_ARGUMENT, exit=True, file=sys.__stderr__)
    yield
    faulthandler.cancel_dump_traceback_later()


def test_the_table_has_every_public_name():
    called = {ast.unparse(parse(code).func) for code in CALLS}
    methods = {name.rpartition(".")[2] for name in called if "(" in name}
    missing = [name for name in bl.plot.__all__ if f"bl.plot.{name}" not in called]
    for name in bl.__all__:
        public = getattr(bl, name)
        only_from_table = public in (bl.LinearModel, bl.Scale)
        if not (inspect.isabstract(public) or only_from_table) and f"bl.{name}" not in called:
            missing.append(name)
        for member, value in vars(public).items() if inspect.isclass(public) else ():
            if member.startswith("_") or member in PLUMBING:
                continue
            if isinstance(value, classmethod) and f"bl.{name}.{member}" not in called:
                missing.append(f"{name}.{member}")
            if inspect.isfunction(value) and member not in methods:
                missing.append(f"{name}.{member}")
    assert missing == [], "Add a line for each to tests/calls.py."


@pytest.mark.parametrize("code", CALLS)
def test_a_mistaken_argument_gets_an_answer_or_a_clear_error(code):
    small = sizes(code)[0]
    prepare(code, small)()  # The call itself must not be refused.
    check(code, small)
    rng = random.Random(code)
    for changed in swaps(code):
        for call in rng.sample(changed, min(SWAPS_PER_ARGUMENT, len(changed))):
            print(call)  # Shown on a failure.
            check(call, small)


@pytest.mark.parametrize(
    "name, settings, box, slips",
    [
        ("count_the_heads", {}, "heads", [-1, 2.5, 1e9]),
        ("count_the_heads", {}, "flips", [0, 1e300]),
        ("fit_and_complexity", {}, "hypothesis", ["", "a <", "$x^$"]),
        ("rival_theories", {}, "hypotheses", [" ", "1e999", "9" * 400]),
        ("true_effect", {"source": "my own: two groups"}, "n1", [1, 2.5, -1e12]),
        ("true_effect", {"source": "my own: two groups"}, "t", [1e300, np.inf]),
        ("prior_width", {"design": "two groups"}, "n2", [0, np.nan]),
    ],
)
def test_an_explorer_explains_an_impossible_setting_and_recovers(name, settings, box, slips):
    explorer = getattr(bl.explore, name)(**settings)
    for slip in slips:
        frame = explorer.frame(explorer.settings | {box: slip})
        assert frame.sentence and frame.picture is None
    assert explorer.frame(explorer.settings).sentence == explorer.sentence


@pytest.mark.parametrize(
    "code, words",
    [
        ("posterior().hdi(95)", "write 0.95"),
        ("posterior().between(1, 0)", "must come first"),
        ("posterior().above(1e20)", "leaves nothing"),
        ("posterior().prob(above=0, inclusive='no')", "True or False"),
        ("bl.Normal(0, -1)", "above 0"),
        ("bl.OneGroup([5])", "at least 2"),
        ("bl.OneGroup(['4', '5'])", "found the text"),
        ("bl.Region([(0.4, 0.1)])", "in order"),
        ("bl.Estimate.from_interval(1, 9, level=1e-40)", "too close to 0"),
        ("bl.magnitude_decision(estimate(), 0.2, baseline_sd=True)", "not True"),
        ("bl.t_test_sample_size(0.5, whole='no')", "True or False"),
        ("bl.simulate_studies(bl.Point(0), 20, studies=1e12)", "at most"),
    ],
)
def test_a_mistake_that_has_no_right_answer_is_refused(code, words):
    with pytest.raises((ValueError, TypeError), match=words):
        prepare(code, None)()


@pytest.mark.parametrize(
    "scores",
    [
        (4, 6, None, 11),
        {"a": 4, "b": 6, "c": 11}.values(),
        np.array([4, 6, 11], dtype=np.uint8),
        np.ma.masked_equal([4, 6, 999, 11], 999),
        pd.Series([4, 6, None, 11], dtype="Int64", index=[9, 9, 2, 0]),
        pd.Series([4, 6, None, 11], dtype="category"),
        pd.Series([4, 6, pd.NA, 11], dtype=object),
    ],
)
def test_scores_give_the_same_answer_in_any_container(scores):
    assert bl.OneGroup(scores).t == pytest.approx(7 / (13 / 3) ** 0.5)


def test_a_prior_with_no_closed_form_predicts_the_most_trials():
    """A rate that is uniform up to 0.5 gives each count in that range the same chance."""
    chances = bl.predict(bl.Uniform(0, 0.5), trials=100_000)
    assert chances[:48_000].to_numpy() == pytest.approx(2 / 100_001, rel=1e-8)
    assert chances.sum() == pytest.approx(1)


def test_the_likelihood_stays_smooth_at_a_huge_t():
    """There t is the noncentrality over s, where df * s**2 is chi-squared."""
    t, df, s = 1e15, 38, np.array([0.8, 1, 1.3])
    expected = stats.chi2.logpdf(df * s**2, df) + np.log(2 * df * s**2 / t)
    assert noncentral_t_logpdf(t, df, s * t) == pytest.approx(expected, abs=1e-8)


def test_draws_from_a_numerical_distribution_are_its_quantiles():
    belief = bl.Normal(0, 1).outside(-4, 4.2)
    draws = belief.sample(50_000, rng=1)
    tails = stats.norm.sf(4) + stats.norm.sf(4.2)
    shares = np.where(draws < 0, stats.norm.cdf(draws), tails - stats.norm.sf(draws)) / tails
    assert np.abs(shares - np.random.default_rng(1).random(50_000)).max() < 1e-5
