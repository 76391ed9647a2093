"""The check that each person counts once, which every study of a table passes through."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import stdtr

from bayeslab.arrays import Flags, Floats, Integers
from bayeslab.data import shapes
from bayeslab.data.checked import CheckedTable, Name
from bayeslab.data.columns import as_name, names_people
from bayeslab.data.stop import Remedy, Stop
from bayeslab.formatting import listed

_DIFFERENT = Remedy("each score is from a different person", {"independent": True})


class Unit(NamedTuple):
    """A column whose values seem to be people or classes."""

    name: Name
    codes: Integers
    how: str  # How they recur.
    likeness: float  # To a column of people.


def require_people(
    table: CheckedTable,
    rows: Flags,
    by: Sequence[Name] = (),
    id: Sequence[Name] = (),
    within: Sequence[Name] = (),
) -> None:
    """Stop if the `rows` are copies, counts, or the same people or classes again.

    `by` are the columns of groups, and those in `id` say whose each row is. A person may then come
    once for each level of the groups that are `within` people.
    """
    used = np.flatnonzero(rows)
    read = {name: table.named[name].codes[used] for name in [*by, *id]}
    if id:
        nameless = np.where(read[id[0]] < 0, used, -1)  # Each of those rows is somebody else.
        who = shapes.combined([nameless, *(read[name] for name in id)])
        turns = shapes.combined([who, *(read[name] for name in within)])
        _require_once_each(table, used, turns, [*dict.fromkeys([*id, *by])], bool(within))
    if table.independent or len(used) < 2:
        return
    others = _labelling(table, used)
    groups = [read[name] for name in by]
    if id:  # From here on a row is a person, with the columns that do not vary within people.
        first = np.unique(who, return_index=True)[1]
        others = {name: c[first] for name, c in others.items() if (c == c[first][who]).all()}
        used, groups = used[first], [c[first] for c in groups if (c == c[first][who]).all()]
    else:
        in_use = [read[n] if n in read else _codes(table.frame[n], used) for n in table.excluded]
        _require_no_copy(table, used, [*in_use, *others.values()])
        if table.count is not None:
            return
        _require_no_counts(table, used, in_use, others)
    cells = shapes.combined([np.zeros_like(used), *groups])
    if others and (units := _units(table, used, others, cells)):
        raise _counted_again(table, units, cells, by, bool(id))


def require_separate_people(table: CheckedTable, columns: list[Name], scores: Floats) -> None:
    """Stop at columns that are to be separate groups, if a row seems to be one person."""
    rows = np.asarray(~np.isnan(scores).all(axis=0))
    pairs = scores[:2, ~np.isnan(scores[:2]).any(axis=0)]
    if pairs.shape[1] > rows.sum() / 2 and not table.independent:
        others = _labelling(table, np.flatnonzero(rows))
        labels = [name for name in others if _labels_rows(table.frame[name][rows])]
        signs = {
            f"The column {labels[:1] and labels[0]!r} gives each row a label of its own": labels,
            "Every row has both answers": "count" in table.offers and pairs.shape[1] == rows.sum(),
            "The scores in a row go together": _correlation_p(*pairs) < 0.01,
        }
        for sign in (sign for sign, applies in signs.items() if applies):
            kind = "LinearModel" if columns[2:] else "Paired"
            same = _compared(table, "a row is one person", kind, {"columns": columns})
            raise Stop(
                f"{sign}, so {listed(columns)} may be from the same people.", same, _DIFFERENT
            )
    require_people(table, rows)


def _codes(column: pd.Series, used: Integers) -> Integers:
    """A code for each value, and -1 for a gap. Numbers keep their order."""
    if column.dtype.kind in "iufmM":
        return pd.factorize(column.to_numpy()[used], sort=True)[0]
    try:
        return pd.factorize(column.array[used])[0]
    except TypeError:  # A cell holds a list.
        return _codes(column.astype(str), used)


def _labelling(table: CheckedTable, used: Integers) -> dict[Name, Integers]:
    """The codes of the unused columns, apart from those with fractions, which are measurements."""
    return {
        name: _codes(column, used)
        for name, column in table.frame.loc[:, ~table.frame.columns.duplicated(False)].items()
        if name not in table.excluded
        if column.dtype.kind != "f" or not (np.modf(column.to_numpy(float, na_value=0))[0]).any()
    }


def _labels_rows(column: pd.Series) -> bool:
    is_numbering = column.dtype.kind in "iuf" and (column.diff().iloc[1:] == 1).all()
    is_named = not pd.to_numeric(column, errors="coerce").count() and column.is_unique
    return bool(names_people(column.name) or is_numbering or is_named)


def _correlation_p(x: Floats, y: Floats) -> float:
    """Of a positive correlation. Lists that were each sorted have one too, which means nothing."""
    if len(x) < 4 or any((np.diff(v) >= 0).all() or (np.diff(v) <= 0).all() for v in (x, y)):
        return 1
    r = np.corrcoef(x, y)[0, 1]
    return float(stdtr(len(x) - 2, -r * np.sqrt((len(x) - 2) / max(1 - r**2, 1e-12))))


def _require_once_each(
    table: CheckedTable, used: Integers, turns: Integers, keys: list[Name], has_conditions: bool
) -> None:
    if (again := pd.Index(turns).duplicated()).any():
        row, id = used[again.argmax()], keys[0]
        raise Stop(
            f"{table.place(id, row)} has {as_name(table.frame[id].iat[row])!r} again"
            f"{' in the same condition' if has_conditions else ''}. Is the id mistyped, or does "
            "another column tell those rows apart?",
            _averaged(table, "each person's rows are trials, to be averaged", keys),
            _first_only(keys),
        )


def _require_no_copy(table: CheckedTable, used: Integers, columns: list[Integers]) -> None:
    if copied := shapes.copied_rows(columns):
        start = int(used[copied])
        once = Remedy(
            "the table was pasted more than once",
            steps=[f"table = table.iloc[:{start}]"],
            record="Rows that had been entered more than once were counted once.",
        )
        finding = (
            f"From row {table.row_labels[start]} on, the table repeats its first {copied} rows."
        )
        raise Stop(finding, once, _DIFFERENT)


def _require_no_counts(
    table: CheckedTable, used: Integers, in_use: list[Integers], others: dict[Name, Integers]
) -> None:
    if len(in_use) == 1 and "count" not in table.offers:  # Scores that all differ are no sign.
        return
    columns = {name: table.frame[name].iloc[used] for name in shapes.beside_tally(in_use, others)}
    numbers = {name: c for name, c in columns.items() if c.dtype.kind in "iuf" and c.min() >= 0}
    if counts := [n for n, c in numbers.items() if c.max() > 1 and not _labels_rows(c)][-3:]:
        raise Stop(
            f"These {len(used)} rows hold each combination of answers about once, so they may be a "
            f"table of counts, and not {len(used)} people.",
            *(_counted_by(table, name) for name in reversed(counts)),
            _DIFFERENT,
        )


def _counted_by(table: CheckedTable, name: Name) -> Remedy:
    case = f"{name!r} says how many people a row stands for"
    if "count" in table.offers:
        return Remedy(case, {"count": name}, design={"count": name})
    rows = f"table.loc[table.index.repeat(table[{name!r}].fillna(0))]"
    step = f"table = {rows}[{list(table.excluded)!r}].reset_index(drop=True)"
    return Remedy(case, steps=[*table.tidying(), step])


def _units(
    table: CheckedTable, used: Integers, others: dict[Name, Integers], cells: Integers
) -> list[Unit]:
    """The columns that may be people, the likeliest first. Trials and weeks recur like them."""
    scores = pd.Series(next(iter(table.scored.values()), table.people)[used]).rank().fillna(0)
    apart = (scores - scores.groupby(cells).transform("mean")).to_numpy()
    units = []
    for name, codes in others.items():
        known = codes >= 0
        is_seen = np.bincount(codes[known]) > 0
        values = (np.cumsum(is_seen) - 1)[codes[known]]
        how = (
            shapes.recurs_by_design(values, cells[known], apart[known])
            if known.mean() > 0.5
            else ""
        )
        # No shape tells three people from three conditions, or shows one id that came twice.
        if how or (names_people(name) and 1 < values.max(initial=0) < len(values) - 1):
            signs = ("blocks" in how) + names_people(name) * (3 if how else 1)
            likeness = round(shapes.resemblance(values, apart[known]) + 0.2 * signs, 1)
            units.append(Unit(name, codes, how, likeness))
    return sorted(units, key=lambda unit: (-unit.likeness, -unit.codes.max()))


def _counted_again(
    table: CheckedTable, units: list[Unit], cells: Integers, by: Sequence[Name], has_id: bool
) -> Stop:
    (name, codes, how, _), rivals = units[0], [unit.name for unit in units[1:]]
    known, keys = codes >= 0, [name, *by]
    count, turns = (
        len(np.unique(codes[known])),
        shapes.combined([codes[known], cells[known]]).max() + 1,
    )
    finding = (
        f"The column {name!r} has only {count:,} different values for these {len(codes):,} "
        f"{'people' if has_id else 'rows'}{how and f', and they recur {how}'}. If they are "
        f"{'classes or teams' if has_id else 'people or classes'}, each may count only once."
        + (f" It could also be {listed(rivals, 3)} that tells them apart." if rivals else "")
    )
    case = f"{name!r} tells the {'classes' if has_id else 'people or classes'} apart"
    averaged = _averaged(table, case, keys)
    if has_id:
        remedies = [averaged._replace(options={"id": name}, design={"trials": name, "id": name})]
    elif turns == count:
        remedies = [averaged] if table.scored else []
        remedies += [_first_only(keys)] if count > len(codes) / 2 or not remedies else []
    else:
        trials = averaged if turns < known.sum() and table.scored else None
        remedies = _in_several_groups(table, name, by, cells.max() + 1, trials)
        if turns == known.sum():
            restart = f"{_DIFFERENT.case}, as when ids start again in each group"
            return Stop(finding, *remedies, _DIFFERENT._replace(case=restart))
    return Stop(finding, *remedies, _DIFFERENT)


def _in_several_groups(
    table: CheckedTable, name: Name, by: Sequence[Name], groups: int, averaged: Remedy | None
) -> list[Remedy]:
    """The ways on for ids that come in more than one group. Any trials are `averaged` first."""
    case = f"{name!r} tells them apart, and the same ones were in several conditions"
    again = f"{name!r} tells them apart, but its ids start again in each"
    first = averaged or Remedy("")
    design = {"same": True, "id": name, **first.design}
    if "id" in table.offers:
        remedies = [Remedy(case, {"id": name}, first.steps, design=design)]
        for one in by if by[1:] else ():
            options, said = {"id": name, "between": one}, design | {"between": [one]}
            remedies.append(Remedy(f"{again} level of {one!r}", options, first.steps, design=said))
    elif len(table.scored) == 1:
        which = {"outcome": next(iter(table.scored)), "by": by[0], "id": name}
        kind = "Paired" if groups == 2 else "LinearModel"
        same = _compared(table, case, kind, which | {"order": table.compared}, averaged)
        remedies = [same._replace(design=design)]
    else:
        remedies = [_first_only([name])]
    if averaged:
        remedies.append(averaged._replace(case=f"{again} group", options=_DIFFERENT.options))
    return remedies


def _averaged(table: CheckedTable, case: str, keys: list[Name]) -> Remedy:
    scores = list(table.scored)
    mean = f"table = table.groupby({keys!r})[{scores!r}].mean().reset_index()"
    remedy = Remedy(case, steps=[*table.tidying(), mean], design={"trials": keys[0]})
    if (
        "count" in table.offers and scores
    ):  # Each person's yes and no have become their share of yes.
        which = f"{scores[0]!r}, {keys[1]!r}, order={table.compared!r}" if keys[1:] else ""
        call = f"TwoGroups.from_table(table, {which})"
        call = call if which else f"OneGroup.from_table(table, {scores[0]!r}, null=0.5)"
        return remedy._replace(instead=f"bl.{call}")
    return remedy


def _first_only(keys: list[Name]) -> Remedy:
    step = f"table = table[~table.duplicated({keys!r}) | table[{keys[0]!r}].isna()]"
    record = "Of the rows with the same id, only the first was used."
    return Remedy("only each person's first row should count", steps=[step], record=record)


def _compared(
    table: CheckedTable, case: str, kind: str, which: dict[str, Any], averaged: Remedy | None = None
) -> Remedy:
    """The call that compares each person with themselves. For yes or no it is McNemar's test."""
    options = ", ".join(f"{name}={value!r}" for name, value in which.items())
    ranks = ".ranks" if kind == "Paired" and table.has_answers and not averaged else ""
    call = f"bl.{kind}.from_table(table, {options}){ranks}"
    steps = averaged.steps if averaged else table.tidying()
    return Remedy(case, steps=steps, instead=call, design={"same": True})
