"""Keeping the gradebook true to what is in submitted/, without losing what the lecturer wrote.

Marks belong to the work that they were given for. When that work leaves a student's folder, they
are set aside in a file. They return with it, and await review where an answer has changed.
"""

import json
import warnings
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Comment, Grade, SubmittedNotebook

from instructor.assignment import Assignment, write_whole
from instructor.keys import cell_name
from instructor.submission import read_submission, rebuild
from instructor.work import fingerprints, is_same_work, issued_to, questions, with_edited_locks

Scores = dict[str, float | None]  # By cell. None awaits the lecturer.


@dataclass
class Question:
    """One question's rows in the gradebook."""

    grade: Grade
    comments: list[Comment]

    @property
    def has_lecturers_work(self) -> bool:
        marks = [self.grade.manual_score, self.grade.extra_credit]
        return marks != [None, None] or any(comment.manual_comment for comment in self.comments)


@dataclass
class Kept:
    """The same, set aside, with the fingerprint of the answer that it is about."""

    answer: str
    auto_score: float | None
    manual_score: float | None
    extra_credit: float | None
    needs_manual_grade: bool
    comments: dict[str, str | None]


def handed_in(
    assignment: Assignment, blank: NotebookNode, student: str, accept: bool = False
) -> NotebookNode | None:
    """The student's work as it is now, if any. Raises if their folder holds what is not that."""
    submission = read_submission(assignment.submitted / student)
    if submission is None:
        return None
    notebook = rebuild(blank, submission, assignment.wordings())
    owner = issued_to(notebook)
    if owner in (None, student) or accept:
        return notebook
    marked = last_marked(assignment, student)
    if marked and (issued_to(marked), fingerprints(marked)) == (owner, fingerprints(notebook)):
        return notebook  # The lecturer has accepted this very work.
    raise ValueError(
        f"This notebook was issued to {owner if owner in assignment.issued() else 'someone else'}. "
        f"If it is {student}'s own work, mark it with: {student} --accept"
    )


def reconcile(assignment: Assignment, accepted: Collection[str] = ()) -> None:
    """Withdraw each mark and page that no longer holds. Every step that shows marks does this."""
    blank = assignment.released()
    with assignment.folder.open_gradebook() as gradebook:
        entered = [work.student_id for work in gradebook.assignment_submissions(assignment.name)]
    for student in entered:
        reconcile_one(assignment, blank, student, student in accepted)

    finished = set()
    with assignment.folder.open_gradebook() as gradebook:
        for work in gradebook.assignment_submissions(assignment.name):
            grades = work.notebooks[0].grades
            for grade in filter(_is_above_maximum, grades):
                grade.needs_manual_grade = True
            if not any(grade.needs_manual_grade for grade in grades):
                finished.add(work.student_id)
        gradebook.db.commit()
    for student in assignment.issued():
        if student not in finished or not is_current(assignment, student):
            assignment.page(student).unlink(missing_ok=True)


def is_current(assignment: Assignment, student: str) -> bool:
    """Whether, at the last `reconcile`, the gradebook's marks were for the work as it stood."""
    return assignment.autograded(student).exists()


def save(assignment: Assignment, student: str, notebook: NotebookNode, scores: Scores) -> list[str]:
    """Enter the automatic marks. A lecturer's mark or comment on another answer awaits review.

    So does a mark that another version of this program gave for the same work, if this one gives
    another. The old mark is kept meanwhile, and there is a sentence about each.
    """
    marked, now, held = last_marked(assignment, student), fingerprints(notebook), []
    upgraded = marked is not None and _only_the_program_differs(marked, notebook)
    before, edited = fingerprints(marked) if marked else now, with_edited_locks(notebook)
    with assignment.folder.open_gradebook() as gradebook, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Object of type .* not in session")  # nbgrader's own.
        gradebook.update_or_create_student(student)
        entry = gradebook.update_or_create_submission(assignment.name, student).notebooks[0]
        kept = _kept_for(assignment, student, notebook)
        for name, question in _rows(entry, notebook).items():
            grade, score, changed = question.grade, scores[name], before[name] != now[name]
            if name in kept and (changed or not marked) and not question.has_lecturers_work:
                _restore(question, kept[name])
                changed = False
            moved = None not in (grade.auto_score, score) and grade.auto_score != score
            if upgraded and moved and grade.manual_score is None:
                grade.manual_score = grade.auto_score
                held.append(
                    f"This version of bayeslab gives {score:g} for {name}. The "
                    f"{grade.auto_score:g} that was given before is kept, and awaits your review."
                )
            changed |= grade.auto_score != score
            needs_a_look = question.has_lecturers_work or name in edited
            doubtful = needs_a_look and (changed or grade.needs_manual_grade)
            grade.needs_manual_grade = doubtful or (score is None and grade.manual_score is None)
            grade.needs_manual_grade |= _is_above_maximum(grade)
            grade.auto_score = score
            if changed:
                assignment.page(student).unlink(missing_ok=True)
        gradebook.db.commit()
    write_whole(assignment.autograded(student), nbformat.writes(notebook))
    _outdated(assignment, student).unlink(missing_ok=True)
    return held


def await_review(assignment: Assignment, entry: SubmittedNotebook, cell: str) -> None:
    """Have the lecturer look again at the question that has this cell's comment."""
    for question in _rows(entry, assignment.released()).values():
        if any(comment.name == cell for comment in question.comments):
            question.grade.needs_manual_grade = True


def _only_the_program_differs(marked: NotebookNode, notebook: NotebookNode) -> bool:
    finished = "marked_from" in marked.metadata  # A run that was cut short gave no true marks.
    same_program = marked.metadata.get("marked_with") == notebook.metadata.get("marked_with")
    return finished and not same_program and is_same_work(marked, notebook)


def reconcile_one(
    assignment: Assignment, blank: NotebookNode, student: str, accept: bool = False
) -> None:
    """Withdraw the marks of a student in the gradebook, if they are not for the work as it is."""
    try:
        now = handed_in(assignment, blank, student, accept)
    except (OSError, ValueError):
        now = None
    marked = last_marked(assignment, student)
    if now is None or marked and (issued_to(marked) or student) != (issued_to(now) or student):
        _set_aside(assignment, student, marked)
    elif marked and is_current(assignment, student) and not is_same_work(marked, now):
        # Until it is marked again, it is out of sight: the review page lists only what it finds.
        assignment.autograded(student).replace(_outdated(assignment, student))
    if not is_current(assignment, student):
        assignment.page(student).unlink(missing_ok=True)


def _is_above_maximum(grade: Grade) -> bool:
    return bool((grade.manual_score or 0) > grade.max_score)


def _set_aside(assignment: Assignment, student: str, marked: NotebookNode | None) -> None:
    with assignment.folder.open_gradebook() as gradebook:
        entry = gradebook.find_submission_notebook(assignment.name, assignment.name, student)
        rows = _rows(entry, marked or assignment.released())
        if any(question.has_lecturers_work for question in rows.values()):
            answers = fingerprints(marked) if marked else dict.fromkeys(rows, "unknown")
            kept = {name: asdict(_keep(rows[name], answers[name])) for name in rows}
            record = {"issued_to": marked and issued_to(marked), "questions": kept}
            path = assignment.set_aside(student)
            earlier = json.loads(path.read_bytes()) if path.exists() else []
            write_whole(path, json.dumps([*earlier, record], indent=1, ensure_ascii=False))
        gradebook.remove_submission(assignment.name, student)
    assignment.autograded(student).unlink(missing_ok=True)
    _outdated(assignment, student).unlink(missing_ok=True)


def _kept_for(assignment: Assignment, student: str, notebook: NotebookNode) -> dict[str, Kept]:
    """The latest marks that were set aside for these answers, or else for this student's last."""
    path, now = assignment.set_aside(student), fingerprints(notebook)
    found: dict[str, Kept] = {}
    outdated: dict[str, Kept] = {}
    for record in json.loads(path.read_bytes()) if path.exists() else []:
        kept = {name: Kept(**fields) for name, fields in record["questions"].items()}
        same = {name: one for name, one in kept.items() if one.answer == now.get(name)}
        owners = {record["issued_to"], issued_to(notebook)}
        if len(owners - {None}) > 1:
            continue
        if same != kept and None in owners:
            for one in same.values():  # Two students can give one answer, such as a blank.
                one.needs_manual_grade = True
        found |= same
        if len(owners) == 1:
            outdated |= {name: replace(one, needs_manual_grade=True) for name, one in kept.items()}
    return outdated | found


def _keep(question: Question, answer: str) -> Kept:
    grade = question.grade
    comments = {comment.name: comment.manual_comment for comment in question.comments}
    marks = grade.auto_score, grade.manual_score, grade.extra_credit
    return Kept(answer, *marks, grade.needs_manual_grade, comments)


def _restore(question: Question, kept: Kept) -> None:
    for field in ("auto_score", "manual_score", "extra_credit", "needs_manual_grade"):
        setattr(question.grade, field, getattr(kept, field))
    for comment in question.comments:
        comment.manual_comment = kept.comments.get(comment.name)


def _rows(entry: SubmittedNotebook, notebook: NotebookNode) -> dict[str, Question]:
    grades = {grade.name: grade for grade in entry.grades}
    rows = {}
    for name, cells in questions(notebook).items():
        names = set(map(cell_name, cells))
        rows[name] = Question(grades[name], [one for one in entry.comments if one.name in names])
    return rows


def last_marked(assignment: Assignment, student: str) -> NotebookNode | None:
    """The student's notebook as it was last run, with the verdicts and the marking notes."""
    for path in (assignment.autograded(student), _outdated(assignment, student)):
        if path.exists():
            return nbformat.read(path, as_version=4)
    return None


def _outdated(assignment: Assignment, student: str) -> Path:
    return assignment.autograded(student).with_suffix(".outdated")
