"""What the tests of the own-data form share."""

import contextlib
import io
import re

import matplotlib.pyplot as plt
from docx import Document

import bayeslab as bl
from bayeslab.paper.save import report_bytes


def form(table, **settings):
    text = table if isinstance(table, str) else table.to_csv(index=False)
    return bl.explore.own_data(source="a pasted table", text=text, **settings)


def answer(explorer, words):
    """Answer the latest question under "Please decide", and return the question."""
    question, answers = explorer.current().options["doubts"][-1]
    (chosen,) = (one for one in answers if words in one)
    explorer.set(doubts=explorer.values["doubts"] | {question: chosen})
    return question


def run_shown_code(explorer):
    """The code must print what the form shows, and make the Word file that it gives."""
    assert explorer.problem is None
    names, printed = {}, io.StringIO()
    with contextlib.redirect_stdout(printed):
        exec(explorer.code, names)
    assert words_of(report_bytes(names["report"])) == words_of(explorer.download()[1])
    for sentence in re.split(r"(?<=\.)\s+", printed.getvalue().strip()):
        assert sentence in explorer.paragraph
    plt.close("all")
    return names.get("result")


def words_of(docx):
    return Document(io.BytesIO(docx)).element.xml
