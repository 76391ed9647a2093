"""How a choice outlives a visit to another table, and follows a column that gets a new name.

What is remembered travels with the settings, so that a frame still depends on nothing else.
"""

import re
from collections.abc import Mapping
from typing import Any

from bayeslab.explore.controls import Settings
from bayeslab.explore.own_data import answers as a

WHERE = ("source", "table", "file", "text")
_ABOUT_COLUMNS = re.compile(
    r"outcome|columns|before|se|study_names|by|id|count|also_by|order|between|covariates"
    r"|first_block|interactions|trials|(filter|items|reversed)_\d"
)


def place(settings: Settings) -> str:
    """The table that the settings are about."""
    tables = {a.EXAMPLE: settings["table"] or "plants", a.FILE: settings["file"] or ""}
    return f"{settings['source']} {tables.get(settings['source'], '')}"


def recalled(settings: Settings, fresh: Settings) -> dict[str, Any]:
    """The settings with the answers that were last given for their table, or else `fresh` ones."""
    here, kept = place(settings), dict(settings.get("kept", {}))
    settings = {**fresh, **settings}
    if (last := settings.get("at", here)) != here:
        kept[last] = {name: settings[name] for name in fresh}
        settings |= kept.get(here, fresh)
    kept[here] = {name: settings[name] for name in fresh}  # A preset could overwrite them unseen.
    return {**settings, "at": here, "kept": kept}


def following(settings: Settings, contents: Mapping[str, str]) -> dict[str, Any]:
    """The settings with each column's present name. `contents` knows a column by what it holds."""
    now = {content: name for name, content in contents.items()}
    settings = dict(settings)
    for old, content in settings["contents"].items():
        if old not in contents and content in now:
            for name in filter(_ABOUT_COLUMNS.fullmatch, settings):
                settings[name] = _renamed(settings[name], old, now[content])
    return settings | {"contents": {**settings["contents"], **contents}}


def _renamed(choice: Any, old: str, new: str) -> Any:
    if isinstance(choice, list):
        return [_renamed(one, old, new) for one in choice]
    whole_name = rf"(^|{a.PRODUCT}){re.escape(old)}(?=$|{a.PRODUCT}|{a.LEVEL})"
    return choice and re.sub(whole_name, lambda found: found[1] + new, choice)
