"""Made-up exports go through the form, to the numbers that pandas and scipy give."""

from pathlib import Path

import pandas as pd
import pyreadstat
import pytest
from playwright.sync_api import expect
from scipy import stats

from tests.browser.helpers import box, serious_faults, settled, type_in

FILES = Path(__file__).parent.parent / "files"
DIFFERENT = "no, each person was in one"


class Form:
    def __init__(self, lab, page):
        lab.run_cells(page, "import bayeslab as bl\nbl.explore.own_data()")
        self.root = page.locator(".bayeslab-live")
        self.lead = self.root.locator(".bayeslab-lead")
        self.paragraph = self.root.locator(".bayeslab-paragraph")

    def upload(self, name):
        self.root.locator("[type=file]").set_input_files(FILES / name)
        expect(self.root.locator(".bayeslab-sentence")).to_contain_text("There is no result yet")
        self.root.get_by_text("Prepare the data").click()

    def choose(self, label, option):
        self.root.get_by_role("combobox", name=label).first.select_option(option)
        settled(self.root)

    def tick(self, label, *options):
        for option in options:
            group = self.root.get_by_role("group", name=label, exact=True)
            group.get_by_label(option, exact=True).check()
            settled(self.root)

    def compare(self, outcome, by):
        self.choose("Were they the same people?", DIFFERENT)
        self.choose("What did you measure?", outcome)
        self.choose("What do you compare it by?", by)

    def shows(self, test):
        expect(self.paragraph).to_contain_text(
            f"t({test.df:g}) = {test.statistic:.2f}".replace("-", "−")
        )


@pytest.fixture
def form(lab, page):
    return Form(lab, page)


def test_qualtrics_with_a_labelled_end(form):
    form.upload("qualtrics_ends.csv")
    form.compare("Q2", "cond")
    form.choose("How many groups?", "two of them")
    table = pd.read_csv(FILES / "qualtrics_ends.csv", skiprows=[1, 2])
    sure = table.Q2.str[0].astype(int)
    form.shows(stats.ttest_ind(sure[table.cond == "gain"], sure[table.cond == "loss"]))


def test_google_forms_with_a_step_that_nobody_chose(form):
    table = pd.read_csv(FILES / "google_forms_no_neutral.csv")
    _, group, *items = table
    words = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
    form.upload("google_forms_no_neutral.csv")
    form.tick("Average these items", *items)
    form.tick("Reverse these", items[2])
    form.compare("mean of scale 1", group)
    expect(form.root).to_contain_text("steps that nobody chose")
    type_in(form.root, "Their possible answers", "; ".join(words))
    type_in(form.root, "Name of their mean", "liking")
    steps = table[items].map(words.index) + 1
    liking = (steps[items[0]] + steps[items[1]] + 6 - steps[items[2]]) / 3
    form.shows(stats.ttest_ind(*(scores for _, scores in liking.groupby(table[group]))))
    expect(form.lead).to_contain_text(
        "24 people in 2 groups, each measured once. The outcome is “liking”"
    )


def test_gorillas_trials(form, page):
    form.upload("gorilla.csv")
    form.choose("Filter rows by", "Zone Type")
    form.tick("Keep rows with", "response_keyboard")
    form.compare("Reaction Time", "Condition")
    assert serious_faults(page, ".bayeslab-live") == []
    form.root.get_by_role("combobox", name="only 8 different values").select_option(index=1)
    expect(form.lead).to_contain_text("8 people or classes, each with two averages")
    trials = pd.read_csv(FILES / "gorilla.csv").query("`Zone Type` == 'response_keyboard'")
    means = trials.pivot_table("Reaction Time", "Participant Private ID", "Condition")
    form.shows(stats.ttest_rel(means.congruent, means.incongruent))


def test_spss_with_items_to_reverse(form):
    items = [f"Q{i}" for i in range(1, 11)]
    form.upload("survey.sav")
    form.choose("Filter rows by", "attention")
    form.tick("Keep rows with", "4")
    form.tick("Average these items", *items)
    form.compare("mean of scale 1", "condition")
    form.choose("run against the other items", "They should be the other way round")
    table = pyreadstat.read_sav(str(FILES / "survey.sav"))[0].query("attention == 4")
    scores = table[items].assign(**6 - table[["Q3", "Q6", "Q9"]]).mean(axis=1)
    first = table.condition == table.condition.iloc[0]  # The file starts with mindfulness.
    form.shows(stats.ttest_ind(scores[first], scores[~first]))


def test_choices_outlive_a_slip_and_a_visit_and_a_restart_is_explained(form, page):
    text = (FILES / "two.csv").read_text()

    def paste(cells):
        box(form.root, "Paste here").fill(cells)
        box(form.root, "Paste here").blur()
        return settled(form.root)

    form.choose("Data from", "a pasted table")
    paste(text)
    form.compare("score", "group")
    form.choose("First", "treatment")
    form.choose("Predicted effect", "positive (first is higher)")
    expect(paste(text.replace("treatment", "treatmnt"))).to_contain_text("See “First”")
    expect(paste(text.replace("56.2", "56,2"))).to_contain_text("There is no result yet")
    form.root.get_by_role("button", name="Example: pairs").click()
    expect(settled(form.root)).to_contain_text("drug_2 minus drug_1")
    form.choose("Data from", "a pasted table")
    expect(paste(text)).to_contain_text("For treatment minus control, BF₊₀ = 6.3")

    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    form.root.get_by_role("button", name="Save as a Word file").click()
    expect(form.root.locator(".bayeslab-download")).to_contain_text("run the cells again")
