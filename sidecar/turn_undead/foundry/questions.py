"""What only the GM can say during an attempt. Nothing is guessed."""

from turn_undead.foundry.forms import ask, choices, read_form
from turn_undead.foundry.replies import (
    AskStep,
    Input,
    OverrideValues,
    RefusalStep,
    Remembered,
    Text,
    refusal,
    say,
)
from turn_undead.foundry.requests import Token
from turn_undead.foundry.table import Labels, Table
from turn_undead.rules.limits import MAX_LEVEL
from turn_undead.rules.turning import Cleric, Result, RuleSet
from turn_undead.systems.overrides import Overrides, overridden


class Questions:
    """Works the GM's answers into the table's facts, and collects those that are worth remembering."""

    def __init__(self, table: Table, rules: RuleSet) -> None:
        self._table = table
        self._rules = rules
        self._forms = table.scene.answers.forms
        self.remembered: list[Remembered] = []

    def cleric(self) -> Cleric | AskStep | RefusalStep:
        token = self._table.actor
        facts = self._table.facts[token.sheet]
        if facts.level is None:
            return refusal("no_level", name=token.name)
        if facts.level > MAX_LEVEL:
            return refusal("level_too_high", name=token.name, limit=MAX_LEVEL)
        if not facts.holy_symbol and facts.sources.get("holy_symbol") in ("actor", "token"):
            return refusal("no_symbol", name=token.name)
        if not self._rules.has_saves:
            return Cleric(facts.level)

        if not facts.holy_symbol:
            answer = self._forms.get("symbol")
            if answer is None:
                return ask(
                    "symbol", ["always", "once", "no_symbol"], notes=[say("Ask.symbol", name=token.name)]
                )
            if answer.button == "always":
                self._remember(token, {"holy_symbol": True})
            elif answer.button != "once":
                return refusal("no_symbol", name=token.name)

        dc = facts.save_dc
        if dc is None:
            typed = self._forms["dc"].values.get("dc", "") if "dc" in self._forms else ""
            given, notes = read_form(Overrides, {"dc": typed})
            if given is None or given.dc is None:
                field: Input = {"name": "dc", "label": say("Field.dc"), "value": typed}
                return ask("dc", ["continue"], [field], [say("Ask.dc", name=token.name), *notes])
            self._remember(token, {"dc": given.dc})
            dc = given.dc + (facts.dc_bonus or 0)
        return Cleric(facts.level, dc)

    def unknown_numbers(self, undead: list[Token]) -> AskStep | None:
        """One form for all that could not be read, with one field for creatures that share a sheet."""
        facts = self._table.facts
        unknown = [(n, "hit_dice") for n, each in enumerate(facts) if each.hit_dice is None]
        if self._rules.has_saves:
            unknown += [(n, "save_modifier") for n, each in enumerate(facts) if each.save is None]
        typed = self._forms["numbers"].values if "numbers" in self._forms else {}

        inputs: list[Input] = []
        problems: list[Text] = []
        for sheet, fact in unknown:
            if not (alike := [token for token in undead if token.sheet == sheet]):
                continue
            name = f"{fact} {alike[0].id}"
            label = say("Label.field_of", name=alike[0].name, field=say(f"Field.{fact}"))
            inputs.append({"name": name, "label": label, "value": typed.get(name, "")})
            given, notes = read_form(Overrides, {fact: typed.get(name, "")})
            problems += notes
            if given:
                facts[sheet] = overridden(facts[sheet], given, "gm")
                # An unreadable save comes from a passing effect; hit dice are for good.
                for token in alike if given.hit_dice else ():
                    self._remember(token, {"hit_dice": given.hit_dice})
        if problems or any(field["name"] not in typed for field in inputs):
            return ask("numbers", ["continue"], inputs, [say("Ask.numbers"), *problems])
        return None

    def legendary_answers(self) -> dict[str, bool]:
        values = self._forms["legendary"].values if "legendary" in self._forms else {}
        return {id: choice == "spend" for id, choice in values.items()}

    def _remember(self, token: Token, values: OverrideValues) -> None:
        self.remembered.append(
            {"token": token.id, "scope": "actor" if token.linked_actor else "token", "values": values}
        )


def ask_legendary(failed: list[tuple[Token, Result]], labels: Labels, dc: int) -> AskStep:
    inputs: list[Input] = [
        {
            "name": token.id,
            "label": labels.for_gm(token),
            "value": "spend",
            "choices": choices("spend", "keep"),
            "hint": say(
                "Ask.legendary_row",
                total=result.total or 0,
                outcome=say(f"Outcome.{result.outcome}"),
                uses=result.creature.legendary_uses,
            ),
        }
        for token, result in failed
    ]
    return ask("legendary", ["continue"], inputs, [say("Ask.legendary", dc=dc)])
