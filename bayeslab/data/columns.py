"""The names in a table: of its columns, and of the groups and people in them."""

import re
import unicodedata
from collections.abc import Collection, Hashable, Iterable
from typing import TypeVar

import pandas as pd

from bayeslab.formatting import listed

VALUE_LABELS = "value_labels"  # The key in a table's `attrs` for what an SPSS file's codes mean.
CELL_LABELS = "cell_labels"  # And that for labels that stood in its cells, as in "7 - Extremely".
_ID_HEADING = re.compile(
    r"(participante?|subj(ect)?|sub|sujeto?|person|patient|respondent|student|pupil|athlete|player"
    r"|child|user|worker|animal|rat|mouse|pp[nt]?|vpn?|versuchsperson|proband|teilnehmer|prolific)"
    r"s?(p?id|n[or]|num(ber|mer)?|code|name)?|[ps]?id(n[or]|number)?"
)
# A step of a scale with its label. "5 or more" and "18 - 24 years" are not steps.
_NUMBERED = re.compile(r"([-+−]?\d+) *[-–—=:.(\n]\s*[^\W\d]\D*|[^\W\d]\D*?[(=\n] *([-+−]?\d+)\)?")
Found = TypeVar("Found", bound=Hashable)


def find_name(wanted: Hashable, names: Collection[Found], kind: str = "column") -> Found:
    """The one of `names` that is meant. Capitals and spaces matter only if they tell two apart."""
    for form in (str, as_name, gist):
        matches = [name for name in names if form(name) == form(wanted)]
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise ValueError(f"More than one {kind} is named {wanted!r}. Give each its own name.")
    raise ValueError(f"There is no {kind} named {wanted!r}. Choose from {listed(names)}.")


def value_labels(table: pd.DataFrame, name: Hashable) -> dict[float, str]:
    """What a column's codes mean, if the table came from an SPSS file."""
    return table.attrs.get(VALUE_LABELS, {}).get(name, {})


def numbered_labels(cells: Iterable[object]) -> dict[str, int]:
    """The number in each cell that has both a number and its label.

    >>> numbered_labels(["7 - Extremely", "Not at all (1)", "4", "5 or more"])
    {'7 - Extremely': 7, 'Not at all (1)': 1}
    """
    found = {cell: _NUMBERED.fullmatch(cell.strip()) for cell in cells if isinstance(cell, str)}
    return {cell: int((m[1] or m[2]).replace("−", "-")) for cell, m in found.items() if m}


def place(name: Hashable, label: Hashable, cells: Iterable[object]) -> str:
    """Where a cell is. The first of its row's `cells` help to find it in the file."""
    start = ["blank" if pd.isna(c) is True else as_name(c)[:20] or "blank" for c in [*cells][:3]]
    return f"In the column {name!r}, row {label} (which starts: {', '.join(start)})"


def names_in(table: pd.DataFrame, name: Hashable) -> pd.Categorical:
    """A column as text, unchecked. Its categories are sorted."""
    name = find_name(name, table.columns)
    try:
        codes, values = pd.factorize(table[name], sort=True)
    except TypeError:
        codes, values = pd.factorize(table[name].map(str, na_action="ignore"), sort=True)
    labels = value_labels(table, name)
    if labels and len({*map(labels.get, values)} - {None}) < len(values):
        labels = {}  # Without a label of its own for each, the codes are the better names.
    texts = [as_name(labels.get(value, value)) or None for value in values.tolist()]
    return pd.Categorical([*texts, None], [text for text in dict.fromkeys(texts) if text])[codes]


def names_people(heading: Hashable) -> bool:
    """Whether a column's heading says that it tells people apart, as "ID" and "subject_nr" do."""
    return bool(_ID_HEADING.fullmatch(re.sub(r"[\W_]", "", str(heading).casefold())))


def as_name(value: object) -> str:
    """A cell as a name: 2.0 is "2", and spaces at the ends do not count."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return unicodedata.normalize("NFC", " ".join(str(value).split()))


def gist(value: object) -> str:
    """What is left of a name without its capitals, accents, spaces and final full stop."""
    text = unicodedata.normalize("NFKD", as_name(value)).casefold()
    return re.sub(r"[\s\u0300-\u036f\u200b-\u200d\ufeff]|[.,;]$", "", text)
