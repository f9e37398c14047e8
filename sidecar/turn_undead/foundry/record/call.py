"""One call from the module: the record as it is being changed, and what the module is to do."""

from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from pydantic import ValidationError

from turn_undead.foundry.protocol.message import Slot
from turn_undead.foundry.protocol.replies import CardFlag, Post, Step, Write
from turn_undead.foundry.protocol.requests import (
    AUTOMATIC,
    Combatant,
    CreatureState,
    FollowUp,
    FormAnswer,
    Reading,
    Request,
    World,
)
from turn_undead.foundry.protocol.views import Card
from turn_undead.foundry.record.attempt import Attempt
from turn_undead.foundry.record.lasting import ActiveLasting, Lasting
from turn_undead.foundry.record.record import Damaged, Record
from turn_undead.foundry.record.stored import Stored, id_for
from turn_undead.rules.catalogue import OWN_CHART, catalogue, own_rules
from turn_undead.rules.charts.problems import ChartProblem
from turn_undead.rules.phrases import Phrase, Text, say
from turn_undead.rules.powers import Power
from turn_undead.rules.rule_set import RuleSet
from turn_undead.systems import SYSTEMS
from turn_undead.systems.generic import generic_system
from turn_undead.systems.system import System

PATIENCE = 5
"""How many seconds another open tab is given to finish its writes."""
Archive = TypeVar("Archive", bound=Stored)


class Refusal(Exception):
    """The event cannot be served. The message is safe to show to a player."""

    def __init__(self, key: str, cannot_act: bool = False, /, **args: Text | list[Text]) -> None:
        super().__init__(key)
        self.message: Phrase = say(f"Refusal.{key}", **args)
        self.cannot_act = cannot_act


class Retry(NamedTuple):
    """The module must roll, read or wait first. Nothing is stored, and the request comes again."""

    step: Step


Next = Step | Retry


def system_of(world: World) -> System:
    settings = world.settings
    paths = (settings.hit_dice_path, settings.level_path, settings.hit_points_path)
    return SYSTEMS.get(world.system) or generic_system(*paths, world.lesson)


def rules_of(world: World, name: str | None = None, chart: str = "") -> RuleSet:
    """The rule set of this name, or else the world's. Raises Refusal."""
    name = name or world.settings.rule_set
    if name == AUTOMATIC:
        name = system_of(world).automatic_rules(world.system_settings)
    if name == OWN_CHART:
        try:
            return own_rules(chart or world.chart)
        except ChartProblem:
            raise Refusal("no_chart") from None
    if name not in catalogue():
        raise Refusal("unknown_rules")
    return catalogue()[name]


class Call:
    def __init__(self, request: Request, record: Record) -> None:
        self.request = request
        self.event = request.event
        self.record = record
        self.follow_up = request.given.follow_up
        self.system = system_of(request)
        self.click = id_for(request.sender, request.event.id)
        """The event's id, which no other user can forge."""
        self.writes: list[Write] = []
        self.posts: list[Post] = []
        self.deletions: list[str] = []
        self.posts_first = False
        """The record is to be stored after this step's cards, so that no tab can leave them out."""

    @cached_property
    def lastings(self) -> list[ActiveLasting]:
        """Every lasting effect in the world, but for those whose flag has been damaged."""
        found = []
        for effect in self.request.effects:
            with suppress(ValidationError):
                found.append(ActiveLasting(effect, Lasting.model_validate_json(effect.flag or "")))
        return found

    @cached_property
    def lastings_of(self) -> dict[str, list[ActiveLasting]]:
        """The lasting effects that are in force, by creature."""
        by_creature = defaultdict(list)
        for each in self.lastings:
            if each.effect.is_in_force:
                by_creature[each.effect.creature].append(each)
        return dict(by_creature)

    @cached_property
    def creatures(self) -> dict[str, CreatureState]:
        """The servants and their clerics, by UUID. One that has been deleted is not here."""
        return {state.uuid: state for state in self.request.creatures}

    def is_switched_off(self, slot: Slot) -> bool:
        """Whether the lasting effect in a slot has been disabled, which is as good as ended."""
        return any(each.effect.disabled and each.slot == slot for each in self.lastings)

    def flights_of(self, creature: str) -> list[ActiveLasting]:
        return [each for each in self.lastings_of.get(creature, ()) if each.lasting.nature.moves]

    @cached_property
    def combatants_of(self) -> dict[str | None, list[Combatant]]:
        """The combatants of each creature, in the combats that have not ended."""
        by_creature = defaultdict(list)
        for combat in self.request.combats:
            for combatant in () if combat.ended else combat.combatants:
                by_creature[combatant.creature].append(combatant)
        return dict(by_creature)

    @property
    def named_attempt(self) -> Attempt | None:
        """The attempt that the event is about, if the record has it."""
        return self.record.attempts.get(self.event.attempt or "")

    @property
    def lacks_paths(self) -> bool:
        """Whether the game system has no reader, and the GM has not taught it either."""
        return not self.system.ids and not self.request.settings.level_path

    def round_seconds(self, power: Power) -> float:
        return power.flight.round_seconds or self.request.round_seconds

    @cached_property
    def readings(self) -> dict[Slot, Reading]:
        return {reading.slot: reading for reading in self.request.given.readings}

    def read_first(self, slots: Iterable[Slot]) -> Retry | None:
        """Ask the module to read these slots. None once all are in `readings`."""
        unread = [slot for slot in dict.fromkeys(slots) if slot not in self.readings]
        if not unread:
            return None
        return Retry({"read": [*self.readings, *unread], "follow_up": self.follow_up})

    def fetch_first(self, *archives: str) -> Retry | None:
        return self.read_first(archive_slot(name) for name in archives)

    def wait_first(self, tab: str) -> Retry | None:
        """Ask the module to wait for another open tab. None once that tab has had its time."""
        is_at_work = tab != self.request.tab and tab in self.request.tabs
        if not is_at_work or self.follow_up.waits >= PATIENCE:
            return None
        follow_up = FollowUp(waits=self.follow_up.waits + 1)
        return Retry({"wait": True, "follow_up": follow_up})

    def archive(self, name: str, model: type[Archive]) -> Archive:
        """A large part of the record, which `fetch_first` has fetched. Raises Damaged."""
        try:
            return model.model_validate(self.readings[archive_slot(name)].value)
        except ValidationError:
            raise Damaged from None

    def answer_to(self, key: str) -> FormAnswer | None:
        """The acting GM's answer, if it is to this form."""
        answer = self.request.given.answer
        return answer if answer and answer.key == key else None

    def write(self, slot: Slot, value: Any) -> None:
        self.writes.append({"slot": slot, "value": value})

    def after_writing(self, name: str) -> Step:
        """Come again once the writes have been tried, when `has_written` will say so."""
        return {"follow_up": FollowUp(written=name)}

    def has_written(self, name: str) -> bool:
        return self.follow_up.written == name

    def for_gms(self, id: str, card: Card, flag: CardFlag | None = None) -> Post:
        note: CardFlag = {"id": id, "scene": self.event.scene, "token": None, "state": "note"}
        return {"id": id, "flag": flag or note, "whisper": self.request.gms, "card": card}


def archive_slot(name: str) -> Slot:
    return Slot(kind="archive", key=name)
