"""From the form's answers to a finished draft, or to what must be answered first."""

from collections.abc import Mapping
from typing import NamedTuple

from bayeslab.data.columns import names_in
from bayeslab.explore.controls import Settings
from bayeslab.explore.own_data import answers as a
from bayeslab.explore.own_data.checks import check
from bayeslab.explore.own_data.designs import design_of, is_counted
from bayeslab.explore.own_data.doubts import Doubts
from bayeslab.explore.own_data.draft import Draft
from bayeslab.explore.own_data.prepare import HOW_TO_LIST, prepare
from bayeslab.explore.own_data.table import Opened
from bayeslab.explore.refusal import Refusal, is_refusal
from bayeslab.formatting import listed

_NEEDED = {  # What to say while a list waits for a choice.
    "same": "Say whether the same people were in more than one condition.",
    "outcome": "Choose the column that holds your outcome.",
    "before": "Choose the column of scores from before the treatment.",
    "se": "Choose the column that has each effect's standard error, or its variance.",
    "errors": "Say which they are. A column named vi or v usually holds variances.",
    "by": "Choose the column of groups or conditions. If there is none, the scores may be in "
    f"“{a.WIDE}”, or you may have one group.",
    "id": "Choose the column of ids, by which each person's scores are matched.",
    "first": "Choose the treated group.",
    "second": "Choose the control group.",
}


class Outcome(NamedTuple):
    """The doubts that came up, and where the analysis ended."""

    doubts: Doubts
    end: Draft | ValueError


def analyse(opened: Opened, values: Settings, answers: Mapping[str, str]) -> Outcome:
    draft = Draft(dict(values), Doubts(answers))
    try:
        if values["source"] != a.PUBLISHED:
            opened.write_into(draft.script)
            _require_answers(values, opened)
            prepare(draft)
        design_of(values).analyse(draft)
        check(draft, design_of(values).methods)
    except ValueError as error:
        if not is_refusal(error):
            raise
        return Outcome(draft.doubts, error)
    return Outcome(draft.doubts, draft)


def _require_answers(v: Settings, opened: Opened) -> None:
    for name, advice in _NEEDED.items():
        if v[name] == "" and (name, v["question"]) != ("id", a.PREDICT):
            raise Refusal(advice, name)
    second = {a.TRIAL: "before", a.STUDIES: "se"}.get(v["question"], "")
    has_groups = v["second"] or v["groups"] or v["layout"] == a.CROSSTAB
    lacking = [
        (not (v["outcome"] or v["layout"]), "question", "This table has no column of numbers."),
        (second and not v[second], "question", "This needs two columns of numbers."),
        (not v["outcome"] and len(v["columns"]) < 2, "columns", "Tick two or more columns."),
        (v["compare"] == a.ALL and len(v["groups"]) < 2, "groups", "Tick two or more groups."),
        (v["by"] and not has_groups, "by", "This column has only one group."),
        (
            is_counted(v) and (v["same"] == a.SAME or v["layout"] == a.WIDE) and not v["success"],
            "kind",
            "From the same people, or in a column for each group, the form takes two columns or "
            f"conditions of two answers. If the answers have an order, choose “{a.ORDERED}”. If "
            "each person gave many, choose their id under “Average the trials of”.",
        ),
        (
            v["question"] == a.PREDICT and not (v["covariates"] or v["also_by"]),
            "covariates",
            "Tick the predictors.",
        ),
    ]
    for applies, name, advice in lacking:
        if applies:
            raise Refusal(advice, name)
    if v["kind"] == a.ORDERED and not v["levels"].strip():
        column = next(name for name in [v["outcome"], *v["columns"]] if name in opened.table)
        given = f"People gave {listed(names_in(opened.table, column).categories, 12)}."
        raise Refusal(f"{given} Which answers were possible? {HOW_TO_LIST}", "levels")
