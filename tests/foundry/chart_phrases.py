"""The names of the chart form's texts that it puts together, by group."""

from turn_undead.foundry.tools import chart_table, chart_values

FAMILIES = {
    "ChartRole": chart_table.ROLES,
    "ChartWay": chart_table.WAYS_ROUND,
    "ChartChoice": [
        f"{key}_{value}".replace(" ", "_")
        for key, values in chart_values.FIELDS.items()
        for value in values
    ],
}
