"""The small tables of real data that come with the course."""

from __future__ import annotations

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bayeslab import validate
from bayeslab.result import Summary

__all__ = ["catalogue", "load_table"]

TABLES = Path(__file__).parent / "tables"


@dataclass(frozen=True, repr=False)
class Entry(Summary):
    """What a bundled table holds and where it comes from."""

    name: str
    about: str
    citation: str
    origin: str
    licence: str
    columns: dict[str, str]

    def _title(self) -> str:
        return f"{self.name}: {self.about}"

    def _rows(self) -> dict[str, str]:
        meanings = {f"column {column}": meaning for column, meaning in self.columns.items()}
        return meanings | {
            "citation": self.citation,
            "origin": self.origin,
            "licence": self.licence,
        }


def load_table(name: str) -> pd.DataFrame:
    """A fresh copy of a bundled table. `catalogue()` lists them.

    `name` is one of those that `bl.catalogue()` lists.

    >>> load_table("sleep").head(2)
       patient  drug_1  drug_2
    0        1     0.7     1.9
    1        2    -1.6     0.8
    """
    return pd.read_csv(TABLES / f"{_entry(name).name}.csv")


def catalogue(name: str | None = None) -> pd.DataFrame | Entry:
    """The bundled tables, one to a row. Given a `name`, all that is recorded about that table.

    >>> catalogue().loc["sleep", "licence"]
    'GPL-2 or GPL-3'
    >>> catalogue("maize").columns["crossed"]
    'height of the cross-fertilised plant, in inches'
    """
    if name is None:
        return pd.DataFrame.from_dict(_entries(), orient="index").drop(columns="columns")
    return _entry(name)


def _entry(name: str) -> Entry:
    entries = _entries()
    return Entry(name, **entries[validate.one_of(name, "The name of a bundled table", entries)])


def _entries() -> dict[str, dict[str, Any]]:
    return tomllib.loads((TABLES / "catalogue.toml").read_text(encoding="utf-8"))
