"""Turn resistance in hit dice, as the d20 System Reference Document gives it."""

from turn_undead.rules.facts import Facts

RESISTANCES = {
    **dict.fromkeys(("allip", "ghoul", "ghast", "shadow", "spectre", "wraith"), 2),
    **dict.fromkeys(("ghost", "lich", "vampire"), 4),
}
EXCEPTIONS = {"vampire spawn": 2, "dread wraith": 0}


def turn_resistance(facts: Facts) -> int:
    """What the sheet says, or else what the book gives its kind."""
    if facts.turn_resistance is not None:
        return facts.turn_resistance
    if not facts.undead:
        return 0
    for name, resistance in EXCEPTIONS.items():
        if name in facts.english_name:
            return resistance
    return RESISTANCES.get(facts.kind or facts.noun, 0)
