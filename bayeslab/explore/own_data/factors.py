"""The groups in a column, and the conditions that a wide table's columns stand for."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any

import pandas as pd

from bayeslab.data.checked import may_be_gap
from bayeslab.data.columns import gist, names_in
from bayeslab.data.split import MOST_GROUPS, near_misses
from bayeslab.explore.controls import Settings
from bayeslab.explore.own_data.table import parts_of
from bayeslab.explore.refusal import Refusal


def groups_in(table: pd.DataFrame, column: str) -> list[str]:
    """The names in a column: numbers from the lowest, and words in the order of the file."""
    names = names_in(table, column)
    is_sorted = table[column].dtype.kind in "iuf"
    return [*(names.categories if is_sorted else names.dropna().unique())][:MOST_GROUPS]


def usual_groups(table: pd.DataFrame, column: str) -> list[str]:
    """Those of them that the student will not be asked about, as slips or as marks for a gap."""
    every, sizes = groups_in(table, column), names_in(table, column).value_counts()
    commonest = {gist(name): name for name in sizes.sort_values(kind="stable").index}
    slips = {rare for rare, _ in near_misses(sizes, every, every)}
    slips |= {name for name in every if may_be_gap(name) or sizes[name] == 1 < sizes.max() - 1}
    usual = [name for name in every if name == commonest[gist(name)] and name not in slips]
    if len(usual) == 2:  # The sign of a difference must not depend on the order of the rows.
        return [name for name in sizes.index if name in usual]
    return usual if len(usual) > 1 else every


def repeated_factors(values: Settings) -> tuple[list[str], Any]:
    """`within` and `columns` for a linear model. Names such as left_before give two factors."""
    columns, names = values["columns"], parts_of(values["within"])
    if len(names) < 2:
        return names, columns
    for cells in _splits(columns):
        levels = [list(dict.fromkeys(some)) for some in zip(*cells, strict=True)]
        is_crossed = sorted(cells) == sorted(map(list, product(*levels)))
        if is_crossed and len(names) == len(levels) and min(map(len, levels)) > 1:
            return names, dict(zip(columns, cells, strict=True))
    raise Refusal(
        f"For {len(names)} factors, each column's name must give its levels, as left_before and "
        "right_after do. Rename the columns in the file, or type one name here.",
        "within",
    )


def _splits(columns: list[str]) -> Iterator[list[list[str]]]:
    """Ways to cut each name into parts: at its marks, or else after so many letters."""
    parts = [re.split(r"[\W_]+", name) for name in columns]
    if len({*map(len, parts)}) == 1:
        varies = [len(set(some)) > 1 for some in zip(*parts, strict=True)]
        yield [[p for p, used in zip(some, varies, strict=True) if used] for some in parts]
    shortest = min(map(len, columns))
    for cut in sorted(range(1, shortest), key=lambda cut: abs(cut - shortest / 2)):
        yield [[name[:cut], name[cut:]] for name in columns]
