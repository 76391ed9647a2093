"""Bayesian alternatives to significance testing.

A prior and a study give a posterior, and each school of inference asks its own question of them.
"""

import importlib
from types import ModuleType

from bayeslab.course.checking import check, hint, solution
from bayeslab.course.guesses import guess, reveal
from bayeslab.course.voting import vote
from bayeslab.data.bundled import catalogue, load_table
from bayeslab.data.read import read_table
from bayeslab.data.scale import Scale
from bayeslab.data.stories import reading_study
from bayeslab.distributions.base import Distribution
from bayeslab.distributions.elicit import prior_from_interval
from bayeslab.distributions.families import Beta, Cauchy, Normal, StretchedBeta, StudentT, Uniform
from bayeslab.distributions.mixture import Mixture
from bayeslab.distributions.point import Point
from bayeslab.distributions.region import Region
from bayeslab.inference.classical.equivalence import equivalence_test, minimal_effects_test
from bayeslab.inference.classical.significance import significance_test
from bayeslab.inference.estimation.best import best
from bayeslab.inference.estimation.rope import rope_decision
from bayeslab.inference.factors.bayes_factor import bayes_factor
from bayeslab.inference.factors.curves import bayes_factor_by_n, bayes_factor_by_width
from bayeslab.inference.magnitude.athlete import athlete_change, athlete_trend, case_series
from bayeslab.inference.magnitude.decision import magnitude_decision
from bayeslab.inference.magnitude.variation import change_error, individual_responses, typical_error
from bayeslab.inference.many_studies.learn import learn_prior
from bayeslab.inference.many_studies.meta import meta_analysis
from bayeslab.inference.models.compare import compare_models
from bayeslab.inference.models.contrasts import contrast, pairwise_tests
from bayeslab.inference.models.correlations import correlations
from bayeslab.inference.schools.verdicts import verdicts
from bayeslab.inference.theories.compare import compare_hypotheses, fraction_sensitivity
from bayeslab.inference.updating.bayes_table import bayes_table
from bayeslab.inference.updating.predict import predict
from bayeslab.inference.updating.update import update
from bayeslab.paper.save import save_report
from bayeslab.planning.bayesian import (
    bayes_factor_chances,
    bayes_factor_sample_size,
    hdi_sample_size,
)
from bayeslab.planning.full_support import (
    full_support_evidence,
    full_support_power,
    full_support_sample_size,
    spaced_means,
)
from bayeslab.planning.magnitude import magnitude_sample_size, sample_sizes
from bayeslab.planning.plans import plan_study
from bayeslab.planning.power import (
    anova_power,
    anova_sample_size,
    t_test_power,
    t_test_sample_size,
)
from bayeslab.simulation.magnitude_errors import magnitude_error_rates
from bayeslab.simulation.peeking import p_at_each_look, simulate_peeking
from bayeslab.simulation.picking import publish, simulate_many_tests
from bayeslab.simulation.repeated import repeat_study
from bayeslab.simulation.scoring import score_rules, simulate_sequential
from bayeslab.simulation.two_stage import keep_studies_near, simulate_studies
from bayeslab.studies.base import Study
from bayeslab.studies.binomial import Binomial
from bayeslab.studies.correlation import Correlation
from bayeslab.studies.counts import Counts
from bayeslab.studies.estimate import Estimate
from bayeslab.studies.groups import Groups
from bayeslab.studies.linear.model import LinearModel
from bayeslab.studies.one_group import OneGroup, Paired
from bayeslab.studies.ratios import Percent, Ratio
from bayeslab.studies.trials import controlled_trial, crossover
from bayeslab.studies.two_groups import TwoGroups
from bayeslab.studies.two_rates import TwoRates

__all__ = [
    "Beta",
    "Binomial",
    "Cauchy",
    "Correlation",
    "Counts",
    "Distribution",
    "Estimate",
    "Groups",
    "LinearModel",
    "Mixture",
    "Normal",
    "OneGroup",
    "Paired",
    "Percent",
    "Point",
    "Ratio",
    "Region",
    "Scale",
    "StretchedBeta",
    "StudentT",
    "Study",
    "TwoGroups",
    "TwoRates",
    "Uniform",
    "anova_power",
    "anova_sample_size",
    "athlete_change",
    "athlete_trend",
    "bayes_factor",
    "bayes_factor_by_n",
    "bayes_factor_by_width",
    "bayes_factor_chances",
    "bayes_factor_sample_size",
    "bayes_table",
    "best",
    "case_series",
    "catalogue",
    "change_error",
    "check",
    "compare_hypotheses",
    "compare_models",
    "contrast",
    "controlled_trial",
    "correlations",
    "crossover",
    "equivalence_test",
    "fraction_sensitivity",
    "full_support_evidence",
    "full_support_power",
    "full_support_sample_size",
    "guess",
    "hdi_sample_size",
    "hint",
    "individual_responses",
    "keep_studies_near",
    "learn_prior",
    "load_table",
    "magnitude_decision",
    "magnitude_error_rates",
    "magnitude_sample_size",
    "meta_analysis",
    "minimal_effects_test",
    "p_at_each_look",
    "pairwise_tests",
    "plan_study",
    "predict",
    "prior_from_interval",
    "publish",
    "read_table",
    "reading_study",
    "repeat_study",
    "reveal",
    "rope_decision",
    "sample_sizes",
    "save_report",
    "score_rules",
    "significance_test",
    "simulate_many_tests",
    "simulate_peeking",
    "simulate_sequential",
    "simulate_studies",
    "solution",
    "spaced_means",
    "t_test_power",
    "t_test_sample_size",
    "typical_error",
    "update",
    "verdicts",
    "vote",
]


def __getattr__(name: str) -> ModuleType:
    """Load `plot` and `explore` on first use: matplotlib and ipywidgets are slow to import."""
    if name in ("plot", "explore"):
        return importlib.import_module(f"bayeslab.{name}")
    raise AttributeError(f"module 'bayeslab' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "explore", "plot"]
