"""The number in a box, as people type and paste it."""

import re
import reprlib

from bayeslab.data.read.cells import as_number


def read_number(text: str, label: str, *, whole: bool = False, share: bool = False) -> float:
    """Read either decimal mark, thousands, any minus sign and, for a `share`, a percentage.

    >>> [read_number(text, "t") for text in ("−2.51", "2,51", "4.062", "1 250,5")]
    [-2.51, 2.51, 4.062, 1250.5]
    >>> read_number("2,000", "People", whole=True), read_number("5 %", "Rate", share=True)
    (2000.0, 0.05)
    """
    text = text.strip()
    if not text:
        raise ValueError(f"{label} is empty. Type a number.")
    if share and text.endswith("%") and text != "%":
        return float(f"{read_number(text[:-1], label) / 100:.12g}")
    readings = sorted(set(as_number(text.removesuffix(".")).values()), key=abs)
    if not readings:
        raise ValueError(f"{label} must be a number, not {reprlib.repr(text)}.")
    small, large = readings[0], readings[-1]
    if len(readings) == 1:
        if not (whole and re.search(r",(?!000$)0+$", text)):
            return small
        large = float(re.sub(r"\D", "", text))  # As when a digit of 10,000 has been deleted.
    # Three digits follow the one mark. People write a t of 4.062, and 2,000 people.
    elif whole and ("," in text or not small.is_integer()):
        return large
    elif not whole and "." in text:
        return small
    raise ValueError(f"{label} could be {small:.15g} or {large:.15g}. Type the one that you mean.")
