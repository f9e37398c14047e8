"""What the module needs to know of this world, and the GM's choices about it."""

from dataclasses import dataclass, replace

from pydantic import BaseModel

from turn_undead.foundry.protocol.forms import field, form, read_form
from turn_undead.foundry.protocol.replies import Step
from turn_undead.foundry.protocol.requests import FollowUp, Place, World
from turn_undead.foundry.protocol.views import Choice, Input
from turn_undead.foundry.record.record import FORMAT
from turn_undead.foundry.record.work import Refusal, Work, rules_of, system_of
from turn_undead.foundry.scene.board import Board
from turn_undead.rules.catalogue import catalogue
from turn_undead.rules.phrases import say
from turn_undead.systems.overrides import Modifier
from turn_undead.systems.sheet import text
from turn_undead.systems.system import Feature, Turners, Wanted


@dataclass(frozen=True)
class Hint:
    """Kept in a world setting, for what a browser must know without Python."""

    turners: Turners
    features: tuple[Feature, ...]
    rule_sets: tuple[str, ...]


@dataclass(frozen=True)
class Description:
    wanted: Wanted
    hint: Hint
    expected_paths: tuple[str, ...]
    """For the self-check: each should lead to a value on at least one actor."""


class ModifierForm(BaseModel, defer_build=True):
    modifier: Modifier = 0


def describe(world: World) -> Description:
    system, rules = system_of(world), rules_of(world)
    unholy = bool(rules and "unholy" in rules.powers)
    turners = system.turners
    if unholy:
        turners = replace(turners, items=turners.items | system.granting_items.get("unholy", {}))
    features = tuple(feature for feature in system.features if unholy or feature.power != "unholy")
    # Of an unknown system we read what the GM has named, and a guess at where the maximum is.
    named = [
        path
        for name, path in system.wanted.values.items()
        if name == "hp" or (not system.ids and name != "max_hp")
    ]
    return Description(system.wanted, Hint(turners, features, tuple(catalogue())), tuple(named))


def welcome(work: Work) -> Step:
    """Each of two questions is asked once in a world's life: which rules, and whether the sheet starts them."""
    request, answer = work.request, work.request.given.answer
    offered = request.offered.split()
    if answer and answer.key not in offered and request.given.follow_up.phase is None:
        _set(work, "offered", " ".join([*offered, answer.key]))
        if answer.key == "rules" and answer.button and answer.values.get("rule_set") in catalogue():
            _set(work, "rule_set", answer.values["rule_set"])
        if answer.button == "use_feature":
            _set(work, "sheet_feature", True)
        return {"follow_up": FollowUp(phase="written")}

    asked = {*offered, answer.key} if answer else set(offered)
    if "rules" not in asked and request.settings.rule_set == "auto":
        return {
            "question": {
                "form": form("rules", ["choose"], [say("Ask.rules")], [_rules_input(work)])
            }
        }
    spends_the_feature = work.system.features and work.rules().name in work.system.book_rules
    if "feature" not in asked and spends_the_feature and not request.settings.sheet_feature:
        return {
            "question": {
                "form": form("feature", ["use_feature", "keep_apart"], [say("Ask.feature")])
            }
        }
    return {"answer": {"done": True}}


def edit_modifier(work: Work) -> Step:
    table, answer = Board(work), work.request.given.answer
    if answer and answer.button is None:
        return {"answer": {"done": False}}
    values = answer.values if answer else {"modifier": str(table.modifier)}
    given, problems = read_form(ModifierForm, values)
    if answer is None or given is None:
        notes = [say("Ask.place", scene=table.scene.name), *problems]
        return {"question": {"form": form("place", ["save"], notes, [field("modifier", values)])}}
    if given.modifier == table.modifier:
        message = say("Done.place", scene=table.scene.name, modifier=f"{given.modifier:+d}")
        return {"answer": {"done": True, "message": message}}
    if work.request.given.follow_up.phase == "written":
        raise Refusal("not_saved")
    value = {"version": FORMAT, "value": given.modifier}
    work.writes.append(
        {"place": Place(kind="flag", uuid=table.scene.uuid, key="modifier"), "value": value}
    )
    return {"follow_up": FollowUp(phase="written")}


def _rules_input(work: Work) -> Input:
    system = work.system

    def choice(name: str) -> Choice:
        kind = (
            "book"
            if name in system.book_rules
            else "house"
            if catalogue()[name].house_rule
            else "other_book"
        )
        return {
            "value": name,
            "label": say(f"Origin.{kind}", name=catalogue()[name].title),
            "hint": catalogue()[name].about,
        }

    names = list(dict.fromkeys([*system.book_rules, *system.rule_sets]))
    settings = map(text, work.request.system_settings.values())
    suggested = next(
        (system.editions[value] for value in settings if value in system.editions), names[0]
    )
    label = say("Setting.rule_set")
    return {
        "name": "rule_set",
        "label": label,
        "value": suggested,
        "choices": list(map(choice, names)),
        "listed": True,
    }


def _set(work: Work, key: str, value: object) -> None:
    work.writes.append({"place": Place(kind="setting", uuid="", key=key), "value": value})
