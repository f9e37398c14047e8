"""What the module needs to know of this world, and the GM's choices about it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace

from pydantic import BaseModel

from turn_undead.foundry.protocol.forms import field, form, read_form
from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.reach import Reach, reach_of
from turn_undead.foundry.protocol.replies import Step, asking, finished, not_done
from turn_undead.foundry.protocol.requests import AUTOMATIC, Event, World
from turn_undead.foundry.protocol.views import card
from turn_undead.foundry.record.call import Call, Refusal, rules_of, system_of
from turn_undead.foundry.record.stored import FORMAT, id_for
from turn_undead.foundry.scene import choice_of_rules
from turn_undead.foundry.scene.scene import Scene
from turn_undead.foundry.tools.chart_form import needs_a_look
from turn_undead.rules.catalogue import OWN_CHART, powers_of
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import Power
from turn_undead.systems.overrides import Modifier
from turn_undead.systems.system import Feature, Turners, Wanted


@dataclass(frozen=True)
class Hint:
    """What a browser must know without Python. The module keeps it in a world setting."""

    turners: Turners
    features: tuple[Feature, ...]
    rule_titles: dict[str, Text]
    reach: Reach | None
    can_be_taught: bool
    """The game system has no reader."""


@dataclass(frozen=True)
class Description:
    """What the module is told of the world's game system before any event is played."""

    wanted: Wanted
    hint: Hint
    expected_paths: tuple[str, ...]
    """Data paths that the self-check expects to find on at least one actor."""


class ModifierForm(BaseModel, defer_build=True):
    modifier: Modifier = 0


def describe(world: World) -> Description:
    system = system_of(world)
    powers: dict[str, Power] = {}
    has_a_spell = False
    with suppress(Refusal):
        rules = rules_of(world)
        powers = powers_of(rules)
        has_a_spell = rules.turning.is_a_spell
    items = dict(system.turners.items)
    for power, granting in system.granting_items.items():
        items |= granting if power in powers else {}
    features = tuple(
        feature
        for feature in system.features
        if feature.power in (None, *powers) and (has_a_spell or not feature.spells)
    )
    hint = Hint(
        replace(system.turners, items=items),
        features,
        choice_of_rules.rule_titles(),
        _reach(world, powers.values()),
        can_be_taught=not system.ids,
    )
    wanted = replace(system.wanted, stored=(*system.health_paths, *system.uses_paths))
    return Description(wanted, hint, system.expected_paths)


def _reach(world: World, powers: Iterable[Power]) -> Reach | None:
    """The skull does not know which power it will start, so they must all reach alike."""
    reaches = [reach_of(power.area, world.settings.range) for power in powers]
    return reaches[0] if reaches and all(each == reaches[0] for each in reaches) else None


def welcome(call: Call) -> Step:
    """Ask what is asked once in a world: which rules, and whether the sheet's feature starts them.

    The choice of rules leads on to teaching the game system, or to the GM's own chart, if need be.
    """
    request = call.request
    answer = request.given.answer
    asked = request.offered.split()
    if "version" not in asked and _is_too_old(call):
        asked.append("version")
        call.write(Slot(kind="setting", key="offered"), " ".join(asked))
        oldest = ".".join(map(str, call.system.oldest_version))
        note = say(
            "Note.old_system", system=request.system, version=request.system_version, oldest=oldest
        )
        warning = card(say("Card.old_system"), notes=[note])
        call.posts.append(call.for_gms(id_for("an old game system"), warning))
    if answer and answer.key not in asked:
        asked.append(answer.key)
        if not call.has_written(answer.key):
            call.write(Slot(kind="setting", key="offered"), " ".join(asked))
            if answer.key == "rules":
                choice_of_rules.take_answer(call, answer)
            if answer.button == "use_feature":
                call.write(Slot(kind="setting", key="sheet_feature"), True)
            return call.after_writing(answer.key)

    if "rules" not in asked and request.settings.rule_set == AUTOMATIC:
        return asking(choice_of_rules.question(call))
    has_just_chosen = answer is not None and answer.key == "rules" and answer.button is not None
    if has_just_chosen and call.lacks_paths:
        teaching = Event(
            kind="teach", id=id_for(call.click), scene=call.event.scene, choices={"rules": "choose"}
        )
        return {"answer": {"done": False, "next": teaching}}
    if request.settings.rule_set == OWN_CHART and needs_a_look(request.chart):
        return {"answer": {"done": False, "next": Event(kind="chart", id=id_for(call.click))}}
    plays_the_book = rules_of(request).name in call.system.book_rules
    could_use_the_feature = (
        call.system.features and plays_the_book and not request.settings.sheet_feature
    )
    if could_use_the_feature and "feature" not in asked:
        return asking(form("feature", ["use_feature", "keep_apart"], [say("Ask.feature")]))
    return finished()


def _is_too_old(call: Call) -> bool:
    version = tuple(map(int, re.findall("[0-9]{1,9}", call.request.system_version)))
    return bool(version) and version < call.system.oldest_version


def edit_modifier(call: Call) -> Step:
    scene = Scene(call)
    data = scene.data
    answer = call.answer_to("place")
    if answer and answer.button is None:
        return not_done()
    values = answer.values if answer else {"modifier": str(scene.modifier)}
    given, problems = read_form(ModifierForm, values)
    if answer is None or given is None:
        notes = [say("Ask.place", scene=data.name)]
        return asking(form("place", ["save"], notes, [field("modifier", values)], problems))
    if scene.modifier == given.modifier:
        return finished(say("Done.place", scene=data.name, modifier=f"{given.modifier:+d}"))
    if call.has_written("place"):
        raise Refusal("not_saved")
    slot = Slot(kind="flag", uuid=data.uuid, key="modifier")
    call.write(slot, {"version": FORMAT, "value": given.modifier})
    return call.after_writing("place")
