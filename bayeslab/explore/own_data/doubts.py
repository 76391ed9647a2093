"""From a refusal that is worded for code to a question, or to the control that settles it."""

import re
from dataclasses import dataclass, field
from itertools import filterfalse
from typing import Any, NamedTuple

from bayeslab.data.checked import Suspect
from bayeslab.explore.own_data import answers as a
from bayeslab.explore.refusal import Refusal

LEAVE_OUT, KEEP = "Leave it out", "Keep it: it is real"
INDEPENDENT = "Every score is from a different person"
_AVERAGE = "To average each person's rows, choose their id under “Average the trials of”."

# For an option that a message names: the control that stands for it, and what to do there.
_CONTROLS = {
    "decimal=": ("decimal", "Choose the file's decimal mark."),
    "sheet=": ("sheet", "Choose one."),
    "hidden_rows=": ("hidden_rows", "Choose whether to include them."),
    "header_row": ("header_row", "Type the number of the row that has the names, or 0 if none."),
    "separator=": ("separator", "Choose what stands between the cells."),
    "encoding=": ("encoding", "Save it again as CSV UTF-8, or name its encoding."),
    "missing=": ("missing", "If it marks a gap, type it here."),
    "interactions=": ("slopes", "Choose here whether each group has its own slope."),
    "covariate=": ("baseline", "Adjusting for the scores before is safe from such losses."),
    "groupby(": ("trials", _AVERAGE),
    "standardised=": ("units", "These effects are too large to be d's. Choose their units."),
    "Percentages are worked out": ("baseline", "A change in percent needs scores above 0."),
    "covariates=": (None, "A measurement such as age belongs under “Adjust for”."),
    "null=[": ("covariates", "Tick fewer."),
    "in by=": ("covariates", "Untick it, or tick it under “Also compare by”."),
    "index.repeat(": (None, "Give each person a row of their own in the file."),
    "levels=": (None, "Choose another column, or another kind of answer."),
    "order=": (None, "Correct the file, or leave rows out under “Prepare the data”."),
}
_SAID_IN_FULL = ("standardised=", "Percentages are worked out")
_CODE = re.compile("|".join([r"\bbl\.\w", r"\bmodel\.\w", *map(re.escape, _CONTROLS)]))


class Doubt(NamedTuple):
    """Something that only the student can settle."""

    question: str
    answers: list[str]
    advice: str
    error: ValueError


@dataclass
class Remedies:
    """What the student's answers come to, as options for `from_table`."""

    drop: dict[Any, list[Any]] = field(default_factory=dict)
    keep: dict[Any, list[Any]] = field(default_factory=dict)
    mend: dict[Any, dict[object, str]] = field(default_factory=dict)
    independent: bool = False

    def add(self, doubt: Doubt, answer: str) -> None:
        if not isinstance(suspect := doubt.error, Suspect):
            self.independent = True
        elif answer in (LEAVE_OUT, KEEP):
            marks = self.keep if answer == KEEP else self.drop
            marks.setdefault(suspect.column, []).extend(suspect.marks)
        else:
            self.mend.setdefault(suspect.column, {}).update(suspect.mend)


def doubt_in(error: ValueError) -> Doubt | None:
    """The question that a refusal raises, if it raises one."""
    if isinstance(error, Suspect):
        mends = [f"Read it as {usual!r}" for usual in error.mend.values()]
        together = f" Your answer covers {', '.join(map(str, error.marks[:10]))}."
        question = error.finding + together * (len(error.marks) > 1)
        return Doubt(question, [*mends, LEAVE_OUT] + [KEEP] * error.may_be_real, "", error)
    if "independent=True" not in (message := str(error)):
        return None
    advice = [_AVERAGE] * ("groupby(" in message or " id=" in message)
    if "with themselves" in message:
        advice.insert(0, f"Under “Were they the same people?”, you may need “{a.SAME}”.")
    question = message.splitlines()[0].partition(" To compare each")[0]
    return Doubt(question, [INDEPENDENT], " ".join(advice), error)


def for_the_form(error: ValueError) -> Refusal:
    """The same refusal, without its sentences about code, beside the control that settles it."""
    if isinstance(error, Refusal):
        return error
    for option, (control, advice) in _CONTROLS.items():
        if option in str(error):
            sentences = re.split(r"(?<=[.?])\s+(?=[A-Z]|bl\.)", str(error))
            plain = [] if option in _SAID_IN_FULL else filterfalse(_CODE.search, sentences)
            return Refusal(" ".join([*plain, advice]), control)
    return Refusal(str(error))


def reading_note(note: str) -> str:
    """One of `read_table`'s warnings, in the form's terms."""
    note = note.replace("from_table will", "the form will")
    note = note.replace("name it in missing=", "type it under “Marks for a gap”")
    return re.sub(r"set header_row=(\d+)", r"type \1 under “Row of names”", note)
