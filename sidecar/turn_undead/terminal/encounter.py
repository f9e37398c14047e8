"""An encounter file, made ready for the rules."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, NoReturn

from turn_undead.rules import eligibility, traits
from turn_undead.rules.dice import Dice
from turn_undead.rules.eligibility import Presence, Reason
from turn_undead.rules.facts import Facts
from turn_undead.rules.limits import MAX_BONUS_DICE, MAX_CREATURES, MAX_LEVEL
from turn_undead.rules.rule_set import Lack, RuleSet
from turn_undead.rules.verdict import Cleric, Creature
from turn_undead.systems.export import Export
from turn_undead.systems.features import words_for
from turn_undead.systems.overrides import overridden
from turn_undead.systems.undead_signs import classic_named
from turn_undead.terminal.encounter_file import ClericSection, UndeadSection, read_encounter_file
from turn_undead.terminal.errors import BadInput
from turn_undead.terminal.files import read_actor, unknown_system_note

_NEEDS_A_LEVEL = ("cleric.level", f"{{name}} needs a cleric level from 1 to {MAX_LEVEL}")
_NEEDS_A_SYMBOL = (
    "cleric.holy_symbol",
    "{name} has no holy symbol; set it to true to allow turning",
)
LACKS: dict[Lack, tuple[str, str]] = {
    "no_level": _NEEDS_A_LEVEL,
    "level_too_high": _NEEDS_A_LEVEL,
    "low_level": ("cleric.level", "under the {rules} rules a cleric turns undead from level 2"),
    "no_symbol": _NEEDS_A_SYMBOL,
    "holy_symbol": _NEEDS_A_SYMBOL,
    "dc": ("cleric", "the {rules} rules need dc, or proficiency and wisdom_modifier"),
    "wisdom_modifier": (
        "cleric.wisdom_modifier",
        f"the {{rules}} rules need it, up to {MAX_BONUS_DICE}",
    ),
    "casting": (
        "cleric.casting",
        'the spellcasting bonus of {name} cannot be read; give one such as "1 + 1d4"',
    ),
}
MISSING = {
    "hit_dice": ("hit_dice", '{name} needs hit dice, such as 2, "2+1" or "5d8+5"'),
    "challenge": ("challenge", '{name} needs a challenge rating, such as 2 or "1/2"'),
    "hit_points": ("hit_points", "{name} needs hit points, as this turning does damage"),
    "save_modifier": ("save_modifier", "the save of {name} cannot be read; give a number"),
    "unclear_feature": (
        "immune",
        'the feature "{feature}" of {name} speaks of turning; give immune or advantage',
    ),
}


class Entry(NamedTuple):
    id: str
    name: str
    facts: Facts
    section: UndeadSection
    field: str


class Encounter:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.file = read_encounter_file(path)
        self._exports: dict[str, Export] = {}
        self.cleric_facts = self._facts(
            self.file.cleric, "cleric", Facts("The cleric", holy_symbol=True)
        )
        if sum(section.count for section in self.file.undead) > MAX_CREATURES:
            self.refuse("undead", f"the limit is {MAX_CREATURES} creatures in all")

        self.entries: list[Entry] = []
        for number, section in enumerate(self.file.undead, start=1):
            field, kind = f"undead[{number}]", classic_named(section.name or "")
            blank = Facts(
                "Undead", undead=True, kind=kind, words=words_for(section.name or "", kind)
            )
            facts = self._facts(section, field, blank)
            if section.radiant:
                facts = replace(facts, radiant=frozenset({section.radiant}))
            for copy in range(1, section.count + 1):
                name = f"{facts.name} {copy}" if section.count > 1 else facts.name
                self.entries.append(Entry(str(len(self.entries)), name, facts, section, field))

    def refuse(self, field: str, message: str) -> NoReturn:
        raise BadInput(f"{self.path}: {field}: {message}")

    def cleric(self, rules: RuleSet) -> Cleric:
        facts = self.cleric_facts
        cleric = rules.cleric(facts, self.file.modifier)
        if not isinstance(cleric, Cleric):
            field, message = LACKS[cleric]
            self.refuse(field, message.format(name=facts.name, rules=rules.name))
        if facts.dead:
            self.refuse("cleric.actor", f"{facts.name} is at 0 hit points, and cannot turn undead")
        return cleric

    def muster(self, rules: RuleSet) -> tuple[list[Creature], dict[str, Reason]]:
        """The creatures that may be targeted, and by id why others are ineligible."""
        named, entries = self._named_targets(rules), {entry.id: entry for entry in self.entries}
        present = (
            Presence(
                id,
                facts,
                section.distance,
                fleeing=section.fleeing,
                resisted_before=section.resisted,
            )
            for id, _, facts, section, _ in self.entries
        )
        mustered = eligibility.muster(rules, self.cleric(rules), present, self.file.options)
        for id, (fact, *_) in mustered.missing.items():
            (key, message), facts = MISSING[fact], entries[id].facts
            self.refuse(
                f"{entries[id].field}.{key}",
                message.format(name=facts.name, feature=facts.unclear_feature),
            )
        for id, reason in mustered.left_out.items():
            if named and id in named:
                self.refuse(
                    "targets", f"{entries[id].name} cannot be targeted: {reason.replace('_', ' ')}"
                )
        creatures = [
            creature._replace(
                legendary_uses=int(
                    rules.legendary_resistance and entries[creature.id].section.spend_legendary
                )
            )
            for creature in mustered.creatures
            if named is None or creature.id in named
        ]
        return creatures, mustered.left_out

    def checked(self, field: str, total: int, dice: Dice) -> int:
        if total not in dice.totals:
            self.refuse(
                f"rolls.{field}",
                f"{dice} cannot show {total}; use {dice.totals[0]} to {dice.totals[-1]}",
            )
        return total

    def notes(self, rules: RuleSet) -> list[str]:
        """What a file has no way to settle by itself."""
        kinds = {entry.field: entry for entry in self.entries}.values()
        notes = [note for export in self._exports.values() for note in unknown_system_note(export)]
        notes += [
            f"{each.facts.name} may or may not be undead: say so with undead = true or false."
            for each in kinds
            if each.facts.undead is None and not each.facts.dead
        ]
        undead = [
            each
            for each in kinds
            if each.facts.undead and not each.facts.dead and not each.facts.is_immune
        ]
        notes += [
            f"{each.facts.name} has Legendary Resistance: to use it, set spend_legendary = true."
            for each in undead
            if rules.legendary_resistance
            and each.facts.legendary_uses
            and not each.section.spend_legendary
        ]
        leaders = {each.facts.name: each.facts for each in kinds if each.facts.kin}
        notes += [
            f"A file has no map: give {each.facts.name} advantage = true if it is within 30 feet of {name}."
            for name, leader in leaders.items()
            for each in undead
            if traits.defies_for(leader, each.facts)
            and rules.helping_traits(each.facts, self.file.options, True)
            != rules.helping_traits(each.facts, self.file.options, False)
            and each.facts.advantage is None
        ]
        return notes

    def _named_targets(self, rules: RuleSet) -> set[str] | None:
        if self.file.targets is None:
            return None
        if rules.area.choice == "none":
            self.refuse("targets", f"the {rules.name} rules give no choice of targets")
        by_name: dict[str, list[str]] = {}
        for entry in self.entries:
            by_name.setdefault(entry.name.casefold(), []).append(entry.id)
        for name in self.file.targets:
            if len(by_name.get(name.casefold(), [])) != 1:
                self.refuse(
                    "targets",
                    f'"{name}" must name exactly one creature, such as "{self.entries[0].name}"',
                )
        return {by_name[name.casefold()][0] for name in self.file.targets}

    def _facts(self, section: ClericSection | UndeadSection, field: str, blank: Facts) -> Facts:
        if section.actor and section.actor not in self._exports:
            try:
                self._exports[section.actor] = read_actor(self.path.parent / section.actor)
            except BadInput as error:
                self.refuse(f"{field}.actor", str(error))
        facts = self._exports[section.actor].facts if section.actor else blank
        return replace(overridden(facts, dict(section), "file"), name=section.name or facts.name)
