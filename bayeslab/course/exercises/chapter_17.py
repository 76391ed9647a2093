"""Exercises for chapter 17, lines and predictors."""

import numpy as np

import bayeslab as bl
from bayeslab.arrays import Floats
from bayeslab.course.exercise import ChoiceExercise, CodeExercise, NumberExercise, WordsExercise


def _slope(predictor: str, *beside: str) -> bl.Estimate:
    table = bl.load_table("schools")
    return bl.LinearModel.from_table(table, "sat", covariates=[predictor, *beside]).effect(
        predictor
    )


def _above(value: float, slope: bl.Estimate, sd: float = 10) -> float:
    return bl.update(bl.Normal(0, sd), slope).prob(above=value)


def _reading() -> bl.LinearModel:
    table, both = bl.load_table("reading"), ["pretest_1", "pretest_2"]
    return bl.LinearModel.from_table(table, "posttest_1", covariates=both)


def _reading_bf(*terms: str, null: str | None = None) -> float:
    return bl.compare_models(_reading(), null=null).bf10(*terms)


def _left_over(values: Floats, predictor: Floats) -> Floats:
    return values - np.polyval(np.polyfit(predictor, values, 1), predictor)


EXERCISES = {
    "17.1": NumberExercise(
        key=lambda: _slope("salary", "takers").value,
        decimals=2,
        mistakes={
            "That is the slope of salary alone. Put takers beside it.": lambda: (
                _slope("salary").value
            ),
            "That is the slope of takers. Ask for the effect of salary.": lambda: (
                _slope("takers", "salary").value
            ),
            "That controls for spending too. Use only salary and takers.": lambda: (
                _slope("salary", "takers", "spending").value
            ),
        },
        hints=[
            "Make a model like `both`, with salary in place of spending.",
            'The slope is `model.effect("salary").value`.',
        ],
        solution="""
            schools = bl.load_table("schools")
            model = bl.LinearModel.from_table(schools, "sat", covariates=["salary", "takers"])
            answer = model.effect("salary").value
        """,
        explanation="Alone, salary has a negative slope, and for the same reason as spending: "
        "the states that pay the most also have the most takers.",
    ),
    "17.2": ChoiceExercise(
        key="b",
        mistakes={
            "a": "That describes the slope of revision alone. This model has sleep in it too.",
            "c": "That is a claim about causes. Those who revise more may differ in other ways.",
            "d": "A slope is in marks for each hour. It does not compare the two predictors.",
        },
        hints=[
            "What does the other predictor do to the meaning of a slope?",
            "Did anyone assign the hours of revision?",
        ],
        solution='answer = "b"',
        explanation="A slope compares cases that differ in one predictor and are alike in the "
        "others. Whether it is also a cause depends on what the model leaves out.",
    ),
    "17.3": NumberExercise(
        key=lambda: _above(10, _slope("spending", "takers")),
        decimals=2,
        mistakes={
            "That is the probability of a slope above 0. The minister wants 10.": lambda: _above(
                0, _slope("spending", "takers")
            ),
            "That uses the chapter's prior, with an SD of 25. Use an SD of 10.": lambda: _above(
                10, _slope("spending", "takers"), 25
            ),
            "That is the prior's probability. Update it on the slope.": lambda: bl.Normal(
                0, 10
            ).prob(above=10),
        },
        hints=[
            '`both.effect("spending")` is a study, so `bl.update` takes it.',
            "Ask the posterior for `.prob(above=10)`.",
        ],
        solution="""
            schools = bl.load_table("schools")
            model = bl.LinearModel.from_table(schools, "sat", covariates=["spending", "takers"])
            answer = bl.update(bl.Normal(0, 10), model.effect("spending")).prob(above=10)
        """,
        explanation="The slope is very probably positive, but whether it is large enough for the "
        "minister is about an even bet.",
    ),
    "17.4": CodeExercise(
        key=lambda y, x, third: np.polyfit(_left_over(x, third), _left_over(y, third), 1)[0],
        cases=[
            (np.array([9.0, 7, 8, 4, 5, 2]), np.array([1.0, 2, 4, 3, 6, 5]), np.arange(6.0)),
            (np.array([3.0, 1, 4, 1, 5]), np.array([2.0, 7, 1, 8, 3]), np.array([1.0, 4, 1, 5, 9])),
        ],
        mistakes={
            "That is the slope of x alone. Remove `third` first.": lambda y, x, third: np.polyfit(
                x, y, 1
            )[0],
            "You removed `third` from y only. Remove it from x as well.": lambda y, x, third: (
                np.polyfit(x, _left_over(y, third), 1)[0]
            ),
            "That predicts x from y. The predictor comes first.": lambda y, x, third: np.polyfit(
                _left_over(y, third), _left_over(x, third), 1
            )[0],
        },
        hints=[
            "Find what is left of `y` after `third`, and what is left of `x`.",
            "`np.polyfit(a, b, 1)[0]` is the slope for predicting `b` from `a`.",
        ],
        solution="""
            def left_over(values, predictor):
                slope, height = np.polyfit(predictor, values, 1)
                return values - (height + slope * predictor)

            def adjusted_slope(y, x, third):
                return np.polyfit(left_over(x, third), left_over(y, third), 1)[0]

            answer = adjusted_slope
        """,
        explanation="Every slope in a multiple regression is a simple slope between two sets of "
        "leftovers.",
    ),
    "17.5": NumberExercise(
        key=lambda: _reading_bf("pretest_2", null="pretest_1"),
        decimals=2,
        mistakes={
            "That is the Bayes factor against adding it. Divide 1 by it.": lambda: (
                1 / _reading_bf("pretest_2", null="pretest_1")
            ),
            "That sets pretest_2 against no predictors. Put pretest_1 in the null.": lambda: (
                _reading_bf("pretest_2")
            ),
            "That sets both pretests against neither. Put pretest_1 in the null.": lambda: (
                _reading_bf("pretest_1", "pretest_2")
            ),
            "That tests one slope, under a prior of its own. Compare the two models instead, with "
            "`bl.compare_models`.": lambda: bl.bayes_factor(_reading().effect("pretest_2")).bf10,
        },
        hints=[
            "Make a model with both pretests as covariates.",
            'Compare its models with `null="pretest_1"`, and ask for `.bf10("pretest_2")`.',
        ],
        solution="""
            reading = bl.load_table("reading")
            pretests = ["pretest_1", "pretest_2"]
            model = bl.LinearModel.from_table(reading, "posttest_1", covariates=pretests)
            answer = bl.compare_models(model, null="pretest_1").bf10("pretest_2")
        """,
        explanation="Whether a predictor adds anything is a comparison of two models that differ "
        "only in that predictor. This one leans towards the simpler model.",
    ),
    "17.6": WordsExercise(
        checklist=[
            "Did you notice that the books were read after the pupils were assigned?",
            "Did you say that reading more books may be how the club works?",
            "Did you say which pupils the adjusted effect compares?",
            "Did you say which of the two analyses answers the question?",
        ],
        hints=[
            "Could the club have changed the number of books that a pupil read?",
            "Which pupils are being compared, once the books are held equal?",
        ],
        solution="The number of books is a consequence of the club, and probably the very way in "
        "which it works. Controlling for it compares pupils who read equally many books, and so "
        "takes away the benefit that we wanted to measure. At most, the Bayes factor suggests that "
        "the club does little apart from getting children to read. The pupils were assigned at "
        "random, so the first comparison is the fair one, and it says that the club helps.",
    ),
}
