"""An encounter file, made ready for the rules."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, NoReturn

from turn_undead.rules.facts import Facts
from turn_undead.rules.limits import MAX_CREATURES, MAX_LEVEL
from turn_undead.rules.turning import Bar, Cleric, Creature, Options, Roll, RuleSet
from turn_undead.systems.overrides import overridden
from turn_undead.terminal.encounter_file import ClericSection, UndeadSection, read_encounter_file
from turn_undead.terminal.errors import BadInput
from turn_undead.terminal.files import read_actor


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
        self.options = Options(**dict(self.file.options))
        self.cleric_facts = self._facts(self.file.cleric, "cleric", Facts("The cleric", holy_symbol=True))
        if sum(section.count for section in self.file.undead) > MAX_CREATURES:
            self.refuse("undead", f"the limit is {MAX_CREATURES} creatures in all")

        self.entries: list[Entry] = []
        for number, section in enumerate(self.file.undead, start=1):
            field = f"undead[{number}]"
            facts = self._facts(section, field, Facts("Undead", undead=True))
            for copy in range(1, section.count + 1):
                name = f"{facts.name} {copy}" if section.count > 1 else facts.name
                self.entries.append(Entry(str(len(self.entries)), name, facts, section, field))

    def refuse(self, field: str, message: str) -> NoReturn:
        raise BadInput(f"{self.path}: {field}: {message}")

    def cleric(self, rules: RuleSet) -> Cleric:
        facts = self.cleric_facts
        if facts.level is None or facts.level > MAX_LEVEL:
            self.refuse("cleric.level", f"{facts.name} needs a cleric level from 1 to {MAX_LEVEL}")
        ruled_out = facts.sources.get("holy_symbol") in ("file", "actor")
        if not facts.holy_symbol and (rules.has_saves or ruled_out):
            self.refuse(
                "cleric.holy_symbol", f"{facts.name} has no holy symbol; set it to true to allow turning"
            )
        if rules.has_saves and facts.save_dc is None:
            self.refuse("cleric", f"the {rules.name} rules need dc, or proficiency and wisdom_modifier")
        return Cleric(facts.level, facts.save_dc or 0)

    def muster(self, rules: RuleSet) -> tuple[list[Creature], dict[str, Bar]]:
        """The creatures that may be targeted, and by id why others are ineligible."""
        cleric, named = self.cleric(rules), self._named_targets()
        creatures: list[Creature] = []
        barred: dict[str, Bar] = {}
        for id, name, facts, section, field in self.entries:
            bar = facts.bar
            if bar is None:
                if facts.hit_dice is None:
                    self.refuse(
                        f"{field}.hit_dice", f'{facts.name} needs hit dice, such as 2, "2+1" or "5d8+5"'
                    )
                if facts.save is None and rules.has_saves:
                    self.refuse(
                        f"{field}.save_modifier", f"the save of {facts.name} cannot be read; give a number"
                    )
                save = facts.turning_save(self.options)
                creature = Creature(id, facts.hit_dice, save, section.fleeing, int(section.spend_legendary))
                bar = rules.bar(cleric, creature, section.resisted)
                if bar is None and (named is None or id in named):
                    creatures.append(creature)
            if bar and named and id in named:
                self.refuse("targets", f"{name} cannot be targeted: {bar.replace('_', ' ')}")
            if bar:
                barred[id] = bar
        return creatures, barred

    def checked(self, field: str, total: int, roll: Roll) -> int:
        totals = roll.dice.totals
        if total not in totals:
            self.refuse(f"rolls.{field}", f"{roll.dice} cannot show {total}; use {totals[0]} to {totals[-1]}")
        return total

    def notes(self, rules: RuleSet) -> list[str]:
        """What a file has no way to settle by itself."""
        facts = {entry.field: entry for entry in self.entries}.values()
        notes = [
            f"{each.facts.name} may or may not be undead: say so with undead = true or false."
            for each in facts
            if each.facts.bar == "unsure"
        ]
        if rules.has_saves:
            notes += [
                f"{each.facts.name} has Legendary Resistance: to use it, set spend_legendary = true."
                for each in facts
                if each.facts.legendary_uses and not each.facts.bar and not each.section.spend_legendary
            ]
            defiant = any("turning_defiance" in each.facts.traits for each in facts)
            if defiant and any(each.facts.ghoul and each.facts.advantage is None for each in facts):
                notes.append("A file has no map: give ghouls within 30 feet of a ghast advantage = true.")
        return notes

    def _named_targets(self) -> set[str] | None:
        if self.file.targets is None:
            return None
        by_name: dict[str, list[str]] = {}
        for entry in self.entries:
            by_name.setdefault(entry.name.casefold(), []).append(entry.id)
        for name in self.file.targets:
            if len(by_name.get(name.casefold(), [])) != 1:
                self.refuse(
                    "targets", f'"{name}" must name exactly one creature, such as "{self.entries[0].name}"'
                )
        return {by_name[name.casefold()][0] for name in self.file.targets}

    def _facts(self, section: ClericSection | UndeadSection, field: str, blank: Facts) -> Facts:
        try:
            facts = read_actor(self.path.parent / section.actor) if section.actor else blank
        except BadInput as error:
            self.refuse(f"{field}.actor", str(error))
        return replace(overridden(facts, section, "file"), name=section.name or facts.name)
