"""The rule sets that there are, and the powers that a cleric has under each."""

from collections.abc import Mapping
from functools import cache, lru_cache
from importlib.resources import files

from turn_undead.rules.charts.chart import read_chart
from turn_undead.rules.charts.procedure import chart_rules
from turn_undead.rules.facts import Facts
from turn_undead.rules.powers import Power
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.sets import (
    basic_fantasy,
    d20,
    dolmenwood,
    fifth_2014,
    fifth_2024,
    potency,
    save,
    shadowdark,
)

OWN_CHART = "own"
"""The name of the rule set that a GM's own chart makes."""
DEFAULT_RULES = save.RULES.name
DEFAULT_POWER = Power.name
SHEET_POWER = fifth_2014.TurnTheUnholy.name
"""The power that only a feature on the sheet grants."""


@cache
def books() -> dict[str, str]:
    """The text of each chart that we ship, by the name of its file."""
    folder = files("turn_undead.rules.charts") / "books"
    charts = (file for file in folder.iterdir() if file.name.endswith(".toml"))
    texts = {file.name.removesuffix(".toml"): file.read_text(encoding="utf-8") for file in charts}
    return dict(sorted(texts.items()))


@cache
def catalogue() -> Mapping[str, RuleSet]:
    """The rule sets that we ship, by name."""
    house_rules = [save.RULES, potency.RULES]
    charts = [chart_rules(name, read_chart(text)) for name, text in books().items()]
    coded_books = (basic_fantasy, d20, dolmenwood, fifth_2014, fifth_2024, shadowdark)
    others = [book.RULES for book in coded_books]
    return {rules.name: rules for rules in (*house_rules, *charts, *others)}


@lru_cache(maxsize=8)
def own_rules(chart_file: str, name: str = OWN_CHART) -> RuleSet:
    """The rule set that a chart file makes. Raises ChartProblem."""
    return chart_rules(name, read_chart(chart_file))


def powers_of(rules: RuleSet) -> dict[str, Power]:
    return {power.name: power for power in rules.powers}


def is_evil(rules: RuleSet, facts: Facts, hostile: bool) -> bool | None:
    """Whether a cleric has the evil powers. None if the GM must say."""
    if facts.evil is not None:
        return facts.evil
    if rules.follows_alignment and facts.alignment == "evil":
        return True
    if hostile:
        return None
    return None if rules.follows_alignment and facts.alignment != "good" else False


def powers_for(rules: RuleSet, facts: Facts, evil: bool, friends_are_turned: bool) -> list[Power]:
    """A cleric's powers, the likeliest first. A cleric with none gets the first of their side."""
    fitting = [power for power in rules.powers if power.evil == evil]
    known = [power for power in fitting if power.is_known_to(facts)] or fitting[:1]
    return sorted(known, key=lambda power: not power.is_likely(friends_are_turned))
