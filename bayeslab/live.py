"""Showing a widget so that the notebook still makes sense when its kernel is gone."""

import zlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ipywidgets import DOMWidget

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
STILL = "bayeslab-still"

# Jupyter shows one form of an output, and for a saved widget that is "model not found". So the
# still is an output of its own. It hides while the widget lives, and otherwise hides that message.
# Outside JupyterLab the two are not neighbours, and find each other by the name that they share.
_ONE_OF_THE_TWO = (
    "<style>"
    f".jp-OutputArea-child:has(+ * .{STILL}):not(:has(.bayeslab-live)),"
    f":has(.bayeslab-live) + .jp-OutputArea-child:has(.{STILL}),"
    "body:has(.NAME.bayeslab-live, .NAME .bayeslab-live) [data-still=NAME]:not(.jp-OutputArea *)"
    "{display:none !important}</style>"
)


def show_with_still(widget: "DOMWidget", still: dict[str, str], metadata: dict[str, Any]) -> None:
    """Display a widget, which must have the class `bayeslab-live`, and a still to stand in for it.

    `still` has the forms of a notebook's output by their MIME type, and one of them is HTML.
    """
    from IPython.display import display

    name = f"bayeslab-{zlib.crc32(still['text/plain'].encode()):x}"  # The same at every run.
    widget.add_class(name)
    view = {"version_major": 2, "version_minor": 0, "model_id": widget.model_id}
    display({WIDGET_VIEW: view, "text/plain": ""}, raw=True)  # ipywidgets 7 has no call for this.
    style = _ONE_OF_THE_TWO.replace("NAME", name)
    html = f'<div class="{STILL}" data-still="{name}">{still["text/html"]}{style}</div>'
    display(still | {"text/html": html}, metadata=metadata, raw=True)


def keep_apart_from_cells(widget: Any) -> None:
    """Answer the browser without IPython's end-of-cell event.

    With ipykernel 7 that event can fire while a cell runs, and it then closes the cell's
    half-drawn figure (github.com/ipython/ipykernel/issues/1564).
    """
    if widget.comm is not None:
        widget.comm.handle_msg = widget._handle_msg
