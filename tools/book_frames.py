"""An explorer for the book: a frame for each preset at each stop of its main slider."""

import math
from pathlib import Path
from typing import Any

from PIL import Image

from bayeslab.explore.controls import Number
from bayeslab.explore.explorer import Explorer

_MOST_STOPS = 21  # A longer slider keeps every second stop, or third, and so on.
_SCALE = 1.5


def save_frames(explorer: Explorer, folder: Path) -> dict[str, Any]:
    """Save the pictures in a new folder, and return all else that docs/book/book.js needs."""
    folder.mkdir(parents=True)
    starts = [explorer.start | preset for preset in [{}, *explorer.presets.values()]]
    stops = _stops(explorer, starts)
    moves = [{explorer.main: stop} for stop in stops] if explorer.main else [{}]
    every = {str(start | move): start | move for start in starts for move in moves}
    frames: list[dict[str, Any]] = []
    for narrow in (False, True):
        for settings in every.values():
            frame = explorer.frame(settings, narrow=narrow, scale=_SCALE)
            file = f"{len(frames)}.webp" if frame.picture else None
            if frame.picture:
                _save(frame.picture, folder / str(file))
            frames.append(frame.described() | {"narrow": narrow, "file": file})

    described = explorer.described()
    # Frames exist only for one preset at a time, so here a button undoes the one before it.
    fixed = {name: value for name, value in explorer.start.items() if name != explorer.main}
    buttons = described["buttons"][: len(explorer.presets)]  # Without the shortcuts.
    described["buttons"] = [button | {"changes": fixed | button["changes"]} for button in buttons]
    for control in described["controls"]:
        is_main = control["name"] == explorer.main
        control |= {"stops": stops if is_main else [], "fixed": not is_main}
    return {"explorer": described, "frames": frames}


def _save(picture: Image.Image, file: Path) -> None:
    """A chart has few colours, and a list of them makes a smaller file than a photograph's."""
    few = picture.quantize(128, Image.Quantize.FASTOCTREE)
    few.putpalette([255 if level > 250 else level for level in few.getpalette() or ()])  # White.
    few.save(file, lossless=True, method=1, quality=20)


def _stops(explorer: Explorer, starts: list[dict[str, Any]]) -> list[float]:
    slider = explorer.controls.get(explorer.main or "")
    if not (explorer.main and isinstance(slider, Number)):
        return []
    stops, every = slider.stops, math.ceil(len(slider.stops) / _MOST_STOPS)
    first = sum(stop < explorer.start[explorer.main] for stop in stops) % every
    return sorted({stops[0], *stops[first::every], stops[-1], *(s[explorer.main] for s in starts)})
