"""The rule sets that there are, and the powers that a cleric has under each."""

from functools import cache, lru_cache
from importlib.resources import files

from turn_undead.rules.charts.chart import read_chart
from turn_undead.rules.charts.procedure import ChartRules
from turn_undead.rules.facts import Facts
from turn_undead.rules.powers import Dispel, Power, Rebuke
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.sets.basic_fantasy import BasicFantasy
from turn_undead.rules.sets.d20 import Bolster, D20Rules, DispelByCheck
from turn_undead.rules.sets.fifth_2014 import Fifth2014, TurnTheUnholy
from turn_undead.rules.sets.fifth_2024 import Fifth2024
from turn_undead.rules.sets.potency import Potency
from turn_undead.rules.sets.save import PoolAndSaves
from turn_undead.rules.sets.shadowdark import Shadowdark

OWN_CHART = "own"
"""The name of the rule set that a GM's own chart makes."""
DEFAULT_RULES = PoolAndSaves.name
DEFAULT_POWER = Power.name
SHEET_POWER = TurnTheUnholy.name
"""The power that only a feature on the sheet grants."""
_POWERS: dict[str, type[Power]] = {
    "turn": Power,
    "unholy": TurnTheUnholy,
    "rebuke": Rebuke,
    "dispel": Dispel,
    "dispel by check": DispelByCheck,
    "bolster": Bolster,
}


@cache
def books() -> dict[str, str]:
    """The text of each chart that we ship, by the name of its file."""
    folder = files("turn_undead.rules.charts") / "books"
    charts = (file for file in folder.iterdir() if file.name.endswith(".toml"))
    texts = {file.name.removesuffix(".toml"): file.read_text(encoding="utf-8") for file in charts}
    return dict(sorted(texts.items()))


@cache
def _shipped() -> dict[str, RuleSet]:
    house_rules = [PoolAndSaves(), Potency()]
    charts = [ChartRules(name, read_chart(text)) for name, text in books().items()]
    others = [BasicFantasy(), D20Rules(), Fifth2014(), Fifth2024(), Shadowdark()]
    return {rules.name: rules for rules in (*house_rules, *charts, *others)}


def catalogue() -> dict[str, RuleSet]:
    """Those that we ship, by name."""
    return dict(_shipped())


@lru_cache(maxsize=8)
def own_rules(chart_file: str, name: str = OWN_CHART) -> RuleSet:
    """Raises ChartProblem."""
    return ChartRules(name, read_chart(chart_file))


def powers_of(rules: RuleSet) -> dict[str, Power]:
    powers = (_POWERS[key](rules) for key in rules.powers)
    return {power.name: power for power in powers}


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
    """Those that a cleric has, the likeliest first. One who has none gets the first that fits."""
    fitting = [power for power in powers_of(rules).values() if power.evil == evil]
    known = [power for power in fitting if power.is_known_to(facts)] or fitting[:1]
    return sorted(known, key=lambda power: not power.is_likely(friends_are_turned))
