"""`turn-undead inspect`: show what is read from exported actors."""

from argparse import Namespace
from typing import Any

from turn_undead.english import english
from turn_undead.rules.catalogue import catalogue, is_evil, powers_for
from turn_undead.rules.dice import Save
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.turn_resistance import turn_resistance
from turn_undead.systems.export import Export
from turn_undead.terminal.files import read_actor, unknown_system_note
from turn_undead.terminal.output import print_json, print_lines, print_table


def run(options: Namespace) -> None:
    exports = [read_actor(path) for path in options.files]
    if options.json:
        reports = list(map(_report, exports))
        print_json(reports if len(reports) > 1 else reports[0])
    else:
        for export in exports:
            _print(export)


def _rules(export: Export) -> RuleSet:
    return catalogue()[export.system.automatic_rules({})]


def _powers(export: Export) -> list[str] | None:
    """The names of a cleric's powers. None if the GM must say whether the cleric is evil."""
    evil = is_evil(_rules(export), export.facts, hostile=False)
    if evil is None:
        return None
    return [power.name for power in powers_for(_rules(export), export.facts, evil, False)]


def _save(export: Export) -> Save | None:
    """The actor's save against the turning of its own game."""
    return _rules(export).turning.save_of(export.facts)


def _report(export: Export) -> dict[str, Any]:
    facts = export.facts
    save = _save(export)
    cleric = {
        "level": _rules(export).turning.level_of(facts) or facts.level,
        "proficiency": facts.proficiency,
        "wisdom_modifier": facts.modifier("wisdom"),
        "holy_symbol": facts.holy_symbol,
    }
    return {
        "name": facts.name,
        "system": next(iter(export.system.ids), None),
        "undead": facts.undead,
        "hit_dice": facts.hit_dice.number if facts.hit_dice else None,
        "save_modifier": save.bonus.flat if save else None,
        "traits": sorted(facts.traits),
        "cleric": cleric if facts.level else None,
        "save_bonus": str(save.bonus) if save else None,
        "starred": bool(facts.hit_dice and facts.hit_dice.starred),
        "legendary_resistances": facts.legendary_uses,
        "dead": facts.dead,
        "challenge": None if facts.challenge is None else str(facts.challenge),
        "hit_points": facts.hit_points,
        "speed": facts.speed,
        "turn_resistance": turn_resistance(facts),
        "incorporeal": facts.incorporeal,
        "turned_as": facts.turned_as,
        "charisma_modifier": facts.modifier("charisma"),
        "powers": _powers(export) if facts.level else [],
        "notes": _notes(export),
    }


def _notes(export: Export) -> list[str]:
    notes = unknown_system_note(export)
    could_be_turned = export.facts.undead is not False or export.facts.fiend
    if could_be_turned and (feature := export.facts.unclear_feature):
        notes.append(
            f'The feature "{feature}" speaks of turning, and the GM must say what it does.'
        )
    if export.facts.level:
        unused = _rules(export).turning.not_applied(export.facts)
        notes += [f"Not applied: {name}, which speaks of turning." for name in unused]
    return notes


def _print(export: Export) -> None:
    facts = export.facts
    report = _report(export)
    readable = {
        "undead": facts.undead,
        "hit_dice": facts.hit_dice,
        "save_modifier": report["save_bonus"],
        "traits": ", ".join(report["traits"]).replace("_", " ") or "none",
    }
    readable |= {key: report[key] for key in ("challenge", "hit_points") if report[key] is not None}
    readable |= {} if facts.speed is None else {"speed": f"{facts.speed:.3g} feet"}
    special = ("turn_resistance", "incorporeal", "turned_as")
    readable |= {key: report[key] for key in special if report[key]}
    readable |= {"powers": report["powers"] and ", ".join(report["powers"])} if facts.level else {}
    readable |= report["cleric"] or {"level": "not a cleric"}
    rows = []
    for name, value in readable.items():
        source = facts.source_of(name)
        read_from = source and (source.path or english({"key": f"Source.{source.word}"}))
        rows.append([name.replace("_", " "), _word(value), read_from])
    print_lines(facts.name)
    print_table(["Fact", "Value", "Read from"], rows)
    print_lines(*report["notes"])


def _word(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "the GM must say" if value is None else value
