"""A matplotlib figure as a picture fit for print."""

import io
from typing import NamedTuple

DOTS_PER_INCH = 300


class Picture(NamedTuple):
    """A PNG, with its title, a note on what its marks mean, and its alt text."""

    title: str
    png: bytes
    alt: str
    note: str


def picture(item: object, title: str = "") -> Picture:
    """Draw the whole figure that `item` is, or belongs to."""
    # A report without figures should not wait for matplotlib.
    from matplotlib.figure import Figure

    from bayeslab.plot.alt_text import alt_text, caption

    part = getattr(item, "figure", None)
    figure = getattr(part, "figure", None)  # The whole figure, even from within a subfigure.
    if not isinstance(figure, Figure):
        raise TypeError(
            "A report takes results, studies, plans, tables, figures and strings, but found "
            f"something of type {type(item).__name__}."
        )
    if not figure.axes:
        raise ValueError(
            "This figure is empty. A notebook starts a new one in each cell, so keep the picture "
            "when you draw it, as in ax = bl.plot.scores(study), and give that."
        )
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=DOTS_PER_INCH, bbox_inches="tight", facecolor="white")
    own_title, note = caption(figure)
    title = title or figure.get_suptitle() or own_title
    return Picture(title, png.getvalue(), alt_text(figure) or title, note)
