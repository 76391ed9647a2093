"""Computing the keys for a student's data, and judging answers by them.

A hidden test is a dictionary, such as {"answer": p, "within": 0.001, "mistakes": {"Why.": p / 2}}.
After the model solution it gives the key. After a student's code only its "answer" is worked out,
so no key is ever in the process that runs that code.
"""

import ast
import contextlib
import io
import math
import re
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from bayeslab.arrays import Floats
from bayeslab.course.answers import as_numbers, how_many, is_blank
from bayeslab.course.digits import first_place, rounds_to, written
from instructor.assignment import Files, write_files

Key = dict[str, Any]
_HIDDEN = re.compile(r"BEGIN HIDDEN TESTS\n(.*)END HIDDEN TESTS", re.DOTALL)


def cell_name(cell: NotebookNode) -> str:
    """nbgrader's name for a cell or, where an editor has dropped that, Jupyter's."""
    return str(cell.metadata.get("nbgrader", {}).get("grade_id", cell.get("id")))


def is_test(cell: NotebookNode) -> bool:
    return is_grade(cell) and not is_solution(cell)


def is_written(cell: NotebookNode) -> bool:
    """Whether the lecturer marks this cell."""
    return is_grade(cell) and is_solution(cell)


def answer_expression(test: NotebookNode) -> str:
    """The code that a test cell works out in the student's notebook."""
    return _hidden_test(test)["answer"]


def compute_keys(model: NotebookNode, files: Files) -> dict[str, Key]:
    """Run the model solution on a student's files. Returns each test cell's key."""
    keys = {}
    names: dict[str, Any] = {}
    with (
        tempfile.TemporaryDirectory() as scratch,
        contextlib.chdir(scratch),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        write_files(files, Path(scratch))
        for cell in model.cells:
            try:
                if is_test(cell):
                    keys[cell_name(cell)] = _key(_hidden_test(cell), names)
                elif cell.cell_type == "code" and not is_written(cell):
                    exec(cell.source, names)
            except Exception as error:
                place = f"The model solution fails in cell {cell_name(cell)}"
                raise ValueError(f"{place}. {type(error).__name__}: {error}") from error
    return keys


def _key(parts: dict[str, str], names: dict[str, Any]) -> Key:
    key = {part: eval(parts[part], names) for part in ("answer", "within")}
    mistakes = ast.parse(parts.get("mistakes", "{}"), mode="eval").body
    if not isinstance(mistakes, ast.Dict):
        return key | {"mistakes": eval(parts["mistakes"], names)}
    key["mistakes"] = {}
    for why, value in zip(mistakes.keys, mistakes.values, strict=True):
        # A class's copy may name a mistake that bayeslab has since learnt to refuse.
        with contextlib.suppress(ValueError):
            key["mistakes"] |= eval(ast.unparse(ast.Dict([why], [value])), names)
    return key


def judge(answer: object, key: Key) -> tuple[bool, str]:
    """Whether an answer is right, and a sentence for the student that holds nothing of it."""
    if is_blank(answer):
        return False, "Not answered."
    given, exact, within = as_numbers(answer), as_numbers(key["answer"]), key["within"]
    if given.size != exact.size:
        wanted = how_many(exact.size) + (", in a list" if exact.size > 1 else "")
        return False, f"Your answer {_form(answer, given.size)}. It should be {wanted}."
    decimals = _decimals(within)
    mistakes = {why: as_numbers(value) for why, value in key.get("mistakes", {}).items()}
    mistake = _mistake_made(given, mistakes, decimals)
    gap = np.abs(given - exact)
    # The tolerance forgives rounding. It does not forgive half of a tiny p value.
    if np.all(gap <= within) and (not mistake or rounds_to(exact, given, decimals)):
        return True, "Right."
    if mistake:
        return False, mistake
    if np.all((exact > 0) & (exact < 1)) and rounds_to(exact, given / 100, 2):
        return False, "That looks like a percentage. It should be divided by 100."
    if np.all(gap <= 5 * within):
        return False, "That is close, but not close enough. Check each step, and any rounding."
    return False, "That is not the right answer."


def _mistake_made(given: Floats, mistakes: dict[str, Floats], decimals: int) -> str | None:
    """The one mistake that leads to `given`, if the digits leave no doubt: it can cost marks.

    A single significant digit leaves doubt: 0.018 rounds to 0.02, but so does much else.
    """

    def leads_to(value: float, typed: float) -> bool:
        least = max(decimals, 1 - first_place(value))
        return rounds_to(np.array([value]), np.array([typed]), least)

    same_size = {why: values for why, values in mistakes.items() if values.size == given.size}
    made = [why for why, values in same_size.items() if all(map(leads_to, values, given))]
    return made[0] if len(made) == 1 else None


def key_text(key: Key) -> str:
    """The key, with digits enough to see whether any answer is within its tolerance."""
    exact = as_numbers(key["answer"]).round(_decimals(key["within"]) + 4)
    shown = ", ".join(written(value, 15) for value in exact[:, None])
    return f"{shown if exact.size == 1 else f'[{shown}]'} within {key['within']:g}"


def _decimals(within: float) -> int:
    """The fewest decimals to which a right answer can be rounded, and stay within the tolerance."""
    return max(0, math.ceil(-math.log10(max(2 * within, 1e-9))))


def _form(answer: object, size: int) -> str:
    if size:
        return "is one number" if size == 1 else "has too many or too few numbers"
    parts = answer if isinstance(answer, list) else [answer]
    if any(isinstance(part, dict) for part in parts):
        return "holds a whole result, distribution or table"
    return "holds text" if any(isinstance(part, str) for part in parts) else "is not just numbers"


def _hidden_test(test: NotebookNode) -> dict[str, str]:
    """The code of each entry in a test cell's dictionary."""
    found = _HIDDEN.search(test.source)
    body = ast.parse(found[1]).body if found else []
    if len(body) == 1 and isinstance(entries := getattr(body[0], "value", None), ast.Dict):
        pairs = zip(entries.keys, entries.values, strict=True)
        parts = {getattr(name, "value", ""): ast.unparse(code) for name, code in pairs}
        if {"answer", "within"} <= parts.keys():
            return parts
    raise ValueError('A hidden test must be one dictionary, with "answer" and "within".')
