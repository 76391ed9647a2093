"""Reading what a student handed in, and putting their work into a clean copy of the assignment."""

import copy
import json
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from nbformat import NotebookNode, from_dict
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import is_solution

from instructor.assignment import wording
from instructor.keys import cell_name

LARGEST_MB = 50
Taken = TypeVar("Taken")


def read_submission(folder: Path) -> NotebookNode | None:
    """The one notebook in a student's folder, whatever its name. None if the folder is empty."""
    files = [path for path in visible_files(folder) if path.is_file()]
    notebooks = [path for path in files if path.suffix.lower() == ".ipynb"]
    if not files:
        return None
    if len(notebooks) != 1:
        raise ValueError(f"The folder must hold one .ipynb file, and holds {len(notebooks)}.")
    return read_notebook(notebooks[0], _bare)


def read_notebook(path: Path, take: Callable[[dict[str, Any]], Taken]) -> Taken:
    """What `take` finds in a student's file. Raises ValueError if it is no sound notebook."""
    if path.is_symlink():
        raise ValueError("The notebook is a link to another file.")
    if path.stat().st_size > LARGEST_MB * 1e6:
        raise ValueError(f"The notebook is over {LARGEST_MB} MB. Clear its outputs.")
    try:
        return take(json.loads(path.read_bytes()))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise ValueError("The file is damaged, or is not a notebook.") from None


def visible_files(folder: Path) -> list[Path]:
    """Everything below a folder, but for Jupyter's checkpoints and the like."""
    paths = sorted(folder.rglob("*"))
    return [p for p in paths if not any(part[0] == "." for part in p.relative_to(folder).parts)]


def _bare(notebook: dict[str, Any]) -> NotebookNode:
    """Only the text and the name of each cell. Outputs, points and checksums count for nothing."""
    cells = [
        {
            "name": cell_name(from_dict({"metadata": {}} | cell)),
            "cell_type": cell["cell_type"],
            "source": "".join(cell["source"]).encode(errors="replace").decode(),
        }
        for cell in notebook["cells"]
    ]
    owner = notebook.get("metadata", {}).get("issued_to")
    return from_dict({"cells": cells, "issued_to": None if owner is None else str(owner)})


def rebuild(blank: NotebookNode, submission: NotebookNode, wordings: set[str]) -> NotebookNode:
    """The released notebook, with the student's answers and the cells that they added.

    Some editors ignore locks. A locked cell whose text is none of the `wordings` that were released
    comes after ours as one more added cell.
    """
    notebook = copy.deepcopy(blank)
    notebook.metadata["issued_to"] = submission.issued_to
    unseen = {cell_name(cell): cell for cell in notebook.cells}
    added_after: dict[str | None, list[NotebookNode]] = defaultdict(list)
    place = None
    for theirs in submission.cells:
        marks = {"added": True}
        if theirs.name in unseen:
            place = theirs.name
            if is_solution(ours := unseen.pop(place)):
                ours.source = theirs.source
                continue
            if wording(theirs) in wordings:
                continue
            marks["edited"] = True
        if theirs.source.strip():
            new_cell = new_code_cell if theirs.cell_type == "code" else new_markdown_cell
            added_after[place].append(new_cell(theirs.source, metadata=marks))
    if all(cell_name(cell) in unseen for cell in blank.cells if is_solution(cell)):
        raise ValueError("The notebook has none of this assignment's answer cells.")
    cells = added_after[None]
    for cell in notebook.cells:
        cells += [cell, *added_after[cell_name(cell)]]
    notebook.cells = cells
    return notebook
