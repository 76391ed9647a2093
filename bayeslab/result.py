"""How results show themselves, in a terminal and in a notebook."""

from __future__ import annotations

from abc import ABC, abstractmethod

import numpy as np
import pandas as pd

from bayeslab.arrays import Numbers
from bayeslab.formatting import html_table
from bayeslab.prose.apa import software
from bayeslab.prose.paragraph import Paragraph, joined


def require_single(number: Numbers, problem: str = "A report is about one study.") -> None:
    """Refuse a batch of studies, for which `number` would be an array."""
    if np.ndim(number):
        raise ValueError(f"{problem} Loop over study.each().")


class Summary(ABC):
    """Anything that shows itself as a title above a few labelled rows."""

    @abstractmethod
    def _title(self) -> str: ...

    @abstractmethod
    def _rows(self) -> dict[str, str]: ...

    def __repr__(self) -> str:
        rows = self._rows()
        width = max(map(len, rows), default=0)
        lines = (f"  {label:<{width}}  {value}" for label, value in rows.items())
        return "\n".join([self._title(), *lines])

    def _repr_html_(self) -> str:
        return html_table(list(self._rows().items()), title=self._title())


class Reportable:
    """The parts of a report. Each is plain text, or a Paragraph from `say` if it has symbols."""

    def _notes(self) -> str:
        """What a reader must know about the data. Several findings on one study say it once."""
        return ""

    def _finding(self) -> str:
        """What the analysis found, with its method and its priors."""
        return ""

    def _robustness(self) -> str:
        """What another reasonable prior or method would have found."""
        return ""

    def _tables(self) -> list[pd.DataFrame]:
        """What follows the paragraph in a Word file, each from `statistics_table`."""
        return []


class Result(Reportable, Summary):
    """The answer of an analysis. Subclass it with `@dataclass(frozen=True, repr=False)`."""

    def report(self) -> Paragraph:
        """Sentences fit for a paper, in APA style. `bl.save_report` puts them in a Word file."""
        return joined([self._notes(), self._finding(), self._robustness(), software()])
