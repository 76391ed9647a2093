"""Trying the students' copy as a student would, before anyone else gets it."""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbclient import NotebookClient
from nbconvert.filters import strip_ansi
from nbformat import NotebookNode

from bayeslab.course.checking import OWN_EXERCISES
from bayeslab.course.exercise import RIGHT, WRONG
from instructor.kernel import kernel_manager
from instructor.practice import WRITTEN, checks_in_cell, text_of

_CELL_SECONDS = 600
_ANSWERED = (RIGHT, WRONG, WRITTEN)  # A wrong answer can be nearly right.
_SOLUTION_SHOWN = re.compile(r"Solution to ([\w.-]+)\.")
_LINK = re.compile(r"""\]\(<?([^)#>"]+?)(?:\s+"[^"]*")?[)#>]|\b(?:src|href)=["']([^"'#]+)""")
_CODE_OR_FORMULA = re.compile(r"(`+|\$\$).*?\1|\$(?=\S)[^$\n]*(?<=\S)\$", re.DOTALL)
_QUOTED = re.compile(r"""["']([^"'\n]{3,250})["']""")
_WHERE_FILES_GO = (
    "Students get only the files in data/ and images/ that a chapter names, as in "
    '"data/scores.csv". Put code of your own in a cell.'
)
# A blank answer never reaches an exercise's key, so each is given a wrong one.
_TRY_OWN_EXERCISES = """
from bayeslab.course.checking import own_exercises
for exercise in own_exercises().values():
    exercise.judge(0), exercise.judge(lambda *case: 0)
"""


def require_unanswered(notebook: NotebookNode, name: str) -> None:
    """Refuse a notebook whose outputs give an exercise away."""
    for cell in notebook.cells:
        done = [label for label, status, _ in checks_in_cell(cell) if status in _ANSWERED]
        if done:
            raise ValueError(
                f"{_place(name, cell)} has your answer to {', '.join(done)}. Put the three dots "
                "back, run the cell, and save."
            )
        for output in cell.get("outputs", []):
            if shown := _SOLUTION_SHOWN.search(text_of(output)):
                raise ValueError(
                    f"{_place(name, cell)} shows the solution to {shown[1]}. Delete the cell, "
                    "and save."
                )


def rehearse(copy: Path) -> None:
    """Hand the chapters out from this copy, and run each. Raises ValueError at the first fault."""
    variables = {"PYTHONPATH": str(copy), "PYTHONDONTWRITEBYTECODE": "1"}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        work = Path(scratch, "work")
        for arguments, what in [
            (["-m", "bayeslab", "copy", str(work)], "The package"),
            (["-c", _TRY_OWN_EXERCISES], OWN_EXERCISES),
        ]:
            done = subprocess.run(
                [sys.executable, "-X", "utf8", *arguments],
                cwd=work if work.exists() else scratch,
                env=os.environ | variables,
                capture_output=True,
                encoding="utf-8",
            )
            if done.returncode:
                last_lines = "\n".join(done.stderr.splitlines()[-4:])
                raise ValueError(f"{what} fails in the students' copy:\n{last_lines}")
        workers = ThreadPoolExecutor(os.cpu_count())
        try:
            chapters = sorted(work.glob("*.ipynb"))
            list(workers.map(lambda path: _try_chapter(path, copy, variables), chapters))
        finally:
            workers.shutdown(cancel_futures=True)


def _try_chapter(path: Path, copy: Path, variables: dict[str, str]) -> None:
    notebook = nbformat.read(path, as_version=4)
    for cell in notebook.cells:
        for name in _files_that_students_lack(cell, copy / "notebooks"):
            raise ValueError(f"{_place(path.name, cell)} needs {name}. {_WHERE_FILES_GO}")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        manager = kernel_manager(Path(scratch), sandbox=False, **variables)
        client = NotebookClient(notebook, km=manager, allow_errors=True, timeout=_CELL_SECONDS)
        client.execute(cwd=str(path.parent), cleanup_kc=True, stderr=subprocess.DEVNULL)
    for cell in notebook.cells:
        is_meant = "raises-exception" in cell.metadata.get("tags", [])
        for output in cell.get("outputs", []):
            if output.output_type == "error" and not is_meant:
                said = strip_ansi(output.evalue)[:300].partition(". ")[0]  # Without its advice.
                raise ValueError(
                    f"{_place(path.name, cell)} fails in the students' copy, with {output.ename}: "
                    f"{said}\nDoes it work in your own? {_WHERE_FILES_GO}"
                )
    require_unanswered(notebook, path.name)


def _files_that_students_lack(cell: NotebookNode, folder: Path) -> list[str]:
    """Those that a run would not miss: a link's, and those that are elsewhere on this computer."""
    if cell.cell_type == "code":
        paths = (os.path.expanduser(text) for text in _QUOTED.findall(cell.source))  # noqa: PTH111
        return [path for path in paths if Path(path).is_absolute() and Path(path).is_file()]
    prose = _CODE_OR_FORMULA.sub("", cell.source)
    links = (unquote(marked or tagged) for marked, tagged in _LINK.findall(prose))
    local = (link for link in links if not re.match(r"(?!file)\w\w+:", link))
    return [link for link in local if Path(link).is_absolute() or not (folder / link).exists()]


def _place(name: str, cell: NotebookNode) -> str:
    first_line = cell.source.strip().partition("\n")[0][:60]
    return f"In {name}, the cell that begins {first_line!r}"
