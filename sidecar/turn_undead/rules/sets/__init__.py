"""One file for each rule set."""

from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.sets.basic_fantasy import BasicFantasy
from turn_undead.rules.sets.bx import ClassicChart
from turn_undead.rules.sets.fifth_2014 import Fifth2014
from turn_undead.rules.sets.fifth_2024 import Fifth2024
from turn_undead.rules.sets.potency import Potency
from turn_undead.rules.sets.save import PoolAndSaves
from turn_undead.rules.sets.shadowdark import Shadowdark

RULE_SETS: dict[str, RuleSet] = {
    rules.name: rules
    for rules in (
        PoolAndSaves(),
        Potency(),
        ClassicChart(),
        Fifth2014(),
        Fifth2024(),
        BasicFantasy(),
        Shadowdark(),
    )
}
