"""Whole tables of linear models, from the data to the Bayes factors, beside R's BayesFactor."""

import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import bayeslab as bl
from benchmarks import r_bayesfactor
from benchmarks.timing import duration, print_table, seconds
from tests.linear_tables import simulated

ANOVA, REGRESSION = "anovaBF(y ~ {}, d)", "regressionBF(y ~ {}, d)"
PERSON = 'anovaBF(y ~ {} + id, d, whichRandom = "id")'
# JASP's five models, each with the person and the person by each factor.
SLOPES = """do.call(c, lapply(c("", "u +", "v +", "u + v +", "{} +"), function(terms)
  lmBF(as.formula(paste("y ~", terms, "id + id:u + id:v")), d, whichRandom = "id")))"""
DESIGNS: dict[str, tuple[dict[str, Any], str | None]] = {
    "2 x 2 between, 80 people": ({"between": (2, 2), "sizes": 20}, ANOVA),
    "2 x 3 between, unequal, 87 people": ({"between": (2, 3), "sizes": range(12, 18)}, ANOVA),
    "2 x 2 x 2 between, 120 people": ({"between": (2, 2, 2), "sizes": 15}, ANOVA),
    "Regression, 4 predictors, 100 people": ({"covariates": 4, "sizes": 100}, REGRESSION),
    "Regression, 12 predictors, 200 people": ({"covariates": 12, "sizes": 200}, REGRESSION),
    "2 x 3 mixed, 40 people": ({"between": (2,), "within": (3,), "sizes": 20}, PERSON),
    "2 x 2 within, 20 people": ({"within": (2, 2), "sizes": 20}, SLOPES),
    "2 x 3 within, 20 people": ({"within": (2, 3), "sizes": 20}, SLOPES),
    "2 x 2 within, 100 people": ({"within": (2, 2), "sizes": 100}, SLOPES),
    "2 x 2 within, 1,000 people": ({"within": (2, 2), "sizes": 1000}, None),
    "2 x 2 within, 10,000 people": ({"within": (2, 2), "sizes": 10_000}, None),
}

# Prints the seconds, and the log Bayes factor of the full model against the null, of each run.
_SCRIPT = """
suppressMessages(library(BayesFactor)); options(BFprogress = FALSE); set.seed(1)
d <- read.csv("{path}", stringsAsFactors = TRUE); d$id <- factor(d$id)
spent <- 0
while (spent < 2) {{
  took <- system.time(bf <- suppressMessages({call}))[["elapsed"]]; spent <- spent + took
  logs <- extractBF(bf, logbf = TRUE)$bf; sizes <- nchar(names(bf)$numerator)
  cat(took, logs[max(which(sizes == max(sizes)))] - {has_null} * logs[1], "\\n")
}}
"""


def _ours(table: pd.DataFrame, options: dict[str, Any]) -> pd.DataFrame:
    return bl.compare_models(bl.LinearModel.from_table(table, **options, equal_sds=True)).table


def _in_r(table: pd.DataFrame, options: dict[str, Any], call: str) -> np.ndarray:
    terms = " * ".join(options["by"]) or " + ".join(options["covariates"])
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder, "table.csv"), index=False)
        fields = {"path": path.as_posix(), "call": call.format(terms)}
        printed = r_bayesfactor.rscript(_SCRIPT.format(**fields, has_null=int(call == SLOPES)))
    return np.loadtxt(printed.splitlines(), ndmin=2)


def _rows(names: Sequence[str]) -> Iterator[list[str]]:
    has_r = r_bayesfactor.version() is not None
    for name, (design, call) in DESIGNS.items():
        if names and not any(part in name for part in names):
            continue
        table, options = simulated(np.random.default_rng(1), **design, effect=0.3)
        logs = _ours(table, options).log_bf10
        full = logs[max(logs.drop("null model").index, key=len)]
        runs = _in_r(table, options, call) if call and has_r else None
        time = seconds(partial(_ours, table, options))
        if runs is None:
            yield [name, duration(time), "–", "–", f"{full:.3f}", "–"]
            continue
        theirs, ends = np.median(runs[:, 0]), (runs[:, 1].min(), runs[:, 1].max())
        spread = " to ".join(dict.fromkeys(f"{end:.3f}" for end in ends))
        yield [
            name,
            duration(time),
            duration(theirs),
            f"{theirs / time:,.0f}",
            f"{full:.3f}",
            spread,
        ]


def _with_reports() -> Iterator[list[object]]:
    """The largest tables. A report weighs them twice more, with other priors."""
    for between, covariates in [((2, 2, 2), 4), ((2, 2, 2), 8), ((2, 2, 3), 8)]:
        table, options = simulated(np.random.default_rng(1), between, (), 25, covariates, 0.3)
        model = bl.LinearModel.from_table(table, **options)
        time = seconds(partial(lambda model: bl.compare_models(model).report(), model))
        yield [" x ".join(map(str, between)), covariates, duration(time)]


def main(names: Sequence[str]) -> None:
    header = ["Design", "bayeslab", "R", "Times as fast", "ln BF₁₀, full model", "The same in R"]
    print_table(header, _rows(names))
    print_table(["Groups", "Covariates", "Models, with the report"], _with_reports())
