"""The rules, as pure functions: no socket, clock, logger or source of randomness."""

from turn_undead.rules.sets import bx, potency, save
from turn_undead.rules.turning import RuleSet

RULE_SETS: dict[str, RuleSet] = {rules.name: rules for rules in (save.RULES, potency.RULES, bx.RULES)}
