"""Turning what people typed into HTML that needs no network, and runs nothing of theirs."""

import html
import re
from xml.etree.ElementTree import tostring

import mistune
from latex2mathml.converter import convert_to_element
from markupsafe import Markup, escape

from instructor.work import WORD_JOINER

# As in pandoc, so that "from $5 to $10" is no formula. Nor is R's "table$a and table$b".
_FORMULA = re.compile(r"(?<![\\$])(?!\b\$[A-Za-z])\$\$?(?=[^\s$])([^$]+?)(?<=\S)\$\$?(?!\d)")
_LITERAL = re.compile(r"(?<!\\)%")  # In LaTeX it would hide the rest of the line.


def formula(latex: str, display: str = "inline") -> Markup:
    """MathML, which browsers draw by themselves. What is not valid LaTeX stays as it was typed."""
    try:
        tree = convert_to_element(_LITERAL.sub(r"\\\g<0>", latex), display=display)
    except Exception:  # The library's errors have no common base.
        return escape(f"${latex}$")
    for element in tree.iter():
        element.text = html.unescape(element.text or "")  # Its symbols are already entities.
        for name in ("href", "style", "class", "id"):
            element.attrib.pop(name, None)
    return Markup(tostring(tree, encoding="unicode"))


def comment(text: str) -> Markup:
    """The lecturer's words just as typed, with formulas between dollar signs."""
    parts = _FORMULA.split(text)
    return Markup().join(formula(part) if i % 2 else part for i, part in enumerate(parts))


class _WithoutLinks(mistune.HTMLRenderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        return f"{text} ({escape(url)})"

    image = link


def markdown(text: str, *, trusted: bool = False) -> Markup:
    """A text cell. A student's tags, links and pictures are shown as text."""
    renderer = mistune.HTMLRenderer(escape=False) if trusted else _WithoutLinks(escape=True)
    convert = mistune.create_markdown(renderer=renderer, plugins=["math", "table"])
    renderer.register("inline_math", lambda _, latex: str(formula(latex)))
    renderer.register("block_math", lambda _, latex: str(formula(latex, "block")))
    return Markup(convert(text.replace(WORD_JOINER, "")))
