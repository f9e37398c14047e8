"""A dnd5e actor's Wisdom save. It is rebuilt, as the sheet's total drops bonuses that have dice."""

from collections.abc import Mapping

from turn_undead.rules.dice import Save
from turn_undead.systems.formula import parse_bonus
from turn_undead.systems.sheet import Sheet, Value, is_conditional, listed, number, text, whole

PATHS = {
    "proficient": "system.abilities.wis.proficient",
    "mode": "system.abilities.wis.save.roll.mode",
    "min": "system.abilities.wis.save.roll.min",
    "max": "system.abilities.wis.save.roll.max",
    "all_mode": "system.rolls.ability.save.mode",  # 6.x
    "all_min": "system.rolls.ability.save.min",
    "all_max": "system.rolls.ability.save.max",
    "exhaustion": "system.attributes.exhaustion",
    "immune_to": "system.traits.ci.value",
}
FORMULAS = {
    "wis_bonus_5": "system.abilities.wis.bonuses.save",
    "wis_bonus_6": "system.abilities.wis.save.roll.bonus",
    "all_bonus_5": "system.bonuses.abilities.save",
    "all_bonus_6": "system.rolls.ability.save.bonus",
}
RULE_KINDS = {"bonus": "bonus", "advantage": "mode", "minimum": "min", "maximum": "max"}
RULE_KEYS = ("save", "d20")
"""The keys of those changes which dnd5e 6 keeps as rules, and which can bear on a save."""


def wisdom_save(
    sheet: Sheet, settings: Mapping[str, Value], modifier: int, proficiency: int
) -> Save | None:
    """An actor's Wisdom save. None if any part of it cannot be read."""
    values = sheet.get("values", {})
    modifier += int(proficiency * (number(values.get("proficient"), limit=10) or 0))
    can_be_exhausted = "exhaustion" not in listed(values.get("immune_to"))
    if settings.get("rulesVersion") == "modern" and can_be_exhausted:
        modifier -= 2 * (whole(values.get("exhaustion")) or 0)
    # 6.x may still answer at the old path, with the same bonus.
    formulas = [
        text(values.get(f"{kind}_6")) or text(values.get(f"{kind}_5"))
        for kind in ("wis_bonus", "all_bonus")
    ]
    found = {key: [values.get(key), values.get(f"all_{key}")] for key in ("mode", "min", "max")}

    for rule in (change for change in sheet.get("changes", []) if change.get("key") in RULE_KEYS):
        kind = RULE_KINDS.get(text(rule.get("type")).removeprefix("dnd5e."))
        is_readable = kind == "bonus" or whole(rule.get("value"), limit=20) is not None
        if kind is None or is_conditional(rule) or not is_readable:
            return None
        if kind == "bonus":
            formulas.append(text(rule.get("value")))
        else:
            found[kind].append(rule.get("value"))
    try:
        bonus = parse_bonus(str(modifier), *formulas)
    except ValueError:
        return None

    modes, floors, ceilings = (
        [each for value in found[key] if (each := whole(value, limit=20))] for key in found
    )
    floor = max(floors, default=1)
    ceiling = min(ceilings, default=20)
    return Save(bonus, 1 in modes, -1 in modes, floor, ceiling)
