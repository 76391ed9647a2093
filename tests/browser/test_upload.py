"""From an uploaded file to a Word file, without writing code."""

import unicodedata

import numpy as np
from docx import Document
from playwright.sync_api import expect

from tests.browser.helpers import box, serious_faults, settled, type_in


def made_up_file():
    """As a German Excel saves it: 20 differences whose t is exactly 0.5, and one person ill."""
    noise = np.random.default_rng(1).normal(size=20)
    gains = (noise - noise.mean()) / noise.std(ddof=1) + 0.5 / 20**0.5
    rows = [f"{i};{10 + i};{10 + i + gain:.8f}" for i, gain in enumerate(gains, 1)]
    lines = ["Studie 1;;", ";;", "VP;vorher;<b>Übung</b> $5 to $10", *rows, "21;12;krank"]
    return "\r\n".join(lines).replace(".", ",").encode("cp1252")


def words(text):
    """Without the typesetting of subscripts and minus signs, which plain text lacks."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("_", "").split()


def test_an_upload_gives_a_paragraph_a_word_file_and_code_that_agree(lab, page):
    lab.run_cells(page, "import bayeslab as bl\nbl.explore.own_data()")
    explorer = page.locator(".bayeslab-explorer")
    sentence = explorer.locator(".bayeslab-sentence")
    with page.expect_file_chooser() as chooser:
        explorer.get_by_role("button", name="Upload").click()
    file = {"name": "Studie 1.csv", "mimeType": "text/csv", "buffer": made_up_file()}
    chooser.value.set_files(file)
    expect(sentence).to_contain_text("Were they the same people?")

    def choose(label, option):
        explorer.get_by_role("combobox", name=label).select_option(option)
        settled(explorer)

    choose("Were they the same people?", "yes, each person was in all")
    choose("Where are the scores?", "a column for each")
    columns = explorer.get_by_role("group", name="Which columns hold them?")
    before = columns.get_by_label("vorher")
    for column in before, columns.get_by_label("Übung"):
        column.check()
        settled(explorer)
    assert serious_faults(page, ".bayeslab-live") == []
    choose("'krank', which is not a number", "It should be left out")
    for _ in range(2):  # Ticked again, it comes second.
        before.press("Space")
        settled(explorer)
        expect(before).to_be_focused()
    choose("Predicted effect", "positive (first is higher)")
    # For t = 0.5 and n = 20, the reference value of BF+0 is 0.353509.
    expect(sentence).to_contain_text("<b>Übung</b> $5 to $10 minus vorher, BF₀₊ = 2.83")
    paragraph = explorer.locator(".bayeslab-paragraph")
    expect(paragraph).to_contain_text("one case judged invalid")

    with page.expect_download() as download:
        explorer.get_by_role("button", name="Save as a Word file").click()
    assert download.value.suggested_filename == "results.docx"
    document = Document(download.value.path())
    text = " ".join(one.text for one in document.paragraphs).replace("\xa0", " ")
    assert "t(19) = 0.50" in text and "BF0+ = 2.83" in text and "<b>Übung</b>" in text
    assert len(document.inline_shapes) == 1

    sentences = paragraph.locator("p").all_inner_texts()
    lab.run_cells(page, explorer.locator(".bayeslab-code").inner_text())
    printed = page.locator(".jp-Cell-outputArea").last
    expect(printed).to_contain_text("one case judged invalid")
    shown = words(" ".join(sentences))
    assert words(printed.inner_text())[-len(shown) :] == shown  # After a warning about the word.


def test_a_large_file_arrives_whole_and_pasted_cells_are_read(lab, page):
    lab.run_cells(page, "import bayeslab as bl\nbl.explore.own_data(design='one group')")
    explorer = page.locator(".bayeslab-explorer")
    # Large enough to be sent in several pieces.
    content = b"x,note\n" + b"".join(b"%d,%s\n" % (i % 5, b"a" * 1100) for i in range(10_000))
    file = {"name": "large.csv", "mimeType": "text/csv", "buffer": content}
    explorer.locator("[type=file]").set_input_files(file)
    expect(explorer).to_contain_text("10,000 rows")
    assert (lab.folder / "uploads" / "large.csv").read_bytes() == content
    explorer.get_by_text("How the table is read").click()

    explorer.get_by_role("button", name="Paste a table").click()
    box(explorer, "Paste here").fill("My study\ng\tx\na\t1\na\t2\na\t4\nb\t4\nb\t7\nb\t9")
    explorer.get_by_role("button", name="Paste a table").click()
    settled(explorer)
    explorer.get_by_role("combobox", name="What did you measure?").select_option("x")
    expect(settled(explorer)).to_contain_text("For the mean")
    type_in(explorer, "Row of names", "2")
    expect(explorer.locator(".bayeslab-code")).to_contain_text("header_row=2")
