"""What studies and models share: they cannot be changed, and they know where they came from."""

from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from bayeslab.arrays import Floats, Numbers
from bayeslab.formatting import listed
from bayeslab.prose import apa
from bayeslab.prose.paragraph import joined
from bayeslab.result import Reportable, Summary

ORIGIN = ("outcome", "adjustment", "dropped", "losses", "excluded", "other_groups")
POOLED, SEPARATE = ", assuming equal variances", ", allowing for unequal variances"
ROBUST = ", with a robust (HC3) standard error"


class ClassicalTest(NamedTuple):
    """What a study or a model has to say for its significance test."""

    method: str
    null_hypothesis: str
    symbol: str  # What the statistic is called, such as "t".
    statistic: Numbers
    p: Numbers
    df: Numbers | None = None
    estimate: Numbers | None = None
    interval: tuple[Numbers, Numbers] | None = None  # Two-sided, at level 1 - alpha.
    remark: str = ""  # A sentence on how far the p value can be trusted.
    table: pd.DataFrame | None = None  # For an analysis of variance: a row a term.
    r_squared: float | None = None
    adjusted_r_squared: float | None = None
    by_term: bool = False  # Whether the table is the finding, as in a linear model.
    covers_all: bool = True  # If not, p is that of the strongest term, times the number of terms.


class Scores(NamedTuple):
    """Raw scores by name, and how a picture should lay them out."""

    columns: dict[str, Floats]
    layout: str = "groups"  # Or "pairs", or "scatter".
    null: float | None = None


class Record(Reportable, Summary):
    """The summary of a data set. A field can be set once, and never changed."""

    outcome: str = ""  # What was measured, if the data name it.
    adjustment: str = ""  # Such as "age = 40".
    dropped: int = 0  # Values, or pairs, left out because of a gap.
    losses: str = ""  # How those fell among the groups, such as "3 of 20 in a and 0 of 20 in b".
    excluded: int = 0  # Values, or pairs, that the user left out with drop=. Not in `dropped`.
    other_groups: tuple[str, ...] = ()  # Groups of a table that are not part of the study.

    @classmethod
    def _of(cls, **fields: Any) -> Self:
        """Make one from fields that are already checked."""
        record = cls.__new__(cls)
        record._store(**fields)
        return record

    def _store(self, **fields: Any) -> None:
        for value in fields.values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False
        vars(self).update(fields)

    def _replace(self, **fields: Any) -> Self:
        kept = {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }
        return self._of(**(kept | fields))

    def __setattr__(self, name: str, value: object) -> None:
        if name in vars(self):
            raise AttributeError("A study cannot be changed. Make a new one instead.")
        super().__setattr__(name, value)

    @property
    def _scores(self) -> Scores | None:
        """The raw scores, if they are known."""
        return None

    @property
    def _tally(self) -> pd.DataFrame | None:
        """How many in each group gave each answer, if there are only a few answers."""
        return None

    @property
    def _design(self) -> str:
        """Who was measured, such as "two independent groups"."""
        return vars(self).get("design_words", "")

    @property
    def _origin(self) -> dict[str, Any]:
        """The fields that an effect takes over from the data that it is worked out from."""
        words = {"design_words": self._design, "_descriptives": self._descriptives}
        return {name: getattr(self, name) for name in ORIGIN} | words

    # Words for a report

    _spreads = ""  # What is assumed about the groups' variances: POOLED, SEPARATE or nothing.
    _factor_source = "Jeffreys, 1961"  # The work to cite for its Bayes factor.

    @property
    def _on_outcome(self) -> str:
        return f" on {apa.quoted(self.outcome)}" if self.outcome else ""

    def _descriptives(self) -> str:
        """Who was measured on what, and how they scored."""
        if self._design:
            return f"The data{self._on_outcome} came from {self._design}."
        return f"The outcome was {apa.quoted(self.outcome)}." if self.outcome else ""

    def _effect_size(self, level: float | None = None) -> str:
        """Such as "d = 0.52", with its confidence interval if given a `level`."""
        return ""

    @property
    def _rival(self) -> "Record | None":
        """The same data under other assumptions, whose test can check this one's."""
        return None

    def _notes(self) -> str:
        groups = apa.series(map(apa.quoted, self.other_groups))
        losses = self.losses and f" ({self.losses})"
        left_out = apa.series(
            words
            for applies, words in [
                (self.dropped, f"{apa.count(self.dropped, 'case')} with missing data{losses}"),
                (self.excluded, f"{apa.count(self.excluded, 'case')} judged invalid"),
                (groups, f"the group{'s' * (len(self.other_groups) > 1)} {groups}"),
            ]
            if applies
        )
        return joined(
            [
                self._descriptives(),
                left_out and f"This excludes {left_out}.",
                self.adjustment and f"The effect was adjusted to {self.adjustment}.",
            ]
        )

    def _left_out_rows(self, what: str = "") -> dict[str, str]:
        """The same, as the last rows of a table."""
        rows = [
            (self.adjustment, "adjusted to", self.adjustment),
            (self.dropped, f"{what} dropped", f"{self.dropped} (missing data)"),
            (self.losses, "dropped by group", self.losses),
            (self.excluded, f"{what} excluded", f"{self.excluded} (by drop=)"),
            (self.other_groups, "groups left out", listed(self.other_groups)),
        ]
        return {label.strip(): text for applies, label, text in rows if applies}
