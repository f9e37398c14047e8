"""`turn-undead inspect`"""

from argparse import Namespace

from turn_undead.terminal.files import read_actor
from turn_undead.terminal.output import print_json, print_lines, print_table


def run(options: Namespace) -> None:
    facts = read_actor(options.file)
    cleric = {
        "level": facts.level,
        "proficiency": facts.proficiency,
        "wisdom_modifier": facts.wisdom_modifier,
        "holy_symbol": facts.holy_symbol,
    }
    creature = {
        "undead": facts.undead,
        "hit_dice": facts.hit_dice.number if facts.hit_dice else None,
        "save_modifier": facts.save.bonus.flat if facts.save else None,
        "traits": sorted(facts.traits),
    }
    if options.json:
        extras = {
            "save_bonus": str(facts.save.bonus) if facts.save else None,
            "starred": bool(facts.hit_dice and facts.hit_dice.starred),
            "legendary_resistances": facts.legendary_uses,
            "dead": facts.dead,
        }
        print_json({"name": facts.name, **creature, "cleric": cleric if facts.level else None, **extras})
        return

    readable = creature | {
        "hit_dice": facts.hit_dice,
        "save_modifier": facts.save and facts.save.bonus,
        "traits": ", ".join(sorted(facts.traits)).replace("_", " ") or "none",
    }
    rows = [
        [
            name.replace("_", " "),
            _word(value),
            facts.sources.get(name, "").replace("silence", "no sign of undeath"),
        ]
        for name, value in (readable | (cleric if facts.level else {"level": "not a cleric"})).items()
    ]
    print_lines(facts.name)
    print_table(["Fact", "Value", "Read from"], rows)


def _word(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "the GM must say" if value is None else value
