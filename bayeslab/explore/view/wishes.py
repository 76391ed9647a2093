"""Drawing the frames that the browser wishes for, without getting in the way of anything else."""

import asyncio
from collections import deque
from collections.abc import Callable
from typing import Any, TypedDict

from IPython import get_ipython

_MOST_WISHES = 16
# Pauses in seconds. In them the kernel sends the last frame, and reads its next message.
_AFTER_NEEDED, _AFTER_SPARE, _WHILE_A_CELL_RUNS = 0.008, 0.002, 0.1


class Wish(TypedDict):
    key: str  # The browser's name for the frame.
    settings: dict[str, Any]
    narrow: bool
    sharp: bool
    spare: bool  # Not needed yet.


class _Cells:
    """Whether a cell is running. Since ipykernel 7, a control is answered even then."""

    running = False

    def __init__(self) -> None:
        if shell := get_ipython():
            shell.events.register("pre_run_cell", lambda _: setattr(self, "running", True))
            shell.events.register("post_run_cell", lambda _: setattr(self, "running", False))
            self.running = True  # This file is loaded by the first cell that shows an explorer.


CELLS = _Cells()


class WishList:
    """Grants wishes one by one. A new list replaces the old, so there is never a backlog.

    `grant(wish, number)` draws and sends a frame. The frames are numbered from 1.
    """

    def __init__(self, grant: Callable[[Wish, int], None]) -> None:
        self._grant = grant
        self._wishes: deque[Wish] = deque()
        self._sent: deque[tuple[int, str]] = deque(maxlen=4 * _MOST_WISHES)
        self._timer: asyncio.TimerHandle | None = None
        self._listener: float | None = None
        self.count = 0

    def replace(self, wishes: list[Wish], listener: float, seen: int) -> None:
        """Take a new list, made when this `listener` had `seen` the frames up to that number."""
        if listener != self._listener:  # What was sent to another is not on its way to this one.
            self._listener = listener
            self._sent.clear()
        on_their_way = {key for number, key in self._sent if number > seen}
        self._wishes = deque(w for w in wishes[:_MOST_WISHES] if w["key"] not in on_their_way)
        self._go_on_after(0.0005)  # A newer list may be waiting already.

    def _go_on_after(self, seconds: float) -> None:
        if self._timer:
            self._timer.cancel()
        if self._wishes:
            self._timer = asyncio.get_running_loop().call_later(seconds, self._grant_next)

    def _grant_next(self) -> None:
        if self._wishes[0]["spare"] and CELLS.running:
            self._go_on_after(_WHILE_A_CELL_RUNS)
            return
        wish = self._wishes.popleft()
        self.count += 1
        self._sent.append((self.count, wish["key"]))
        self._grant(wish, self.count)
        self._go_on_after(_AFTER_SPARE if wish["spare"] else _AFTER_NEEDED)
