"""A student's work, question by question, so that two notebooks can be compared."""

import hashlib

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_solution

from instructor.keys import cell_name

WORD_JOINER = "\u2060"  # Invisible. Class folders of version 1 have it inside would-be markup.


def questions(notebook: NotebookNode) -> dict[str, list[NotebookNode]]:
    """For each cell that carries marks, the student's cells that those marks are for."""
    found: dict[str, list[NotebookNode]] = {}
    cells: list[NotebookNode] = []
    complete = False
    for cell in notebook.cells:
        added = cell.metadata.get("added")
        if complete and not added and not cell.metadata.get("for_marker"):
            cells, complete = [], False  # Cells added right after an answer belong to it.
        if added or is_solution(cell):
            cells.append(cell)
        if is_grade(cell):
            found[cell_name(cell)], complete = cells, True
    if found and not complete:
        found[next(reversed(found))] += cells
    return found


def fingerprints(notebook: NotebookNode) -> dict[str, str]:
    """A hash of the student's text for each question."""
    return {name: _hash(cells) for name, cells in questions(notebook).items()}


def with_edited_locks(notebook: NotebookNode) -> dict[str, int]:
    """The number of each question beside which the student changed a locked cell."""
    return {
        name: number
        for number, (name, cells) in enumerate(questions(notebook).items(), 1)
        if any(cell.metadata.get("edited") for cell in cells)
    }


def is_same_work(first: NotebookNode, second: NotebookNode) -> bool:
    """Whether both have the same answers, to questions that are worth the same."""
    return (fingerprints(first), _points(first)) == (fingerprints(second), _points(second))


def issued_to(notebook: NotebookNode) -> str | None:
    """Whose handout this was. An editor may have dropped the name."""
    return notebook.metadata.get("issued_to")


def _points(notebook: NotebookNode) -> list[float]:
    return [cell.metadata.nbgrader.points for cell in notebook.cells if is_grade(cell)]


def _hash(cells: list[NotebookNode]) -> str:
    texts = [cell.source.replace(WORD_JOINER, "").strip() for cell in cells]
    return hashlib.sha256(ascii(texts).encode()).hexdigest()
