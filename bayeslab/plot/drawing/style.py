"""The course's colours and axes. Nothing here changes a global matplotlib setting."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import cycle, product

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
PRIOR = "#0072B2"
LIKELIHOOD = "#B87900"  # Their orange, darkened until it can be read as text. Also for data.
POSTERIOR = "#00845F"
ROPE = "#B8578D"
ALERT = "#D55E00"  # Significant results, errors, harm.
SKY = "#3D9BD1"
GREY = "#6B6B6B"
FAINT = "#C8C8C8"
INK = "#222222"
SERIES = (PRIOR, ALERT, POSTERIOR, ROPE, LIKELIHOOD, SKY, GREY)  # For curves with no fixed role.

FIGURE_INCHES = (8, 4)
TEXT_SIZE = 12
_EAST_ASIAN_FONTS = (  # Those of Windows, then of macOS, then of Linux.
    *("Microsoft YaHei", "Yu Gothic", "Malgun Gothic", "Arial Unicode MS", "Hiragino Sans GB"),
    *("Noto Sans CJK JP", "Noto Sans CJK SC", "WenQuanYi Zen Hei", "Droid Sans Fallback"),
)


class CourseAxes(Axes):
    """Ordinary axes, except that a notebook shows only their figure, with no `<Axes: ...>` line."""

    def _ipython_display_(self) -> None:
        pass


@cache
def fonts() -> list[str]:
    """The usual font, and after it any installed ones that have Chinese, Japanese or Korean."""
    installed = {font.name: font for font in fontManager.ttflist}
    spares = [name for name in _EAST_ASIAN_FONTS if name in installed][:3]
    known = {(font.name, font.weight) for font in fontManager.ttflist}
    for name, weight in product(spares, (400, 700)):
        if (name, weight) not in known:  # Or matplotlib warns of it at each bold label.
            fontManager.ttflist.append(replace(installed[name], weight=weight))
    return ["sans-serif", *spares]


def role_colours(names: list[str]) -> list[str]:
    """A role's own colour goes to the one curve that has the role; the rest take the others."""
    fixed = {}
    for role, colour in (("prior", PRIOR), ("posterior", POSTERIOR)):
        holders = [name for name in names if role in name.lower()]
        if len(holders) == 1:
            fixed[holders[0]] = colour
    others = cycle([colour for colour in SERIES if colour not in fixed.values()])
    return [fixed.get(name) or next(others) for name in names]


def styled_panels(figure: Figure, widths: Sequence[float] = (1,)) -> list[Axes]:
    """Put panels side by side on a figure, in the course's style."""
    figure.set_facecolor("white")
    grid = figure.add_gridspec(1, len(widths), width_ratios=widths)
    panels = [figure.add_subplot(grid[i], axes_class=CourseAxes) for i in range(len(widths))]
    for ax in panels:
        ax.spines[["top", "right"]].set_visible(False)
        # The palette is made for white paper, so a dark matplotlib style must not show through.
        ax.set_facecolor("white")
        ax.spines[:].set_color("black")
        ax.title.set_color("black")
        ax.tick_params(labelsize=TEXT_SIZE - 1, colors="black", labelfontfamily=fonts())
        for label in (ax.xaxis.label, ax.yaxis.label):
            label.set(fontsize=TEXT_SIZE, color="black", fontfamily=fonts())
    return panels


def new_panels(widths: Sequence[float] = (1,), height: float = FIGURE_INCHES[1]) -> list[Axes]:
    """Panels on a new pyplot figure, which a notebook then shows."""
    from matplotlib import pyplot  # Explorers draw on their own figure, and never load it.

    figure = pyplot.figure(figsize=(FIGURE_INCHES[0], height), layout="constrained")
    return styled_panels(figure, widths)


def axes_or_new(ax: Axes | None) -> Axes:
    """The caller's axes, or new ones."""
    if ax is not None and not isinstance(ax, Axes):
        raise TypeError("ax must be matplotlib Axes. Leave it out to get a new figure.")
    return new_panels()[0] if ax is None else ax


def literal(text: object) -> str:
    """Users' text for an axis, tick or title, where dollar signs would start a formula."""
    return str(text).replace("$", r"\$")
