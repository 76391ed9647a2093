"""The rules of the package's layout."""

import ast
import dataclasses
import inspect
import re
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from matplotlib.font_manager import fontManager

import bayeslab as bl
from bayeslab.course.handout import NOTEBOOKS
from bayeslab.plot.drawing import style

LAYERS = [
    "prose",
    "numerics",
    "distributions",
    "data",
    "studies",
    "inference",
    "simulation",
    "planning",
    "plot",
    "paper",
    "explore",
    "course",
]
PACKAGE = Path(bl.__file__).parent


def test_importing_loads_no_graphics():
    code = "import sys, bayeslab; print({'matplotlib', 'ipywidgets', 'docx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_up_the_list(layer):
    later = tuple(f"bayeslab.{name}" for name in LAYERS[LAYERS.index(layer) + 1 :])
    for path in (PACKAGE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not node.module.startswith(later), f"{path.name} imports {node.module}"


@pytest.mark.parametrize("module", [bl, bl.plot, bl.explore], ids=lambda module: module.__name__)
def test_every_public_name_has_an_example(module):
    assert [name for name in module.__all__ if ">>>" not in getattr(module, name).__doc__] == []


@pytest.mark.parametrize("name", bl.plot.__all__)
def test_a_pictures_docstring_gives_its_arguments(name):
    draw = getattr(bl.plot, name)
    assert [
        arg for arg in inspect.signature(draw).parameters if f"`{arg}`" not in draw.__doc__
    ] == []


@pytest.mark.parametrize("name", bl.__all__)
def test_a_public_docstring_gives_its_arguments(name):
    public = getattr(bl, name)
    arguments = [arg for arg in inspect.signature(public).parameters if arg.strip("_")]
    assert [arg for arg in arguments if not re.search(f"`{arg}[`=]", public.__doc__)] == []


def test_no_file_imports_a_private_name():
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert not any(alias.name.startswith("_") for alias in node.names), path.name


def test_the_summary_page_has_every_call_that_the_first_chapters_teach():
    chapters = [path for path in NOTEBOOKS.glob("[01]*.ipynb") if path.name < "17"]
    cells = [cell for path in chapters for cell in nbformat.read(path, 4).cells]
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    taught = set(re.findall(r"\bbl\.(\w+)", code))
    taught -= {"check", "explore", "guess", "hint", "plot", "reveal", "solution"}
    summary = nbformat.read(NOTEBOOKS / "summary.ipynb", 4).cells[0].source
    assert {name for name in taught if f"`{name}(" not in summary} == set()


def test_a_signature_shows_types_by_their_short_names():
    public = [getattr(room, name) for room in (bl, bl.plot, bl.explore) for name in room.__all__]
    classes = [one for one in public if inspect.isclass(one)]
    methods = [getattr(one, name) for one in classes for name in dir(one) if name[0] != "_"]
    calls = [*classes, *filter(inspect.isroutine, [*public, *methods])]
    ours = [
        call for call in calls if (getattr(call, "__module__", None) or "").startswith("bayeslab")
    ]
    long = r"numpy\._typing|collections\.abc|bayeslab\.\w+\."
    assert {
        call.__module__ for call in ours if re.search(long, str(inspect.signature(call)))
    } == set()


def test_a_spare_font_with_no_bold_draws_in_silence(monkeypatch, caplog):
    usual = next(font for font in fontManager.ttflist if font.name == "DejaVu Sans")
    spare = dataclasses.replace(usual, name="Microsoft YaHei", weight=500, style="normal")
    monkeypatch.setattr(fontManager, "ttflist", [*fontManager.ttflist, spare])
    (ax,) = style.new_panels()
    for weight in ("normal", "bold"):
        ax.text(0, 0, "Text", fontfamily=style.fonts.__wrapped__(), fontweight=weight)
    ax.figure.canvas.draw()
    assert not caplog.records
