"""One request's work: the record as it is being changed, and what the module will be asked to do."""

from collections.abc import Iterable
from functools import cached_property

from turn_undead.foundry.protocol.replies import CardFlag, Post, Step, Write
from turn_undead.foundry.protocol.requests import Fleeing, Place, Reading, Request, World
from turn_undead.foundry.protocol.views import Card
from turn_undead.foundry.record.flight import Flight
from turn_undead.foundry.record.record import Record, id_for
from turn_undead.rules.catalogue import catalogue
from turn_undead.rules.phrases import Phrase, Text, say
from turn_undead.rules.rule_set import RuleSet
from turn_undead.systems import SYSTEMS
from turn_undead.systems.generic import generic_system
from turn_undead.systems.system import System


class Refusal(Exception):
    """The event cannot be served. The message is safe to show to a player."""

    def __init__(self, key: str, cannot_act: bool = False, /, **args: Text) -> None:
        super().__init__(key)
        self.message: Phrase = say(f"Refusal.{key}", **args)
        self.cannot_act = cannot_act


class Errand(Exception):
    """The module must roll, read or wait first. Nothing is stored, and the request comes again with the result."""

    def __init__(self, step: Step) -> None:
        super().__init__()
        self.step = step


def system_of(world: World) -> System:
    settings = world.settings
    paths = (settings.hit_dice_path, settings.level_path, settings.hit_points_path)
    return SYSTEMS.get(world.system) or generic_system(*paths)


def rules_of(world: World) -> RuleSet | None:
    name = world.settings.rule_set
    return catalogue().get(
        system_of(world).automatic_rules(world.system_settings) if name == "auto" else name
    )


class Work:
    def __init__(self, request: Request, record: Record) -> None:
        self.request, self.event, self.record = request, request.event, record
        self.system = system_of(request)
        self.click = id_for(request.sender, request.event.id)
        """The event's id, which no other user can forge."""
        self.writes: list[Write] = []
        self.posts: list[Post] = []
        self.deletions: list[str] = []

    def rules(self, name: str | None = None) -> RuleSet:
        """By default the world's."""
        if rules := catalogue().get(name) if name else rules_of(self.request):
            return rules
        raise Refusal("unknown_rules")

    @cached_property
    def flights(self) -> list[tuple[Fleeing, Flight]]:
        """A flag that has been damaged is passed over."""
        readable = ((each, Flight.read(each.flight)) for each in self.request.flights)
        return [(each, flight) for each, flight in readable if flight]

    def read(self, places: Iterable[Place]) -> dict[Place, Reading]:
        """Raises Errand until the module has read them all."""
        wanted = list(dict.fromkeys(places))
        readings = {reading.place: reading for reading in self.request.given.readings}
        if any(place not in readings for place in wanted):
            raise Errand({"read": wanted, "follow_up": self.request.given.follow_up})
        return readings

    def for_gms(self, id: str, card: Card, flag: CardFlag | None = None) -> Post:
        note: CardFlag = {"id": "", "scene": self.event.scene, "token": None, "state": "note"}
        return {"id": id, "flag": flag or note, "whisper": self.request.gms, "card": card}
