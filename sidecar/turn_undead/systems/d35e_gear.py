"""What a D35E cleric's classes, feats, domains and gear add to a turning. Each counts once."""

import re
from collections.abc import Mapping, Sequence

from turn_undead.rules.boosts import ON_THE_SHEET, Boost, Figure
from turn_undead.rules.dice import Dice
from turn_undead.rules.phrases import say
from turn_undead.systems.formula import flat_value
from turn_undead.systems.sheet import Item, Value, levels_of, listed, text, whole
from turn_undead.words import fold

TURNINGS = ("turn", "greater")
KNOWN: tuple[tuple[str, Boost], ...] = (
    ("improved turning", Boost("level", 1)),
    ("phylactery of undead turning", Boost("level", 4)),
    ("invulnerable coat", Boost("level", 4)),
    ("rod of restless death", Boost("level", 4, powers=("rebuke",))),
    ("glory domain", Boost("check", 2, powers=TURNINGS)),
    ("glory domain", Boost("pool", dice=(Dice(1, 6),), powers=TURNINGS)),
    ("circlet of persuasion", Boost("check", 3)),
    ("undead mastery", Boost("command", 10)),
    ("sun domain", Boost("power", powers=("greater",))),
    ("extra turning", Boost("counted")),  # among the day's uses
)
"""The name of a stock item, and what it gives by the book."""
TARGETS: dict[str, Figure] = {
    "turnUndeadDiceTotal": "level",
    "chaChecks": "check",
    "allChecks": "check",
}
"""The targets of an item's own changes that reach a turning. The first is misnamed."""
BLACKGUARD_LAG = 2
SYNERGY = Boost("check", 2, say("Part.religion"))
SYNERGY_RANKS = 5


def boosts_of(values: Mapping[str, Value], items: Sequence[Item]) -> list[Boost]:
    classes = [item for item in items if item.get("type") == "class" and levels_of(item)]
    in_use = list(filter(is_in_use, items))
    boosts = list(filter(None, map(_share_of, classes)))
    has_a_turning_class = any(boost.amount for boost in boosts)
    for boost in _in_the_sheets_level(whole(values.get("level")) or 0, classes, in_use):
        # Without such a class, whatever else makes the sheet's level stands in for one.
        stands_in = boost.adds_to == "level" and not has_a_turning_class
        boosts.append(boost._replace(adds_to="class") if stands_in else boost)
    boosts += _by_the_book(in_use)
    if (whole(values.get("religion")) or 0) >= SYNERGY_RANKS:
        boosts.append(SYNERGY)
    if modifier := whole(values.get("cha_checks")):
        boosts.append(Boost("check", modifier, say("Part.charisma_checks")))
    counted = (item for item in in_use if _own_changes(item, "check"))
    return boosts + [Boost("counted", source=text(item.get("name"))) for item in counted]


def is_in_use(item: Item) -> bool:
    is_worn = item.get("equipped") and not item.get("melded")
    return bool(item.get("type") == "feat" or item.get("active") or is_worn)


def _by_formula(calling: Item) -> int:
    """A class's share of the sheet's own figure, which is below 0 for a young paladin."""
    return flat_value(text(calling.get("formula")).replace("@level", str(levels_of(calling))))


def _share_of(calling: Item) -> Boost | None:
    name = text(calling.get("name"))
    share = _by_formula(calling)
    if not share and "blackguard" in fold(name):
        # The stock class has no formula.
        share = levels_of(calling) - BLACKGUARD_LAG
    return Boost("class", max(share, 0), name) if share else None


def _by_the_book(items: Sequence[Item]) -> list[Boost]:
    """Where an item has a change of its own to the same figure, the sheet's figure stands."""
    boosts = []
    for name, boost in KNOWN:
        named = [item for item in items if _is_called(item, name)]
        if named and not any(_own_changes(item, boost.adds_to) for item in named):
            boosts.append(boost._replace(source=text(named[0].get("name"))))
    return boosts


def _is_called(item: Item, name: str) -> bool:
    """Whether its name has just these words, in any order, with or without a remark in brackets."""
    own = fold(text(item.get("name")))
    spellings = (own, own.partition("(")[0])
    return any(set(re.findall(r"[^\W\d]+", each)) == set(name.split()) for each in spellings)


def _in_the_sheets_level(total: int, classes: Sequence[Item], items: Sequence[Item]) -> list[Boost]:
    """What the sheet's turning level has in it besides the classes."""
    changes = [
        Boost("level", sum(amounts), text(item.get("name")))
        for item in items
        if (amounts := _own_changes(item, "level"))
    ]
    # The Desecrate aura lowers the level, where the book lowers the check. Two do not stack.
    auras = [each for each in changes if "desecrate" in fold(str(each.source)) and each.amount < 0]
    boosts = [each for each in changes if each not in auras]
    beyond_classes = total - sum(map(_by_formula, classes))
    rest = beyond_classes - sum(each.amount for each in boosts)
    # The sheet may have counted only the worst aura, or every one.
    penalties = [each.amount for each in auras]
    unexplained = min(rest - min(penalties, default=0), rest - sum(penalties), key=abs)
    # A figure that is blank, or only that of the classes, has yet to take the changes in.
    if total > 0 and beyond_classes and (unexplained > 0 or boosts):
        boosts.append(Boost("level", unexplained, ON_THE_SHEET))
    if auras:
        boosts.append(min(auras, key=lambda each: each.amount)._replace(adds_to="check"))
    return boosts


def _own_changes(item: Item, figure: Figure) -> list[int]:
    """A change is a formula, a group, a target and a kind of bonus, with commas between them."""
    changes = (change.rsplit(",", 3) for change in listed(item.get("changes")))
    return [flat_value(each[0]) for each in changes if TARGETS.get("".join(each[2:3])) == figure]
