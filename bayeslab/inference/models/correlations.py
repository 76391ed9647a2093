"""The correlation of every pair of some columns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import log

import numpy as np
import pandas as pd

from bayeslab import validate
from bayeslab.arrays import Floats
from bayeslab.data.checked import CheckedTable, Marks, Names
from bayeslab.data.columns import as_name
from bayeslab.data.people import require_people
from bayeslab.data.ratings import RatingReader
from bayeslab.distributions.from_scipy import Prior, as_distribution
from bayeslab.formatting import level_text, listed
from bayeslab.inference.classical.significance import significance_test
from bayeslab.inference.factors.bayes_factor import bayes_factor
from bayeslab.inference.factors.result import BayesFactor
from bayeslab.inference.factors.wording import bf_text, conclusions_differ
from bayeslab.inference.updating.other_priors import other_priors
from bayeslab.inference.updating.update import update
from bayeslab.prose import apa
from bayeslab.prose.paragraph import Paragraph, Run, joined, say
from bayeslab.prose.references import cite
from bayeslab.prose.tables import statistics_table
from bayeslab.result import Result
from bayeslab.studies.base import Study
from bayeslab.studies.correlation import Correlation
from bayeslab.studies.kendall import Kendall
from bayeslab.studies.samples import complete_pairs, named_pairs, range_text, summarise

__all__ = ["correlations"]

MOST_COLUMNS = 40
_MOST_IN_WORDS = 6
_SIDES = {"two-sided": "", "greater": ", kept above 0", "less": ", kept below 0"}
Pair = tuple[str, str]


@dataclass(frozen=True, repr=False, eq=False)
class Correlations(Result):
    """`table` has a line for each pair of columns, and `studies[first, second]` is its study.

    A pair that has no correlation has a blank line, and its reason is in `blanks`.
    """

    studies: dict[Pair, Study]
    blanks: dict[Pair, str]
    symbol: str  # "r" or "tau".
    prior: Prior
    alternative: str
    level: float
    ranges: dict[str, str]
    excluded: int
    summaries: dict[str, str]  # Each column's descriptives.

    @cached_property
    def _factors(self) -> list[BayesFactor]:
        studies = self.studies.values()
        return [bayes_factor(one, self.prior, alternative=self.alternative) for one in studies]

    @cached_property
    def table(self) -> pd.DataFrame:
        """For each pair: n, the observed correlation, its HDI, the Bayes factor and p."""
        lines = []
        for study, factor in zip(self.studies.values(), self._factors, strict=True):
            hdi = update(self.prior, study).hdi(self.level)
            p = significance_test(study, self.alternative).p
            lines.append(
                (study._size, study.observed, hdi.low, hdi.high, factor.bf10, factor.log_bf10, p)
            )
        pairs = pd.MultiIndex.from_tuples(list(self.studies), names=["first", "second"])
        table = pd.DataFrame(
            lines, pairs, ["n", self.symbol, "low", "high", "bf10", "log_bf10", "p"]
        )
        return table.reindex(list(combinations(self.ranges, 2)))

    def _pairs_in_words(self) -> dict[str, str]:
        symbol, side = next(iter(self.studies.values()))._symbol, self._factors[0]._h1_mark
        return {
            " and ".join(pair): say(
                "{} = {}, *BF*{} = {}, {}, *n* = {}",
                symbol,
                apa.with_interval(observed, (low, high), self.level, "HDI", bounded=True),
                Paragraph(Run(f"{side}0", "subscript")),
                bf_text(log_bf),
                apa.p_value(p),
                f"{n:,.0f}{self.studies[pair]._spreads}",
            )
            for pair, n, observed, low, high, _, log_bf, p in self.table.dropna().itertuples()
        }

    def _title(self) -> str:
        return "Pearson's correlations" if self.symbol == "r" else "Kendall's correlations"

    def _rows(self) -> dict[str, str]:
        excluded = {"values excluded": f"{self.excluded} (by drop=)"} if self.excluded else {}
        ranges = {f"scores, {name}": text for name, text in self.ranges.items()}
        blanks = {" and ".join(pair): f"blank, as {why}" for pair, why in self.blanks.items()}
        return self._pairs_in_words() | blanks | ranges | excluded

    def _notes(self) -> str:
        each = (say("{} ({})", apa.quoted(name), text) for name, text in self.summaries.items())
        return joined(
            [
                say("{} were estimated among {}.", self._title(), apa.series(each)),
                "Each pair used everyone who had both scores.",
                self._blanks_in_words,
                f"This excludes {apa.count(self.excluded, 'score')} judged invalid."
                * bool(self.excluded),
                "The likelihood of tau was a normal approximation." * (self.symbol == "tau"),
            ]
        )

    @property
    def _blanks_in_words(self) -> str:
        return joined(
            f"There is no correlation for {apa.series(map(apa.quoted, pair))}, as {why}."
            for pair, why in self.blanks.items()
        )

    def _finding(self) -> str:
        logs = self.table["log_bf10"].dropna().to_numpy()
        against = sum(f.log_bf10 < -log(3) and not f.only_refutes_h1() for f in self._factors)
        summary = say(
            "For each pair, a Bayes factor {} compared no correlation with {}{}. By a factor of 3 "
            "or more, the data favoured a correlation in {} of {}, and its absence in {}. No "
            "correction was made for the number of pairs.",
            cite(self._factors[0].study._factor_source),
            as_distribution(self.prior)._in_words(),
            _SIDES[self.alternative],
            apa.count(int(np.sum(logs > log(3)))),
            apa.count(len(logs), "pair"),
            apa.count(against),
        )
        pairs = [say("For {}, {}.", *pair) for pair in self._pairs_in_words().items()]
        best = [pairs[place] for place in np.sort(np.argsort(-logs)[:_MOST_IN_WORDS])]
        lead = f"The {len(best)} best supported follow." * (len(best) < len(pairs))
        return joined([summary, lead, *best])

    def _robustness(self) -> str:
        prior = as_distribution(self.prior)
        if not (others := other_priors(prior, self._factors[0].study)):
            return ""
        changed = 0
        for factor in self._factors:
            each = (bayes_factor(factor.study, h1, alternative=self.alternative) for h1 in others)
            changed += conclusions_differ([one.log_bf10 for one in (factor, *each)])
        count = apa.count(changed, "conclusion") if changed else "no conclusion"
        return f"With a prior {prior._rescaled_words}, {count} changed."

    def _tables(self) -> list[pd.DataFrame]:
        note = f"Low and high are the ends of the {level_text(self.level)} HDI."
        note += " Both tests are one-sided." * (self.alternative != "two-sided")
        uneven = [" with ".join(pair) for pair, study in self.studies.items() if study._spreads]
        if uneven:
            note += f" The errors allow for an uneven scatter in {apa.series(uneven)}."
        note = joined([note, self._blanks_in_words])
        shown = self.table.drop(columns="log_bf10")
        shown = shown.rename(columns={"low": "r_low", "high": "r_high"})
        return [statistics_table(shown, "Correlations", note)]


def correlations(
    table: pd.DataFrame,
    columns: Names,
    *,
    ranks: bool = False,
    prior: Prior | None = None,
    alternative: str = "two-sided",
    level: float = 0.95,
    levels: Names | None = None,
    drop: Marks = (),
    keep: Marks = (),
    independent: bool = False,
    equal_sds: bool | None = None,
) -> Correlations:
    """The correlation of each pair of `columns` in a `table`, with n, an HDI, a Bayes factor and p.

    Each pair is a `Correlation` of everyone who has both scores (Ly and others, 2016), or with
    `ranks=True` its Kendall's tau. `prior` serves as H1 and for the HDI, whose size is `level`.
    `alternative="greater"` or "less" makes both tests one-sided. `levels`, `drop`, `keep`,
    `independent` and `equal_sds` are as in `Correlation.from_table`.

    >>> import bayeslab as bl
    >>> found = correlations(bl.load_table("sleep"), ["drug_1", "drug_2"], equal_sds=True)
    >>> found.table[["n", "r", "bf10"]].round(2).to_numpy().tolist()
    [[10.0, 0.8, 10.41]]
    """
    checked, read = CheckedTable(table, drop, keep, independent), RatingReader(levels)
    names = [checked.find(name) for name in columns] if pd.api.types.is_list_like(columns) else []
    if not 2 <= len(names) == len({*map(as_name, names)}) <= MOST_COLUMNS:
        raise ValueError(
            f"Choose from 2 to {MOST_COLUMNS} different columns, as a list, from "
            f"{listed(checked.frame.columns)}."
        )
    scores = dict(zip(map(as_name, names), read(checked, names, None), strict=True))
    if not validate.flag(ranks, "ranks") and any(read.scales):
        raise ValueError("Labels have an order, but no mean and no SD. Pass ranks=True.")
    require_people(checked, np.sum(~np.isnan(list(scores.values())), axis=0) > 1)
    if ranks and equal_sds is not None:
        raise TypeError("equal_sds= is for Pearson's r. Ranks have no SD.")
    each = {pair: _study(pair, scores, ranks, equal_sds) for pair in combinations(scores, 2)}
    studies = {pair: study for pair, study in each.items() if isinstance(study, Study)}
    blanks = {pair: why for pair, why in each.items() if isinstance(why, str)}
    for pair, why in blanks.items() if not studies else ():
        raise ValueError(f"There is no correlation for {pair[0]!r} and {pair[1]!r}, as {why}.")
    found = Correlations(
        studies,
        blanks,
        "tau" if ranks else "r",
        next(iter(studies.values()))._default_prior() if prior is None else prior,
        alternative,
        validate.probability(level, "level"),
        {name: "none" if np.isnan(x).all() else range_text(x) for name, x in scores.items()},
        int(np.sum(list(checked.excluded.values()))),
        {
            name: "ordered answers" if scale else _summary(values[~np.isnan(values)], ranks)
            for (name, values), scale in zip(scores.items(), read.scales, strict=True)
        },
    )
    found.table  # noqa: B018 - so that a prior which does not fit is refused now.
    return found


def _summary(scores: Floats, ranks: bool) -> str:
    if len(scores) < 2:
        return apa.count(len(scores), "score")
    return apa.median(scores) if ranks else apa.mean_and_sd(scores.mean(), scores.std(ddof=1))


def _study(
    pair: Pair, scores: dict[str, Floats], ranks: bool, equal_sds: bool | None
) -> Study | str:
    """A pair's study, or the reason why it has none."""
    x, y, dropped = complete_pairs(*(scores[name] for name in pair))
    if len(x) < 3:
        return (
            f"{['nobody has', 'only one person has', 'only two people have'][len(x)]} both scores"
        )
    for name, values in zip(pair, (x, y), strict=True):
        if not summarise(values, name).sd:
            return f"there is no variation in {apa.quoted(name)}"
    if ranks:
        return Kendall(named_pairs(pair, (x, y), "scatter"))._replace(dropped=dropped)
    try:
        return Correlation(x, y, names=pair, equal_sds=equal_sds)._replace(dropped=dropped)
    except ValueError:  # Nothing else is left to go wrong.
        return "the points lie exactly on a line"
