"""Marking the code in each submission, and saving it for the lecturer's review."""

import builtins
import hashlib
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, as_completed
from functools import cache
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output
from nbgrader.preprocessors import LimitOutput

from instructor import kernel
from instructor.assignment import Assignment, Files
from instructor.keys import (
    Key,
    answer_expression,
    cell_name,
    compute_keys,
    is_test,
    is_written,
    judge,
    key_text,
)
from instructor.records import Scores, handed_in, is_current, last_marked, reconcile, save
from instructor.sandbox import PACKAGE
from instructor.work import with_edited_locks

_FAILURES = (OSError, ValueError, RuntimeError)  # One bad file stops nobody else.


def mark(
    assignment: Assignment,
    students: Sequence[str],
    *,
    sandbox: bool,
    accept: bool = False,
    jobs: int | None = None,
) -> Iterator[tuple[str, bool, str]]:
    """Mark these students, or all whose marks are out of date, `jobs` at a time or on all cores.

    Yields the id, whether all went well, and a message. Each is saved as it finishes. With
    `accept`, the named students' notebooks are marked whoever they were issued to.
    """
    if accept and not students:
        raise ValueError("With --accept, give the ids of the students whose notebooks you accept.")
    assignment.require_released()
    issued, blank, model = assignment.issued(), assignment.blank(), assignment.model()
    reconcile(assignment, students if accept else ())
    running: dict[Future[str], tuple[str, NotebookNode, Files]] = {}
    workers = ThreadPoolExecutor(os.cpu_count() if jobs is None else jobs)  # Each tends a kernel.
    try:
        for student in dict.fromkeys(students or everyone(assignment)):
            try:
                if student not in issued or (assignment.submitted / student).is_file():
                    raise ValueError("It is not the folder of a student who was given a handout.")
                if not (notebook := handed_in(assignment, blank, student, accept)):
                    yield student, True, "nothing handed in."
                    continue
                files = assignment.data(student)
                notebook.metadata["marked_from"] = stamp = _stamp(notebook, model, files)
                notebook.metadata["marked_with"] = _program()
                before = is_current(assignment, student) and last_marked(assignment, student)
                if before and before.metadata.get("marked_from") == stamp and not students:
                    yield student, True, "marked already."
                    continue
                run = workers.submit(_run, notebook, model, files, sandbox)
                running[run] = student, notebook, files
            except _FAILURES as error:
                yield student, False, f"NOT MARKED. {error}"
        for run in as_completed(running):
            student, notebook, files = running.pop(run)
            try:
                if warning := run.result():  # A busy machine may be to blame, so it runs next time.
                    del notebook.metadata["marked_from"]
                scores, message = _score(notebook, blank, compute_keys(model, files))
                held = save(assignment, student, _for_review(notebook, model), scores)
                yield student, True, " ".join(filter(None, [message, warning, *held]))
            except _FAILURES as error:
                yield student, False, f"NOT MARKED. {error}"
    finally:
        workers.shutdown(cancel_futures=True)


def everyone(assignment: Assignment) -> list[str]:
    """Those with a handout, and any other name in submitted/."""
    found = [path.name for path in assignment.submitted.glob("[!.]*")]
    return sorted({*assignment.issued(), *found})


def _stamp(notebook: NotebookNode, model: NotebookNode, files: Files) -> str:
    """A hash of all that the automatic marks depend on."""
    work = [(cell.cell_type, cell.source) for cell in notebook.cells]
    return hashlib.sha256(ascii([work, model.cells, files, _program()]).encode()).hexdigest()


@cache
def _program() -> str:
    sources = sorted([*PACKAGE.rglob("*.py"), *Path(__file__).parent.glob("*.py")])
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def _run(notebook: NotebookNode, model: NotebookNode, files: Files, sandbox: bool) -> str:
    """Run the student's cells, with each test asking for its answer. Returns any warning."""
    models = {cell_name(cell): cell for cell in model.cells}
    for cell in filter(is_test, notebook.cells):
        cell.source = kernel.sending(answer_expression(models[cell_name(cell)]))
    return kernel.run(notebook, files, sandbox)


def _score(notebook: NotebookNode, blank: NotebookNode, keys: dict[str, Key]) -> tuple[Scores, str]:
    blanks = {cell_name(cell): cell for cell in blank.cells}
    tests = {cell_name(cell): cell for cell in notebook.cells if is_test(cell)}
    scores: Scores = {}
    for name, cell in tests.items():
        scores[name] = _judge_cell(cell, keys[name])
        cell.source = blanks[name].source
    automatic = sum(filter(None, scores.values()))
    possible = sum(cell.metadata.nbgrader.points for cell in tests.values())

    # A student who added cells may have answered there, so a person has to look.
    added = any(cell.metadata.get("added") for cell in notebook.cells)
    for cell in filter(is_written, notebook.cells):
        untouched = cell.source.strip() in ("", blanks[cell_name(cell)].source)
        scores[cell_name(cell)] = 0 if untouched and not added else None
    message = f"{automatic:g} of {possible:g} for code."
    for number in with_edited_locks(notebook).values():
        message += f" A locked cell was edited at question {number}, which awaits your review."
    return scores, message


def _judge_cell(cell: NotebookNode, key: Key) -> float:
    """Score a test cell. Its outputs become a verdict for the student, then notes for review."""
    errors = [output for output in cell.outputs if output.output_type == "error"]
    try:
        answer = kernel.sent(cell)
    except LookupError:
        answer, right, verdict = None, False, "Your code did not get as far as an answer."
        if errors and hasattr(builtins, errors[0].ename):  # Any other name is the code's own text.
            verdict = f"Your code gave no answer: {errors[0].ename}."
    else:
        right, verdict = judge(answer, key)
    cell.metadata["verdict"] = verdict
    note = f"{verdict}\nGiven: {answer!r:.300}\nKey:   {key_text(key)}"
    cell.outputs = [new_output("stream", text=note)]
    return cell.metadata.nbgrader.points if right else 0


def _for_review(notebook: NotebookNode, model: NotebookNode) -> NotebookNode:
    """Add the marking notes, and keep only the text and the pictures of each output."""
    models, cells = {cell_name(cell): cell for cell in model.cells}, []
    for cell in notebook.cells:
        cells.append(cell)
        if cell.cell_type == "code":
            cell.outputs = [plain for output in cell.outputs if (plain := _plain(output))]
        if is_written(cell):
            notes = models[cell_name(cell)].source
            notes = f"```python\n{notes}\n```" if cell.cell_type == "code" else notes
            cells.append(new_markdown_cell(f"**For the marker.**\n\n{notes}"))
            cells[-1].metadata["for_marker"] = True
    notebook.cells = cells
    return LimitOutput().preprocess(notebook, {})[0]


def _plain(output: NotebookNode) -> NotebookNode | None:
    if "data" not in output:
        return output
    picture = output.data.get("image/png")
    if isinstance(picture, str) and re.fullmatch(r"[A-Za-z0-9+/=\n]+", picture):
        return new_output("display_data", {"image/png": picture})
    text = output.data.get("text/plain")
    return new_output("display_data", {"text/plain": str(text)}) if text else None
