"""From a chart file to the values in the chart form, and from those values to a file's keys."""

from contextlib import suppress
from typing import Any

from turn_undead.foundry.tools.chart_table import FormValues
from turn_undead.rules.charts import chart as chart_file
from turn_undead.rules.charts.chart import AGAINS, COUNTINGS, read_keys
from turn_undead.rules.charts.columns import column_called
from turn_undead.rules.charts.draft import read_draft
from turn_undead.rules.charts.grid import ChartGrid, examine
from turn_undead.rules.charts.likely_roll import is_likely_rolled_under, likely_roll
from turn_undead.rules.charts.problems import ChartProblem

_YES_OR_NO = {"true": True, "false": False}
FIELDS: dict[str, tuple[str, ...]] = {
    "roll": (),
    "roll_under": ("", "false", "true"),
    "affects": (),
    "counting": COUNTINGS,
    "each_column": ("false", "true"),
    "one_column": ("false", "true"),
    "lasts": (),
    "lasts_in": ("rounds", "minutes", "turns"),
    "again": AGAINS,
    "failure_ends_all": ("false", "true"),
    "damage_ends_it": ("", "true", "false"),
    "range": (),
    "round_seconds": (),
    "paladin_levels_lower": (),
    "evil_commands": ("false", "true"),
}
"""The form's fields, each with its choices if it has any."""
MARK_KEYS = ("does", "affects", "extra")
_BLANK = {"affects": "2d6"}


def values_from(text: str) -> dict[str, str]:
    """The form's values for a chart file, mistakes and all. Any other text is a paste."""
    try:
        keys = read_keys(text)
    except ChartProblem:
        return _BLANK | {"grid": text}
    if not keys:
        return dict(_BLANK)
    typed: dict[str, str] = {key: str(keys[key]) for key in ("name", "grid") if key in keys}
    typed["roll_under"] = "false"
    typed |= {key: str(keys[key]).lower().strip() for key in FIELDS if key in keys}
    length, unit = chart_file.length_and_unit(typed.get("lasts", ""))
    typed |= {"lasts": "" if length == "encounter" else length, "lasts_in": unit or "rounds"}
    with suppress(ChartProblem):
        grid, _ = examine(read_draft(typed.get("grid", "")))
        for sign, section in chart_file.mark_sections(keys, grid).items():
            given = {"does": chart_file.usual_doing(sign)} | section
            typed |= {f"{key} {sign}": str(value).lower() for key, value in given.items()}
        for name, section in chart_file.sections(keys, "columns").items():
            if (number := column_called(grid.columns, name)) is not None:
                typed[f"column {grid.columns[number].name}"] = str(section.get("affects", ""))
    return typed


def keys_from(typed: FormValues, grid: ChartGrid) -> dict[str, Any]:
    """The chart's keys but for its name and grid. A blank roll goes by the grid's numbers."""

    def given(name: str) -> str:
        return typed.get(name, "").strip()

    keys: dict[str, Any] = {
        "roll": str(likely_roll(grid)),
        "roll_under": is_likely_rolled_under(grid),
    }
    for key, offered in FIELDS.items():
        if value := given(key):
            keys[key] = _YES_OR_NO.get(value, value) if offered else value
    unit = keys.pop("lasts_in", "rounds")
    if keys.get("lasts", "")[-1:].isdecimal():
        keys["lasts"] += f" {unit}"
    keys["marks"] = {}
    for sign in sorted(grid.signs()):
        section = {key: given(f"{key} {sign}") for key in MARK_KEYS}
        section = {key: value for key, value in section.items() if value}
        is_as_usual = sign in ("T", "D") and section == {"does": chart_file.usual_doing(sign)}
        if section and not is_as_usual:
            keys["marks"][sign] = section
    if keys.get("each_column"):
        amounts = {each.name: given(f"column {each.name}") for each in grid.columns}
        keys["columns"] = {name: {"affects": dice} for name, dice in amounts.items() if dice}
    return keys
