"""What a picture shows, in words, for a reader who cannot see it."""

import html
from collections.abc import Mapping
from functools import partial
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure


class _Description(Artist):
    """Words kept among the marks that they describe, so that clearing the marks clears them."""

    def __init__(self, sentence: str, title: str, key: str) -> None:
        super().__init__()
        self.sentence, self.title, self.key = sentence, title, key
        self.set_visible(False)


def describe(ax: Axes, sentence: str, *, title: str = "", key: str = "") -> None:
    """Record what has just been drawn on `ax`. A notebook shows the figure with these words.

    Each call adds to the last, until `ax` is cleared or everything in `ax.artists` is removed.
    A paper prints the `title` above the figure, and below it the `key` to its marks.
    """
    ax.add_artist(_Description(sentence, title, key))
    # IPython looks for this hook on the object, so no other figure is affected.
    figure = ax.figure.figure  # The whole figure, even from within a subfigure.
    vars(figure)["_ipython_display_"] = partial(_display, figure)


def alt_text(figure: Figure) -> str:
    """What a figure's panels show, as plain text. Escape it before it goes into HTML.

    A panel that nothing has described is named by its title and axis labels.

    >>> figure = Figure()
    >>> left, right = figure.subplots(1, 2)
    >>> describe(left, "A flat prior.")
    >>> _ = right.set(xlabel="age", ylabel="score")
    >>> alt_text(figure)
    'A flat prior. A chart of score against age.'
    """
    sentences = []
    for ax in figure.axes:
        said = [mark.sentence for mark in ax.artists if isinstance(mark, _Description)]
        sentences += said or _from_labels(ax)
    return " ".join(dict.fromkeys(sentences))


def caption(figure: Figure) -> tuple[str, str]:
    """A title and a key for a paper. Where none was given, the labels make the title."""
    marks = [mark for ax in figure.axes for mark in ax.artists if isinstance(mark, _Description)]
    ax = figure.axes[0]
    labels = " by ".join(filter(None, [ax.get_ylabel(), ax.get_xlabel()])).replace(r"\$", "$")
    title = next((mark.title for mark in marks if mark.title), ax.get_title() or labels)
    return " ".join(title.split()), " ".join(dict.fromkeys(m.key for m in marks if m.key))


def add_alt_text(data: dict[str, Any], metadata: dict[str, Any], alt: str) -> None:
    """Give alt text to a notebook's output, if it holds a PNG.

    JupyterLab shows a PNG with no alt text whatever its metadata say, so an HTML copy is added.
    The PNG stays for exports that cannot show HTML.
    """
    if "image/png" in data:
        details = metadata["image/png"] = {**metadata.get("image/png", {}), "alt": alt}
        data["text/html"] = _img(data["image/png"], details)


def _img(png: str, details: Mapping[str, Any]) -> str:
    alt = html.escape(details["alt"])
    width = f' width="{details["width"]}"' if "width" in details else ""  # Of a retina picture.
    return f'<img alt="{alt}"{width} src="data:image/png;base64,{png.strip()}">'


def _from_labels(ax: Axes) -> list[str]:
    axes = " against ".join(filter(None, [ax.get_ylabel(), ax.get_xlabel()]))
    title = ax.get_title().strip()
    words = (f" of {axes}" if axes else "") + (f", titled “{title}”" if title else "")
    return [f"A chart{words}.".replace(r"\$", "$")] if words else []


def _display(figure: Figure) -> None:
    """Draw the figure once, in the formats that the notebook has chosen, and add its alt text."""
    from IPython import get_ipython
    from IPython.display import publish_display_data

    hook = vars(figure).pop("_ipython_display_")  # Or formatting would come straight back here.
    try:
        data, metadata = get_ipython().display_formatter.format(figure)
    finally:
        vars(figure)["_ipython_display_"] = hook
    add_alt_text(data, metadata, alt_text(figure))
    publish_display_data(data, metadata)
