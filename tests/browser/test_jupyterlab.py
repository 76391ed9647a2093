"""The course as a student meets it."""

import itertools
import json

import ipykernel
import pytest
from playwright.sync_api import expect

import bayeslab as bl
from bayeslab.course.handout import NOTEBOOKS
from bayeslab.explore.controls import Choice, Number, Text
from tests.browser.helpers import box, drag, serious_faults, settled, slider, type_in
from tools import browser as driver
from tools.gallery import EXPLORERS

_RUN_IN_CELL = """async ([index, source]) => {
    const notebook = jupyterapp.shell.currentWidget.content;
    notebook.model.cells.get(index).sharedModel.setSource(source);
    notebook.activeCellIndex = index;
    await jupyterapp.commands.execute("notebook:run-cell");
}"""


@pytest.fixture(scope="module")
def notebook(lab, browser):
    """One notebook for many tests, because a kernel is slow to start."""
    page = driver.new_page(browser)
    lab.run_cells(page, "import bayeslab as bl", "", "")
    yield page
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    page.close()


def show(page, code):
    page.evaluate(_RUN_IN_CELL, [1, code])
    found = page.locator(".bayeslab-live")
    expect(found).to_be_visible()
    return found


def printed(page, code):
    page.evaluate(_RUN_IN_CELL, [2, code])
    return page.locator(".jp-Cell").nth(2).locator(".jp-OutputArea-output")


def test_the_course_opens_at_chapter_00_and_only_with_the_token(lab, page):
    assert page.request.get(f"{lab.address}/api/contents").status == 403
    page.goto(f"{lab.address}/?token={lab.token}")
    expect(page.locator(".jp-Notebook h1")).to_contain_text("Start here")


def other_value(control, value):
    """A valid value, between a slider's stops if there is room, and the way a German types it."""
    if isinstance(control, Text):
        return (value.replace("<", ">"),) * 2
    step = 1 if control.whole else 0.0001
    number = round(
        value + step if control.high is None or value < control.high else value - step, 6
    )
    return number, f"{number:.{0 if control.whole else 6}f}".replace(".", ",").replace("-", "−")


@pytest.mark.parametrize("name", EXPLORERS)
def test_every_box_takes_what_is_typed(notebook, name):
    twin, live = getattr(bl.explore, name)(), show(notebook, f"bl.explore.{name}()")
    assert serious_faults(notebook, ".bayeslab-live") == []
    untried = {key: c for key, c in twin.controls.items() if isinstance(c, Number | Text)}
    if name == "own_data":  # The others need a file or other answers. See test_upload.py.
        untried = {key: untried[key] for key in ("t", "n1", "n2", "centre", "width", "smallest_d")}
    lists = {k: c for k, c in twin.controls.items() if isinstance(c, Choice) and c.value}
    options = [(key, option) for key, control in lists.items() for option in control.options]
    for label, option in itertools.product([None, *twin.shortcuts, *twin.presets], [(), *options]):
        changes = (twin.presets | twin.shortcuts).get(label, {}) | dict([option] if option else [])
        if not untried:
            return
        frame = twin.frame(twin.start | changes)
        if not (keys := [key for key in untried if frame.picture and key not in frame.hidden]):
            continue
        twin.settings = frame.settings
        for pressed in filter(None, ["Reset", label]):
            live.get_by_role("button", name=pressed, exact=True).click()
        if option:
            live.get_by_label(lists[option[0]].label, exact=True).select_option(option[1])
        for key in keys:
            control = untried.pop(key)
            value, text = other_value(control, twin.values[key])
            twin.set(**{key: value})
            expect(type_in(live, control.label, text)).to_have_text(twin.sentence)
            expect(live.locator(".bayeslab-picture img")).to_have_attribute(
                "alt", twin.current().alt
            )
            shown = box(live, control.label).input_value()
            assert control.read(shown) == value
    assert not untried


def test_a_refusal_stands_beside_its_box_until_it_is_mended(notebook):
    live = show(notebook, "bl.explore.true_effect()")
    type_in(live, "Prior mean", "0.37")
    live.get_by_role("button", name="Type my own t and n").click()
    type_in(live, "People in group 1", "1")
    refusal = "People in group 1 must be at least 2, not 1."
    expect(box(live, "People in group 1")).to_have_accessible_description(refusal)
    expect(live.locator("img")).to_have_count(0)
    assert serious_faults(notebook, ".bayeslab-live") == []
    expect(box(live, "Prior mean")).to_have_value("0.37")
    for label, text in [("Prior mean", ",3"), ("t", "5"), ("People in group 1", "200")]:
        type_in(live, label, text)
    sentence = type_in(live, "People in group 2", "200")
    expect(sentence).to_contain_text("d = 0.50. The true effect has a posterior median of 0.40")
    expect(box(live, "People in group 1")).to_have_accessible_description("")


def test_in_a_drag_the_picture_the_sentence_and_the_controls_agree(notebook):
    live = show(notebook, "e = bl.explore.slice_the_cloud()\ne")
    live.evaluate("""root => {
        window.seen = [];
        const look = () => root.ariaBusy == "false" && seen.push([
            root.querySelector("[type=range]").ariaValueText,
            root.querySelector("[type=text]").value,
            root.querySelector("img").alt,
            root.querySelector(".bayeslab-sentence").textContent]);
        const everything = {subtree: true, childList: true, attributes: true};
        new MutationObserver(look).observe(root, everything);
    }""")
    handle = slider(live, "Slice at observed d")
    for start, end in [(0.6, 0.02), (0.1, 0.7), (0.7, 1.2)]:
        drag(notebook, handle, start, end)
        settled(live)
    expect(settled(live)).to_contain_text("within 0.05 of 1.50.")
    expect(live.locator("img")).to_have_js_property("naturalWidth", 1600)  # At rest it turns sharp.
    seen, twin = {tuple(row) for row in notebook.evaluate("seen")}, bl.explore.slice_the_cloud()
    assert len(seen) >= 3
    for announced, typed, alt, sentence in seen:
        twin.set(d_obs=float(typed))
        assert (announced, alt, sentence) == (typed, twin.current().alt, twin.sentence)
    expect(printed(notebook, "e.values['d_obs']")).to_have_text("1.5")
    notebook.evaluate(_RUN_IN_CELL, [2, "e.set(d_obs=0.123)"])
    expect(box(live, "Slice at observed d")).to_have_value("0.123")


def test_the_next_frame_is_there_before_its_key_is_pressed(notebook):
    code = "e = bl.explore.first_slider()\ndraw, drawn = e.draw, set()\n"
    live = show(
        notebook,
        code + "e.draw = lambda ax, patients: drawn.add(patients) or draw(ax, patients)\ne",
    )
    handle = slider(live, "Patients seen")
    handle.focus()
    # Until a step, taken and taken back within one task of the page, needs no answer from Python.
    notebook.wait_for_function(
        """slider => {
            const go = stop => (slider.value = stop, slider.dispatchEvent(new Event("input")));
            go(1);
            const sentence = document.querySelector(".bayeslab-sentence").textContent;
            go(0);
            return sentence.startsWith("After 3 patients");
        }""",
        arg=handle.element_handle(),
        polling=1000,
    )
    expect(printed(notebook, "3 in drawn and 10 not in drawn or drawn")).to_have_text("True")


def test_it_all_works_by_keyboard(notebook):
    live = show(notebook, "bl.explore.true_effect()")
    type_in(live, "People per group", "116")
    notebook.keyboard.press("Shift+Tab")
    expect(slider(live, "People per group")).to_be_focused()
    for key, size in [("ArrowLeft", "100"), ("ArrowRight", "150"), ("End", "2000")]:
        notebook.keyboard.press(key)
        expect(slider(live, "People per group")).to_have_attribute("aria-valuetext", size)
    expect(settled(live)).to_contain_text("median of 0.48")
    study = live.get_by_label("Study", exact=True)
    study.focus()
    for key in (
        "ArrowDown",
        "ArrowDown",
        "ArrowUp",
        "d",
        "d",
    ):  # In JupyterLab, d d deletes a cell.
        notebook.keyboard.press(key)
    expect(study).to_have_value("my own: two groups")
    expect(study).to_be_focused()
    expect(box(live, "t")).to_be_visible()


def test_a_box_behaves_like_any_text_box(notebook):
    live = show(notebook, "bl.explore.same_p_value()")
    people, picture = box(live, "People per group"), live.locator(".bayeslab-picture")
    live.get_by_role("button", name="Huge study", exact=True).click()
    settled(live)
    people.press("End")
    people.press("Backspace")
    expect(picture).to_have_css("opacity", "0.3")
    expect(live.get_by_text("to use what you have typed")).to_be_visible()
    people.press("ControlOrMeta+z")
    expect(people).to_have_value("10000")
    expect(picture).to_have_css("opacity", "1")
    expect(notebook.locator(".jp-Cell").nth(1)).to_contain_text("bl.explore.same_p_value()")
    people.press("End")
    people.press("Backspace")
    people.press("Shift+Enter")
    expect(settled(live)).to_have_text(bl.explore.same_p_value(n_per_group=1000).sentence)
    expect(people).to_be_focused()
    people.press("End")
    people.press("0")  # Back to what the box held when it got the focus.
    people.press("Enter")
    expect(settled(live)).to_have_text(bl.explore.same_p_value(n_per_group=10000).sentence)


def test_keys_pressed_in_an_explorer_never_reach_a_cell(notebook):
    live = show(notebook, "bl.explore.count_the_heads(heads=14, flips=20)")
    cell = notebook.locator(".jp-Cell").first.locator(".cm-content")
    cell.click()
    notebook.keyboard.press("End")
    notebook.keyboard.type(" # mine")
    preset = live.get_by_role("button", name="70 of 100", exact=True)
    preset.click()
    for control in [preset, live.get_by_role("slider").first, box(live, "Heads")]:
        for key in ["ControlOrMeta+z", "ControlOrMeta+z", "Shift+Enter"]:
            control.press(key)
    expect(settled(live)).to_contain_text("70 of 100")
    expect(cell).to_contain_text("# mine")


def test_colabs_dark_theme_is_readable(notebook):
    for code in ["bl.explore.first_slider()", "bl.vote(['yes', 'no'], because='')"]:
        live = show(notebook, code)
        live.evaluate("root => root.style.setProperty('--colab-primary-text-color', '#D5D5D5')")
        words = live.get_by_text("yes") if "vote" in code else settled(live)
        expect(words).to_have_css("color", "rgb(213, 213, 213)")


def test_outside_jupyterlab_a_live_explorer_hides_its_own_still_alone(notebook, page):
    saved = json.loads((NOTEBOOKS / "05_true_effect.ipynb").read_bytes())["cells"]
    shown = [
        "".join(o.get("data", {}).get("text/html", "")) for c in saved for o in c.get("outputs", [])
    ]
    live = show(notebook, "bl.explore.true_effect()").evaluate("root => root.parentNode.outerHTML")
    page.set_content(live + "".join(html for html in shown if "bayeslab-still" in html))
    assert [still.is_visible() for still in page.locator(".bayeslab-still").all()] == [True, False]


@pytest.mark.parametrize(
    "code",
    ["bl.explore.true_effect()", "bl.explore.own_data()", "bl.vote('x y'.split(), because='')"],
)
def test_a_narrow_dark_window(notebook, code):
    change_theme = "theme => jupyterapp.commands.execute('apputils:change-theme', {theme})"
    notebook.evaluate(change_theme, "JupyterLab Dark")
    notebook.set_viewport_size({"width": 640, "height": 900})  # With the file browser open.
    expect(notebook.locator("body")).to_have_attribute("data-jp-theme-light", "false")
    expect(notebook.locator("#jupyterlab-splash")).to_have_count(0)
    live = show(notebook, code)
    if "explore" in code:
        expect(live.locator(".bayeslab-picture img")).to_have_js_property("naturalWidth", 1040)
    cut_off = """root => [root, ...root.querySelectorAll("label, [type=text]")]
        .filter(part => part.scrollWidth > part.clientWidth + 1).map(part => part.outerHTML)"""
    assert live.evaluate(cut_off) == []
    assert serious_faults(notebook, ".bayeslab-live") == []
    notebook.set_viewport_size({"width": 1280, "height": 900})


@pytest.mark.skipif(ipykernel.version_info[0] < 7, reason="Older kernels do one thing at a time.")
def test_moving_a_slider_while_a_cell_draws_leaves_its_figure_whole(notebook):
    # As JupyterLab 4.4 to 4.6 do by default, so that the slider is answered while the cell runs.
    kernel = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
    notebook.evaluate(f"{kernel}.commsOverSubshells = 'perCommTarget'")
    live = show(notebook, "e = bl.explore.first_slider()\ne")
    slider(live, "Patients seen").press("ArrowRight")
    expect(live).to_contain_text("After 3")  # A cell that starts before the subshell can block it.
    cell = (
        "import time\nfrom matplotlib import pyplot\npyplot.plot([1, 2])\nprint('drawing')\n"
        "end = time.time() + 90\n"  # If this test fails, the next must still get the kernel.
        "while e.settings['patients'] != 10 and time.time() < end: time.sleep(0.05)\n"
        "time.sleep(0.5)\nprint(len(pyplot.gca().lines), 'line')"
    )
    notebook.evaluate(f"cell => void ({_RUN_IN_CELL})(cell)", [2, cell])
    output = notebook.locator(".jp-Cell").nth(2).locator(".jp-OutputArea")
    expect(output).to_contain_text("drawing")
    slider(live, "Patients seen").press("End")
    expect(output).to_contain_text("1 line")
    expect(output.locator("img")).to_have_count(1)


def test_a_chapter_that_is_run_saved_and_reopened_shows_its_pictures(lab, page):
    chapter = "05_true_effect.ipynb"
    lab.run(page, chapter)
    live, stills = page.locator(".bayeslab-explorer"), page.locator(".bayeslab-still:visible")
    expect(live).to_have_count(2)
    expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0)
    expect(stills).to_have_count(0)
    type_in(live.last, "People per group", "116")
    page.evaluate("jupyterapp.commands.execute('docmanager:save')")

    lab.open(page, chapter)  # The kernel still runs, so the student goes on where they were.
    expect(box(live.last, "People per group")).to_have_value("116")
    expect(type_in(live.last, "People per group", "200")).to_contain_text("median of 0.40")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")

    lab.open(page, chapter)
    message = page.get_by_text("model not found")
    expect(message).to_have_count(2)
    expect(message.filter(visible=True)).to_have_count(0)
    expect(stills).to_have_count(2)
    expect(stills.last).to_contain_text("The study observed d = 0.50.")
    expect(stills.last.get_by_alt_text("posterior")).to_have_js_property("naturalWidth", 800)


def test_a_vote_counts_its_hands_and_shows_its_answer_once(notebook):
    live = show(notebook, "bl.vote(['yes', 'no'], 'B', because='So.')")
    expect(notebook.get_by_text("Reveal").filter(visible=True)).to_have_count(1)
    for label, text in [("Hands for A", "1,000"), ("Hands for B", "3")]:
        live.get_by_label(label).fill(text)
    live.get_by_role("button", name="Reveal").click()
    expect(live).to_contain_text("The answer is B. So.3 of 1,003 chose it.")
    assert serious_faults(notebook, ".bayeslab-live") == []
