"""The form's controls, in the order in which a student meets them, and when each is shown."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple

from bayeslab import validate
from bayeslab.explore.controls import (
    Choice,
    Control,
    Queries,
    Settings,
    Ticks,
    choice,
    number_box,
    text_box,
)
from bayeslab.explore.explorer import Presets
from bayeslab.explore.frame import Frame
from bayeslab.explore.gallery.study_controls import published_t
from bayeslab.explore.own_data import answers as a
from bayeslab.explore.own_data.designs import DESIGNS, design_of
from bayeslab.explore.own_data.options import Options
from bayeslab.explore.own_data.prepare import has_range

Test = Callable[[Settings], bool]
Asked = Callable[[Settings, Mapping[str, str]], Mapping[str, Sequence[str]]]

_MADE_UP = (
    "These scores are made up. Paste your own cells in their place.\n"
    "group\tscore\ndrug\t14\ndrug\t11\ndrug\t16\nplacebo\t9\nplacebo\t12\nplacebo\t10"
)
SHORTHANDS: dict[str, dict[str, Any]] = {  # What `design=` says in code.
    "two groups": {"question": a.DIFFER, "same": a.DIFFERENT},
    "pairs": {"question": a.DIFFER, "same": a.SAME},
    "one group": {"question": a.FIXED},
    "correlation": {"question": a.TOGETHER},
}
PRESETS: Presets = {
    "Example: two groups": {"source": a.EXAMPLE, "first": "treatment_2"},
    "Example: pairs": {"table": "sleep", "same": a.SAME, "first": "drug_2"},
    "Example: a trial": {"table": "anorexia", "question": a.TRIAL, "outcome": "after"}
    | {"first": "family", "second": "control"},
    "Paste a table": {"source": a.PASTED},
}
SHORTCUTS: Presets = {"Type a published t and n": {"source": a.PUBLISHED}}


def spelled_out(settings: Settings, read: Callable[[Settings], Frame]) -> dict[str, Any]:
    """Settings from code, with the answers that `design`, `first` and `second` imply."""
    given = dict(settings)
    design = validate.one_of(given.pop("design"), "design", SHORTHANDS) if "design" in given else ""
    given = SHORTHANDS.get(design, {}) | given
    if given.get("layout") == "two columns of scores":
        given["layout"] = a.WIDE
    two = [given[name] for name in ("first", "second") if given.get(name)]
    if design or two:
        offered = read(given).options
        given = ({"compare": a.TWO} if offered["compare"] else {}) | given
        given = ({"columns": two} if offered["columns"] and len(two) == 2 else {}) | given
    return given


class Section(NamedTuple):
    title: str
    controls: dict[str, Control]
    folded: bool = False


def sections(options: Options, asked: Asked) -> list[Section]:
    source = {
        "source": choice("Data from", a.SOURCES),
        "table": choice("Table", options.table),
        "text": text_box("Paste here", _MADE_UP, lines=8),
    }
    return [
        Section("", source),
        Section("How the table is read", _reading(options), folded=True),
        Section("Prepare the data", _preparing(options), folded=True),
        Section("Your study", _study(options)),
        Section("The analysis", _analysis(options)),
        Section("", {"doubts": Queries("Please decide", {}, asked)}),
    ]


def _reading(options: Options) -> dict[str, Control]:
    return {
        "missing": text_box("Marks for a gap"),
        "decimal": choice("Decimal mark", [*a.READING["decimal"]]),
        "sheet": Choice("Sheet", None, options.sheet, a.AUTOMATIC),
        "hidden_rows": choice("Hidden rows", [*a.READING["hidden_rows"]]),
        "header_row": text_box("Row of names"),
        "separator": choice("Between cells", [*a.READING["separator"]]),
        "encoding": text_box("Encoding"),
    }


def _preparing(options: Options) -> dict[str, Control]:
    controls: dict[str, Control] = {}
    for i in a.FILTERS:
        also = f" ({i})" * (i > 1)
        controls |= {
            f"filter_{i}": Choice(
                f"Filter rows by{also}", None, partial(options.filter, i), "none"
            ),
            f"kept_{i}": Ticks(f"Keep rows with{also}", None, partial(options.kept, i)),
            f"from_{i}": text_box(f"Keep from{also}"),
            f"to_{i}": text_box(f"Keep up to{also}"),
        }
    for i in a.SCALES:
        also, words = f" ({i})" * (i > 1), partial(options.answers, i)
        controls |= {
            f"items_{i}": Ticks(f"Average these items{also}", None, partial(options.items, i)),
            f"answers_{i}": Ticks(f"Their answers, lowest first{also}", None, words, numbered=True),
            f"reversed_{i}": Ticks(f"Reverse these{also}", None, itemgetter(f"items_{i}")),
            f"lowest_{i}": text_box(f"Lowest possible answer{also}"),
            f"highest_{i}": text_box(f"Highest possible answer{also}"),
            f"scale_{i}": text_box(f"Name of their mean{also}"),
        }
    return controls | {"trials": Choice("Average the trials of", None, options.trials, "nobody")}


def _study(options: Options) -> dict[str, Control]:
    return {
        "question": choice("What do you want to know?", options.question),
        "same": choice("Were they the same people?", options.same),
        "layout": choice("Where are the scores?", options.layout),
        "outcome": choice("What did you measure?", options.outcome),
        "columns": Ticks("Which columns hold them?", None, options.columns, options.usual_columns),
        "kind": choice("What kind of answers?", options.kind),
        "levels": Ticks("The answers, lowest first", None, options.levels, numbered=True),
        "before": choice("Scores before treatment", options.before),
        "se": choice("Standard errors", options.se),
        "study_names": Choice("Names of the studies", None, options.study_names, "none"),
        "units": choice("The effects are in", [a.IN_D, a.IN_UNITS]),
        "by": choice("What do you compare it by?", options.by),
        "id": choice("Which column says who is who?", options.id),
        "compare": choice("How many groups?", options.compare),
        "groups": Ticks("Groups, in order", None, options.groups, options.usual_groups, True),
        "first": choice("First", options.first),
        "second": choice("Second", options.second),
        "success": choice("Which answer counts?", options.success),
        "also_by": Ticks("Also compare by", None, options.also_by),
        "covariates": Ticks("Adjust for, or predict from", None, options.covariates),
        "within": text_box("What do the columns stand for?"),
        "null": number_box("Null value", 0),
        "chance": number_box("Rate expected by chance", 0.5, 0.001, 0.999),
        "r": number_box("r", 0.3, -0.9999, 0.9999),
        **published_t(),
        "label": text_box("Name the measure (optional)"),
    }


def _analysis(options: Options) -> dict[str, Control]:
    def schools(values: Settings) -> list[str]:
        return [*a.SCHOOLS][: 3 if design_of(values).name == "two rates" else 4]

    return {
        "method": choice("Analyse", options.method),
        "baseline": choice("The scores before", a.BASELINES),
        "spreads": choice("If spreads differ", [*a.SPREADS]),
        "slopes": choice("Slopes", [a.AUTOMATIC, a.ONE_SLOPE, a.OWN_SLOPES]),
        "direction": choice("Predicted effect", [*a.DIRECTIONS]),
        "prior": choice("Prior for d", [*a.PRIORS]),
        "centre": number_box("Prior centre", 0),
        "width": number_box("Prior width", 0.7071, low=0.001),
        "r_width": number_box("Prior width for r", 1, low=0.001),
        "large": number_box("A large effect, in those units", 1, low=0.001),
        "smallest_d": number_box("Smallest important d", 0.2, low=0.001),
        "smallest_r": number_box("Smallest important r", 0.1, 0.001, 0.999),
        "smallest_rate": number_box("Smallest important difference", 0.05, 0.001, 0.999),
        "smallest_percent": number_box("Smallest important percent", 1, 0.001, 99),
        "schools": Ticks("Report", None, schools, schools),
    }


def visibility(options: Options) -> dict[str, Test]:
    """When each control is shown. The lists that a table fills show if they have options."""

    def is_read(v: Settings) -> bool:
        return v["source"] in (a.FILE, a.PASTED)

    def typed(*designs: str) -> Test:
        return lambda v: v["source"] == a.PUBLISHED and design_of(v).name in designs

    def ranged(i: int, v: Settings) -> bool:
        column = v[f"filter_{i}"]
        return bool(column) and has_range(options.tables.opened(v).table[column])

    def needs_ends(i: int, v: Settings) -> bool:
        return bool(v[f"reversed_{i}"] and not v[f"answers_{i}"])

    tests: dict[str, Test] = {
        "text": lambda v: v["source"] == a.PASTED,
        **dict.fromkeys(["missing", "decimal", "header_row", "separator"], is_read),
        **dict.fromkeys(["hidden_rows", "encoding"], lambda v: v["source"] == a.FILE),
        **{f"{end}_{i}": partial(ranged, i) for end in ("from", "to") for i in a.FILTERS},
        **{f"{e}_{i}": partial(needs_ends, i) for e in ("lowest", "highest") for i in a.SCALES},
        **{f"scale_{i}": itemgetter(f"items_{i}") for i in a.SCALES},
        "units": lambda v: v["question"] == a.STUDIES,
        "large": lambda v: v["question"] == a.STUDIES and v["units"] == a.IN_UNITS,
        "baseline": lambda v: v["question"] == a.TRIAL,
        "smallest_percent": lambda v: v["question"] == a.TRIAL and v["baseline"] == a.PERCENT,
        "within": lambda v: bool(v["columns"]) and design_of(v).name == "repeated measures",
        "label": lambda v: v["source"] != a.PUBLISHED and v["question"] not in a.UNNAMED,
        "t": typed("two groups", "pairs", "one group"),
        "r": typed("a correlation"),
        **dict.fromkeys(["n1", "n2"], typed("two groups")),
        "n": typed("pairs", "one group", "a correlation"),
    }
    used = {name for design in DESIGNS for name in design.controls}
    return tests | {name: partial(_is_used, name) for name in used}


def _is_used(name: str, v: Settings) -> bool:
    """Whether the design uses a control, and no other answer has made it idle."""
    idle = [
        (v["source"] == a.PUBLISHED, "null spreads"),
        (v["method"] == a.ROBUST, "spreads direction schools prior centre width smallest_d"),
        (v["method"] == a.RANKS, "spreads r_width"),
        (v["question"] == a.STUDIES and v["units"] == a.IN_UNITS, "prior centre width"),
        (v["question"] == a.TRIAL and v["baseline"] == a.PERCENT, "smallest_d"),
        (v["question"] == a.TRIAL and v["baseline"] != a.ADJUST, "slopes"),
        (v["question"] != a.TRIAL and not v["covariates"], "slopes"),
        (not v["by"] and not v["also_by"], "slopes"),
    ]
    is_idle = any(applies and name in names.split() for applies, names in idle)
    return name in design_of(v).controls and not is_idle
