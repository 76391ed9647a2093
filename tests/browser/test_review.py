"""The lecturer's review page: what is typed is kept, and what is shown is what was handed in."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect as expect_at_once

pytest.importorskip("nbgrader")

from tests.coursework import hand_in, marks, new_class, step  # noqa: E402
from tools import browser as driver  # noqa: E402

TOKEN = "a-token-for-the-tests"
ANSWER = "First thoughts: p<alpha and $d^2$. <img src=x onerror='document.title=1'>"
COMMENT = "\nSay d<x and n>3, or 2*3*4 from $5 to $10.\nSo $\\frac{1}{2}$ </textarea>"


def says(locator, words):
    expect_at_once(locator).to_contain_text(words, timeout=driver.PATIENCE_SECONDS * 1000)


@contextmanager
def reviewing(page, work, scratch):
    command = ["review", "--folder", str(work.folder.root), "--ip=127.0.0.1"]
    with driver.serving(command, scratch, module="instructor", JUPYTER_TOKEN=TOKEN) as address:
        assert "Submission" not in page.request.get(f"{address}/review/").text()
        page.goto(f"{address}/review/?token={TOKEN}")
        page.get_by_text("Submission 1").click()
        yield


def test_a_review_from_the_first_mark_to_the_feedback(page, tmp_path):
    work = new_class(tmp_path / "Stats [2027] 5%20", ["ada"])
    hand_in(work, "ada", {"q2": ANSWER})
    step(work, "mark", "--no-sandbox")
    panel, alert = page.locator("#a1-q2"), page.get_by_role("alert")
    box, comment = panel.get_by_label("Question 2"), panel.get_by_label("Comment")
    status = panel.get_by_role("status")
    page.on("dialog", lambda dialog: dialog.accept())  # The warning about unsaved work.
    with reviewing(page, work, tmp_path):
        says(page.locator(".answer:has(math msup)"), "p<alpha and d2. <img src=x")

        for typed in ["15", "-1", "1,5,", "two", "nan"]:
            box.fill(typed)
            box.press("Enter")
            says(status, f"Not saved. A mark here is a number from 0 to 3, not {typed}.")
        assert marks(work)["ada"] == "0,,,20,awaits review"
        box.clear()
        box.press_sequentially("25", delay=900)  # A slow slip for 2.5 must not save a 2.
        says(status, "Press Enter to save")
        assert marks(work)["ada"] == "0,,,20,awaits review"
        box.fill("1,5")
        box.press("Tab")
        says(status, "Saved.")
        assert marks(work)["ada"] == "0,1.5,1.5,20,marked"

        page.route("**/*", lambda it: it.abort() if it.request.method == "POST" else it.fallback())
        comment.fill(COMMENT)
        says(alert, "Not saved. The review step does not answer")
        page.reload()
        assert comment.input_value() == COMMENT
        says(status, "Not saved.")
        page.unroute("**/*")
        says(status, "Saved.")  # It tries again by itself.
        page.reload()
        assert (box.input_value(), comment.input_value()) == ("1.5", COMMENT)

        hand_in(work, "ada", {"q2": "Second thoughts."})
        says(alert, "Run the mark step")
        assert marks(work)["ada"] == ",,,20,changed since marking"
        step(work, "mark", "--no-sandbox")
        box.fill("3")  # For an answer that is no longer hers.
        box.press("Enter")
        says(status, "Not saved. This work has changed, and has been marked again.")
        page.reload()
        says(page.locator("main"), "Second thoughts.")
        assert box.input_value() == "1.5"
        panel.get_by_text("Resolve").click()
        says(status, "Saved.")
        step(work, "feedback")
        assert marks(work)["ada"] == "0,1.5,1.5,20,marked"
        feedback = work.page("ada").read_text(encoding="utf-8")

        (work.submitted / "ada" / "my work (1).ipynb").unlink()
        assert page.reload().status == 404
        assert not work.page("ada").exists()

    fetched = []
    page.on("request", lambda request: fetched.append(request.url))
    page.set_content(feedback)
    says(panel, "Question 2: 1.5 / 3.")
    says(panel, "Say d<x and n>3, or 2*3*4 from $5 to $10.")
    assert panel.locator("math mfrac").is_visible()
    assert fetched == []


def test_a_comment_outlasts_a_resubmission_and_odd_extra_credit_is_queried(page, tmp_path):
    work = new_class(tmp_path / "class", ["ada"])
    hand_in(work, "ada", {"q2": "First thoughts."})
    step(work, "mark", "--no-sandbox")
    panel, asked = page.locator("#a1-q2"), []
    comment, status = panel.get_by_label("Comment"), panel.get_by_role("status")

    def answer(dialog):
        asked.append(dialog.message)
        dialog.dismiss() if dialog.type == "confirm" else dialog.accept()

    page.on("dialog", answer)
    with reviewing(page, work, tmp_path):
        panel.get_by_label("Extra credit").fill("15")
        panel.get_by_label("Extra credit").press("Enter")
        says(status, "Not saved. This question is worth 3. With 15 more, the total is 15 of 20.")
        assert len(asked) == 1
        panel.get_by_label("Extra credit").clear()
        comment.focus()
        says(status, "Saved.")

        hand_in(work, "ada", {"q2": "Second thoughts."})
        comment.fill("Typed as the new file came.")
        says(status, "Saved. It was written for an earlier answer")
        step(work, "mark", "--no-sandbox")
        page.reload()
        assert comment.input_value() == "Typed as the new file came."

        old = work.submitted / "ada" / "old.ipynb"
        (work.submitted / "ada" / "my work (1).ipynb").rename(old)
        hand_in(work, "ada", {"q2": "Third thoughts."})
        comment.fill("Typed while there were two files.")
        says(status, "Not saved.")
        old.unlink()
        step(work, "mark", "--no-sandbox")
        page.get_by_text("All submissions", exact=True).click()
        page.get_by_text("Submission 1").click()
        says(status, "Saved.")
        assert comment.input_value() == "Typed while there were two files."
        assert marks(work)["ada"] == "0,,,20,awaits review"
