"""One assignment in one class: its source, its released form, and each student's data."""

import hashlib
import hmac
import json
import os
import re
import runpy
import shutil
from dataclasses import dataclass
from pathlib import Path

import nbformat
import numpy as np
from nbformat import NotebookNode
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config

from instructor.folder import ClassFolder

SOURCES = Path(__file__).resolve().parent / "source"
Files = dict[str, bytes]


@dataclass(frozen=True)
class Assignment:
    folder: ClassFolder
    name: str

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()

    @property
    def source(self) -> Path:
        return self.folder.private / "source" / self.name

    @property
    def handouts(self) -> Path:
        return self.folder.root / "handouts" / self.name

    @property
    def submitted(self) -> Path:
        return self.folder.root / "submitted" / self.name

    @property
    def feedback(self) -> Path:
        return self.folder.root / "feedback" / self.name

    @property
    def file_name(self) -> str:
        return f"{self.name}.ipynb"

    def autograded(self, student: str) -> Path:
        return self.folder.private / "autograded" / student / self.name / self.file_name

    def page(self, student: str) -> Path:
        return self.feedback / f"{student}.html"

    def set_aside(self, student: str) -> Path:
        return self.folder.private / "set_aside" / self.name / f"{student}.json"

    def copy_source(self) -> None:
        """The class keeps its own copy, so that updating the course cannot change set work."""
        if self.source.exists():
            return
        if not (SOURCES / self.name).is_dir():
            names = ", ".join(sorted(path.name for path in SOURCES.glob("assignment_*")))
            raise ValueError(f"There is no {self.name}. The course has {names}.")
        shutil.copytree(SOURCES / self.name, self.source)

    def model(self) -> NotebookNode:
        """The notebook with its solutions and hidden tests."""
        return nbformat.read(self.source / self.file_name, as_version=4)

    def blank(self) -> NotebookNode:
        """The notebook as students get it. This also enters its questions in the gradebook."""
        if self._released.exists():
            write_whole(self._wordings, json.dumps(sorted(self.wordings())))
        course = CourseDirectory(root=str(self.folder.private), assignment_id=self.name)
        course.notebook_id, course.db_url = self.name, self.folder.gradebook_url
        # Each answer cell has its own three dots, so that Run All finishes on a blank notebook.
        settings = Config(ClearSolutions={"code_stub": {"python": ""}})
        step = GenerateAssignment(coursedir=course, config=settings, force=True)
        # nbgrader's own search would read a folder's name, such as Stats [2027], as a pattern.
        place = course.format_path("source", ".", self.name)
        step.assignments = {place: [place + os.sep + self.file_name]}
        step.init_notebooks = lambda: None
        step.log.setLevel("ERROR")
        try:
            step.start()
        except NbGraderException as error:
            raise ValueError(f"nbgrader could not process {self.name}. {error}") from None
        return self.released()

    def released(self) -> NotebookNode:
        """What `blank` made the last time, which is what the gradebook knows of."""
        if not self._released.exists():  # nbgrader removes it when the source has a fault.
            return self.blank()
        notebook = nbformat.read(self._released, as_version=4)
        for cell in notebook.cells:
            cell.source = re.sub(r"\n +\n", "\n", cell.source).strip()  # Where a solution was.
        return notebook

    def wordings(self) -> set[str]:
        """The text of every cell that has been released, even if it was reworded later."""
        earlier = json.loads(self._wordings.read_bytes()) if self._wordings.exists() else []
        return {*earlier, *(wording(cell) for cell in self.released().cells)}

    def data(self, student: str) -> Files:
        """A student's files. They depend on the seed, the assignment and the id alone."""
        digest = hmac.digest(self.folder.seed(), f"{self.name}/{student}".encode(), "sha256")
        files = simulate(self.source, digest)
        if self.issued().get(student) not in (None, fingerprint(files)):
            raise ValueError(
                f"The data of {student} no longer come out as they were released. Restore "
                f"seed.txt and source/{self.name}/simulate.py in {self.folder.private}."
            )
        return files

    def issued(self) -> dict[str, str]:
        """For each student who has had a handout, the fingerprint of its data."""
        return json.loads(self._record.read_bytes()) if self._record.exists() else {}

    def require_released(self) -> None:
        if not self.issued():
            raise ValueError(f"{self.name} has not been released in {self.folder.root}.")

    def record(self, student: str, files: Files) -> None:
        write_whole(
            self._record, json.dumps(self.issued() | {student: fingerprint(files)}, indent=1)
        )

    @property
    def _released(self) -> Path:
        return self.folder.private / "release" / self.name / self.file_name

    @property
    def _wordings(self) -> Path:
        return self.folder.private / f"{self.name}_wordings.json"

    @property
    def _record(self) -> Path:
        return self.folder.private / f"{self.name}_issued.json"


def wording(cell: NotebookNode) -> str:
    """A cell's text, whatever an editor has done to its spaces and line ends."""
    return " ".join(cell.source.split())


def write_whole(path: Path, text: str) -> None:
    """An interruption leaves the old file whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_suffix(".draft")
    draft.write_text(text, encoding="utf-8")
    draft.replace(path)


def released_assignments(folder: ClassFolder) -> list[Assignment]:
    found = (Assignment(folder, path.name) for path in sorted(folder.private.glob("source/*")))
    return [assignment for assignment in found if assignment.issued()]


def simulate(source: Path, digest: bytes) -> Files:
    """Run an assignment's simulate.py, and return its tables as CSV files."""
    # Unlike Generator, RandomState promises the same numbers in every version of numpy.
    rng = np.random.RandomState(np.frombuffer(digest, dtype="<u4"))
    tables = runpy.run_path(str(source / "simulate.py"))["simulate"](rng)
    return {
        name: table.to_csv(index=False, lineterminator="\n").encode()
        for name, table in tables.items()
    }


def fingerprint(files: Files) -> str:
    return hashlib.sha256(repr(sorted(files.items())).encode()).hexdigest()


def write_files(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / name).write_bytes(content)
