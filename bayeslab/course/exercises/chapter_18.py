"""Exercises for chapter 18, two factors at once."""

from math import ceil

import numpy as np

import bayeslab as bl
from bayeslab.arrays import Floats
from bayeslab.course.exercise import ChoiceExercise, CodeExercise, NumberExercise, WordsExercise

_FOR_ONE_WEIGHT = (2.8 * 3.18 / 1.72) ** 2


def _effects(cells: Floats) -> Floats:
    rows, columns = np.diff(cells.mean(axis=1)), np.diff(cells.mean(axis=0))
    return np.concatenate([rows, columns, np.diff(np.diff(cells)[:, 0])])


def _interaction_bf(kind: str, equal_sds: bool | None = None) -> float:
    table, factors = bl.load_table("blues"), ["treatment", "antidepressants"]
    model = bl.LinearModel.from_table(
        table, "month_2", by=factors, covariates="before", equal_sds=equal_sds
    )
    return bl.compare_models(model, null="before").effects[kind]["treatment:antidepressants"]


def _people(squared_weights: float) -> int:
    return ceil(squared_weights * _FOR_ONE_WEIGHT)


EXERCISES = {
    "18.1": NumberExercise(
        key=lambda: (58 - 50) - (72 - 70),
        decimals=0,
        mistakes={
            "That is the simple effect for novices. Subtract that for experts.": lambda: 58 - 50,
            "That is the simple effect for experts.": lambda: 72 - 70,
            "That is the main effect of coffee, the average of its two effects.": lambda: (
                (8 + 2) / 2
            ),
            "That is the experts' effect minus the novices'. Turn it round.": lambda: 2 - 8,
        },
        hints=["Work out what coffee does in each group.", "Subtract one of those from the other."],
        solution="answer = (58 - 50) - (72 - 70)",
        explanation="Coffee adds 8 points for novices and 2 for experts. You get the same 6 from "
        "the gap between the groups, which is 20 without coffee and 14 with it.",
    ),
    "18.2": ChoiceExercise(
        key="c",
        mistakes={
            "a": "That compares two verdicts. The two effects could be almost the same size.",
            "b": "A Bayes factor of 0.9 is no evidence either way. It does not show no effect.",
            "d": "Each is about one effect against none. Their ratio is not about the difference.",
        },
        hints=[
            "What does a Bayes factor near 1 say?",
            "Could the two effects be equal, if there were fewer men than women?",
        ],
        solution='answer = "c"',
        explanation="The same observed effect can give 8 in a large group and 0.9 in a small one.",
    ),
    "18.3": CodeExercise(
        key=_effects,
        cases=[(np.array([[5.11, 3.89], [4.83, 1.89]]),), (np.array([[50.0, 58], [70, 72]]),)],
        mistakes={
            "Put the effect of the rows first, and then that of the columns.": lambda cells: (
                _effects(cells.T)
            ),
            "A main effect is the average of two simple effects, not their sum.": lambda cells: (
                _effects(cells) * [2, 2, 1]
            ),
            "The interaction is the second row's effect minus the first's.": lambda cells: (
                _effects(cells) * [1, 1, -1]
            ),
        },
        hints=[
            "`cells[1].mean()` is the mean of the second row, and `cells[:, 1].mean()` that of the "
            "second column.",
            "The effect of the columns in the first row is `cells[0, 1] - cells[0, 0]`.",
        ],
        solution="""
            def three_effects(cells):
                rows = cells[1].mean() - cells[0].mean()
                columns = cells[:, 1].mean() - cells[:, 0].mean()
                interaction = (cells[1, 1] - cells[1, 0]) - (cells[0, 1] - cells[0, 0])
                return [rows, columns, interaction]

            answer = three_effects
        """,
        explanation="These three numbers and the grand mean hold all that the four means do.",
    ),
    "18.4": NumberExercise(
        key=lambda: 1 / _interaction_bf("bf_matched"),
        decimals=1,
        mistakes={
            "That is the Bayes factor for the interaction. Divide 1 by it.": lambda: (
                _interaction_bf("bf_matched")
            ),
            "That pools the SD, as JASP does. These cells differ in size, so by default each keeps "
            "its own.": lambda: 1 / _interaction_bf("bf_matched", equal_sds=True),
            "That averages over all the models. Compare matched models only: `bf_matched`.": (
                lambda: 1 / _interaction_bf("bf_all")
            ),
        },
        hints=[
            'Give both factors to `by` in a list, and compare the models with `null="before"`.',
            "Find the interaction's Bayes factor across matched models, and divide 1 by it.",
        ],
        solution="""
            blues = bl.load_table("blues")
            factors = ["treatment", "antidepressants"]
            model = bl.LinearModel.from_table(blues, "month_2", by=factors, covariates="before")
            effects = bl.compare_models(model, null="before").effects
            answer = 1 / effects.bf_matched["treatment:antidepressants"]
        """,
        explanation="The data lean towards a therapy that works as well with antidepressants as "
        "without, but not strongly. Few trials are large enough to compare their subgroups.",
    ),
    "18.5": NumberExercise(
        key=lambda: _people(4),
        decimals=0,
        mistakes={
            "That is for a simple effect. An interaction has four weights of 1 or -1.": lambda: (
                _people(2)
            ),
            "That is for a main effect. An interaction has twice its standard error.": lambda: (
                _people(1)
            ),
            "That is the total. How many are in each of the four cells?": lambda: 4 * _people(4),
            "People come whole, so round that up.": lambda: 4 * _FOR_ONE_WEIGHT,
        },
        hints=[
            "With n in each cell, the interaction's standard error is 2 × 3.18 / √n.",
            "That must come down to 1.72 / 2.8. Solve for n, or try values in a loop.",
        ],
        solution="""
            wanted_error = 1.72 / 2.8
            answer = np.ceil((2 * 3.18 / wanted_error) ** 2)
        """,
        explanation="That is six times the 18 that the study had in each cell.",
    ),
    "18.6": WordsExercise(
        checklist=[
            "Did you say that the two groups were never compared with each other?",
            "Did you say that p = .21 does not show that the control group stayed the same?",
            "Did you name a direct comparison, such as an ANCOVA or a test of the two changes?",
            "Did you ask for the size of the difference, with an interval?",
        ],
        hints=[
            "Each p value is about one group's change. What is the conclusion about?",
            "Could the two groups have improved by nearly the same amount?",
        ],
        solution="You tested each group's change against 0, but your claim is that the two changes "
        "differ, and you did not test that. The control group may have improved almost as much, "
        "since p = .21 does not show that nothing happened. Compare the groups directly, "
        "preferably on their final anxiety with the baseline as a covariate. Report that "
        "difference with its interval, and with a Bayes factor or p value of its own.",
    ),
}
