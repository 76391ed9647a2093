"""The review page's server. Jupyter's own token and checks guard it."""

import hashlib
import hmac
import os
import re
import secrets
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from nbgrader.api import Gradebook, MissingEntry, SubmittedNotebook
from tornado import web

from instructor.assignment import Assignment, released_assignments
from instructor.feedback import marks_of, write_marks
from instructor.folder import ClassFolder
from instructor.pages.render import render, render_work
from instructor.records import await_review, is_current, last_marked, reconcile, reconcile_one
from instructor.work import fingerprints

_NOT_MARKED = "This work has changed or gone since it was marked. Run the mark step, and reload."
_GONE = "This work has been set aside, because its folder has changed. The mark step says how."
_MARKED_AGAIN = "This work has changed, and has been marked again. Reload the page."


def review(folder: ClassFolder, jupyter_options: list[str]) -> None:
    """Serve the page until Ctrl + C."""
    if not folder.gradebook.exists():
        raise ValueError(f"Nothing has been released in {folder.root}.")
    _bring_up_to_date(folder)
    _serve(folder, jupyter_options)
    _bring_up_to_date(folder)


def _bring_up_to_date(folder: ClassFolder) -> list[Assignment]:
    assignments = released_assignments(folder)
    for assignment in assignments:
        reconcile(assignment)
        write_marks(assignment)
    return assignments


def _serve(folder: ClassFolder, jupyter_options: list[str]) -> None:
    server = ReviewApp.instance(
        root_dir=str(folder.root),
        default_url="/review/",
        open_browser=True,
        allow_root=hasattr(os, "geteuid") and os.geteuid() == 0,  # A container has no other user.
        tornado_settings={"class_folder": folder},
    )
    server.initialize(jupyter_options, find_extensions=False)
    routes = [(r"review/", _ClassPage), (r"review/(assignment_\d+)/(\w+)", _WorkPage)]
    server.web_app.add_handlers(".*", [(server.base_url + path, page) for path, page in routes])
    server.start()


class ReviewApp(ServerApp):
    """With no kernels to run, and no files to open."""

    default_services = ("auth", "security")  # type: ignore[assignment]


class _Page(JupyterHandler):
    def show(self, page: str, nonce: str = "none") -> None:
        """Only the page's own script may run, and nothing is fetched from elsewhere."""
        allowed = f"script-src 'nonce-{nonce}'; style-src 'unsafe-inline'; img-src data:"
        policy = f"default-src 'none'; frame-ancestors 'none'; connect-src 'self'; {allowed}"
        self.set_header("Content-Security-Policy", policy)
        self.set_header("Cache-Control", "no-store")
        self.finish(page)


class _ClassPage(_Page):
    @web.authenticated
    def get(self) -> None:
        assignments = _bring_up_to_date(self.settings["class_folder"])
        self.show(render("class", assignments={one: marks_of(one) for one in assignments}))


class _WorkPage(_Page):
    """One submission. Its address holds no student's id, so that marking can be blind."""

    @web.authenticated
    def get(self, name: str, entry_id: str) -> None:
        assignment = Assignment(self.settings["class_folder"], name)
        with assignment.folder.open_gradebook() as gradebook:
            try:
                entry, version = _current_work(assignment, gradebook, entry_id)
            except ValueError as error:
                self.set_status(404)
                return self.show(render("changed", title=assignment.title, message=error))
            works = sorted(entry.notebook.submissions, key=lambda work: work.student.id)
            ids = [work.id for work in works if is_current(assignment, work.student.id)]
            before, _, after = [None, *ids, None][ids.index(entry.id) :][:3]
            values = {"neighbours": {"Previous": before, "Next": after}, "version": version}
            values["drafts"] = _name_for_drafts(assignment, entry.student.id)
            nonce, xsrf = secrets.token_hex(), self.xsrf_token.decode()
            page = render_work("review", assignment, entry, nonce=nonce, xsrf=xsrf, **values)
        return self.show(page, nonce)

    @web.authenticated
    def post(self, name: str, entry_id: str) -> None:
        """Save one box, and say whether the page still shows the work as it is.

        A mark for work that has changed is refused. A comment is kept, and awaits review.
        """
        assignment, change = Assignment(self.settings["class_folder"], name), self.get_json_body()
        shown = (change or {}).pop("version", None)
        reply: dict[str, Any] = {}
        with assignment.folder.open_gradebook() as gradebook:
            try:
                if _current_work(assignment, gradebook, entry_id)[1] != shown:
                    raise ValueError(_MARKED_AGAIN)
            except ValueError as error:
                reply["changed"] = str(error)
            try:
                if change and reply and change["field"] != "comment":
                    raise ValueError(reply["changed"])
                if change:
                    entry = _entry(gradebook, entry_id)
                    if "changed" in reply:
                        await_review(assignment, entry, change["cell"])
                    reply |= _enter(entry, **change)
                    gradebook.db.commit()
                    assignment.page(entry.student.id).unlink(missing_ok=True)
                    write_marks(assignment)
            except ValueError as error:
                reply["error"] = str(error)
        self.finish(reply)


def _name_for_drafts(assignment: Assignment, student: str) -> str:
    """A name that outlasts the work's entry in the gradebook, and gives no student away."""
    whose = f"drafts/{assignment.name}/{student}".encode()
    return hmac.digest(assignment.folder.seed(), whose, "sha256").hex()


def _entry(gradebook: Gradebook, entry_id: str) -> SubmittedNotebook:
    gradebook.db.expire_all()  # The work may have been set aside since it was last read.
    try:
        return gradebook.find_submission_notebook_by_id(entry_id)
    except MissingEntry:
        raise ValueError(_GONE) from None


def _current_work(
    assignment: Assignment, gradebook: Gradebook, entry_id: str
) -> tuple[SubmittedNotebook, str]:
    """The gradebook's entry, and a name for its answers. Raises if they are not those handed in."""
    entry = _entry(gradebook, entry_id)
    student = entry.student.id
    reconcile_one(assignment, assignment.released(), student)
    marked = last_marked(assignment, student)
    if not marked or not is_current(assignment, student):
        write_marks(assignment)
        raise ValueError(_NOT_MARKED)
    return entry, hashlib.sha256(repr(fingerprints(marked)).encode()).hexdigest()


def _enter(
    entry: SubmittedNotebook, cell: str, field: str, value: str, sure: bool = False
) -> dict[str, Any]:
    """Put what the lecturer typed in the gradebook, or return a question to ask about it first."""
    grade = next((grade for grade in entry.grades if grade.name == cell), None)
    if field == "comment":
        next(one for one in entry.comments if one.name == cell).manual_comment = value
    elif grade and field == "extra_credit":
        extra = _mark(value, entry.max_score)
        total = entry.score - (grade.extra_credit or 0) + (extra or 0)
        if extra and not sure and (extra > grade.max_score or total > entry.max_score):
            return {
                "ask": f"This question is worth {grade.max_score:g}. With {extra:g} more, the "
                f"total is {total:g} of {entry.max_score:g}. Do you mean that?"
            }
        grade.extra_credit = extra
    elif grade:
        grade.manual_score = _mark(value, grade.max_score)
        grade.needs_manual_grade = grade.manual_score is None and grade.auto_score is None
    return {"awaits": bool(grade and grade.needs_manual_grade)}


def _mark(typed: str, maximum: float) -> float | None:
    """A mark with either decimal sign. An empty box takes the mark away."""
    text = typed.strip().replace(",", ".")
    if not text:
        return None
    if not re.fullmatch(r"\d+\.?\d*|\.\d+", text) or float(text) > maximum:
        raise ValueError(f"A mark here is a number from 0 to {maximum:g}, not {typed[:20]}.")
    return float(text)
