"""What the module sends. A field that has its default may be left out."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StringConstraints

from turn_undead.foundry.protocol.message import Count, Id, Ids, Many, Message, Seconds, Slot
from turn_undead.foundry.protocol.scene_data import OWNER, SceneData
from turn_undead.foundry.protocol.uuids import id_in
from turn_undead.rules.limits import MAX_CREATURES
from turn_undead.rules.options import Options
from turn_undead.rules.phrases import Phrase
from turn_undead.systems.sheet import Line, Value

AUTOMATIC = "auto"
ROUND_SECONDS = 6
MAX_TYPED = 100_000
"""The most characters in a form's field: enough for an overlong chart to be refused by name."""

Typed = Annotated[str, StringConstraints(max_length=MAX_TYPED)]
NotBelowZero = Annotated[float, Field(le=1e15), AfterValidator(lambda number: max(number, 0))]
Totals = Annotated[
    dict[Line, Annotated[int, Field(ge=-(10**9), le=10**9)]],
    Field(max_length=50_000, fail_fast=True),
]
Faces = Annotated[
    dict[Line, Annotated[list[Count], Field(max_length=999, fail_fast=True)]],
    Field(max_length=50, fail_fast=True),
]
"""What each die of a public roll shows, by the roll's key."""


class Settings(Message, Options):
    """The module's world settings. The module takes their names and defaults from here."""

    rule_set: Line = AUTOMATIC
    fleeing: Literal["offer", "automatic", "off"] = "offer"
    sheet_feature: bool = False
    players_roll: bool = False
    range: NotBelowZero = 0
    damage_ends_flight: bool = False
    reveal_names: bool = False
    player_odds: bool = False
    seconds_per_round: NotBelowZero = 10
    hit_dice_path: Line = ""
    level_path: Line = ""
    hit_points_path: Line = ""


class World(Message):
    """The game system and the settings, which are the same for every event."""

    system: Line
    system_version: Line = ""
    settings: Settings = Field(default_factory=Settings)
    system_settings: Annotated[dict[Line, Value], Field(max_length=20)] = Field(
        default_factory=dict
    )
    chart: Typed = ""
    """The file of the GM's own chart."""
    lesson: Typed = ""
    """What the GM has taught of a game system that has no reader: a `Lesson` in JSON."""


class SidebarActor(Message):
    uuid: Line
    sheet: str


class Combatant(Message):
    uuid: Line
    scene: Id | None = None
    token: Id | None = None
    creature: Line | None = None
    defeated: bool = False

    @property
    def id(self) -> str:
        return id_in(self.uuid)


class Combat(Message):
    id: Id
    round: Count = 0
    """The round is 0 until the combat has started."""
    turn: Count = 0
    acting: Line | None = None
    """The UUID of the combatant whose turn it is."""
    created: Seconds = 0
    played: Seconds = 0
    """When the combat last changed. This and `created` are in real time."""
    ended: bool = False
    """The combat has just been deleted."""
    combatants: Annotated[list[Combatant], Many] = Field(default_factory=list)
    """In the order of their turns."""


class ActiveEffect(Message):
    """An active effect, anywhere in the world, that has a status of ours."""

    id: Id
    actor: Line
    creature: Line
    flag: str | None = None
    """Our flag in JSON, which its owner could have edited. None if it was put on by hand."""
    disabled: bool = False
    over: bool = False
    """One of its endings has come, and the module is about to take it off."""
    seconds_left: Seconds | None = None
    time_left: Phrase | None = None
    """The time that the effect has left, in the game's own unit."""

    @property
    def is_in_force(self) -> bool:
        return not (self.disabled or self.over)


class CreatureState(Message):
    """A creature that serves, or a cleric who is served, on whichever scene it is."""

    uuid: Line
    actor: Line
    name: Line = ""
    sides: Annotated[dict[Line, int], Many] = Field(default_factory=dict)
    """The disposition of each of its tokens, by the token's UUID."""
    levels: Annotated[dict[Id, int], Many] = Field(default_factory=dict)
    """Each player's permission on its actor."""
    inherited_levels: Annotated[dict[Id, int], Many] = Field(default_factory=dict)
    """What each player would have, if the actor gave them no permission of their own."""
    has_unlinked_tokens: bool = False
    """Other creatures are made from its actor, and would inherit its owners."""
    sheet: str | None = None
    """Only a cleric's is sent."""

    @property
    def owners(self) -> list[str]:
        return [user for user, level in self.levels.items() if level == OWNER]


class PostedCard(Message):
    """A card of ours that is in the chat."""

    id: Id
    attempt: Line = ""
    state: Line = ""


class Player(Message):
    id: Id
    viewing: Id | None = None
    """The scene on their screen or, if they are away, the one that they would log in to."""


class Aim(Message):
    """Token ids, worked out in the browser where the click happened."""

    seen: Ids = Field(default_factory=list)
    """The tokens that the acting token sees."""
    exposed: Ids = Field(default_factory=list)
    """The tokens that are not behind a wall that stops both sight and sound."""
    walled_off: Ids = Field(default_factory=list)
    """The tokens behind a wall that stops movement."""
    witnessed: Ids = Field(default_factory=list)
    """The tokens in sight of the player who clicked or, if a GM did, of any player's token."""
    chosen: Ids = Field(default_factory=list)
    """The tokens that are selected or targeted."""


class FormAnswer(Message):
    key: Line
    button: Line | None = None
    """The button that was pressed. None if the form was closed."""
    values: Annotated[dict[Line, Typed], Field(max_length=4 * MAX_CREATURES, fail_fast=True)] = (
        Field(default_factory=dict)
    )
    changed: Annotated[list[Line], Many] = Field(default_factory=list)


EventKind = Literal[
    "turn",
    "drop",
    "keep_ticks",
    "undo",
    "history",
    "overrule",
    "reconsider",
    "include",
    "roll_again",
    "cast_again",
    "turn_by_hand",
    "flee",
    "turn_began",
    "take_back_move",
    "servants",
    "command",
    "release",
    "new_encounter",
    "facts",
    "mark_undead",
    "mark_living",
    "reveal",
    "dismiss",
    "modifier",
    "preview",
    "chart",
    "teach",
    "welcome",
    "upkeep",
    "power_check",
    "potency_roll",
]


class Casting(Message):
    """A spell's check, as the game system rolled it."""

    natural: Annotated[int, Field(ge=1, le=20)]
    total: Annotated[int, Field(ge=-1000, le=1000)]


class Event(Message):
    """Something that happened. A player's browser can send anything here, so none is trusted."""

    kind: EventKind
    id: Id
    """An id that is the same for every sending of one click."""
    scene: Id | None = None
    token: Id | None = None
    """The token that acts."""
    tokens: Ids | None = None
    """The tokens that a tool is used on."""
    actor: Id | None = None
    attempt: Line | None = None
    aim: Aim | None = None
    mode: Line = "public"
    power: Line | None = None
    pick: Ids | None = None
    answer: FormAnswer | None = None
    choices: Annotated[dict[Line, Line], Field(max_length=20, fail_fast=True)] = Field(
        default_factory=dict
    )
    """The button that was pressed on each form of this click, by the form's key."""
    faces: Faces = Field(default_factory=dict)
    """The faces of the dice that a player has rolled."""
    casting: Casting | None = None
    open_doors: bool = False
    round: Count | None = None
    """The round in which a turn began."""
    revision: Count | None = None
    """The revision of the record when the click was made."""


class Reading(Message):
    """What the module found in a slot that Python asked it to read."""

    slot: Slot
    value: Any = None
    """A lasting effect or a mark reads as the id of the attempt that made it."""
    missing: bool = False
    """The document is gone, or the path leads to no plain value."""


class FollowUp(Message):
    """What the last step asked to be told again."""

    written: Line | None = None
    """The name of the writes that the last step asked for."""
    without_scene: bool = False
    """The next request can leave the scene out."""
    waits: Count = 0


class Given(Message):
    """What the acting GM's tab has supplied while serving this event."""

    rolls: Totals = Field(default_factory=dict)
    faces: Faces = Field(default_factory=dict)
    answer: FormAnswer | None = None
    readings: Annotated[list[Reading], Many] = Field(default_factory=list)
    follow_up: FollowUp = Field(default_factory=FollowUp)


class StoredRecord(Message):
    """The record as the module found it. Only Python looks inside the parts."""

    revision: Count = 0
    version: int | None = None
    """The stored format. None if there is no record yet."""
    parts: dict[str, Any] = Field(default_factory=dict)
    archives: Annotated[list[Line], Many] = Field(default_factory=list)
    """The names of the large parts, which are sent only when they are asked for."""
    damaged: bool = False


class Older(Message):
    """What the upgrade needs. It is sent while anything that an earlier format stored is left."""

    record: dict[str, Any] | None = None
    actors: Annotated[list[Id], Field(max_length=200_000, fail_fast=True)] = Field(
        default_factory=list
    )
    """The ids of the world's actors, to tell them from the ids of tokens."""


class Request(World):
    """One call to `play`: an event, the record, and the table as it stands."""

    event: Event
    sender: Id
    record: StoredRecord = Field(default_factory=StoredRecord)
    older: Older | None = None
    given: Given = Field(default_factory=Given)
    gms: Ids
    players: Annotated[list[Player], Many] = Field(default_factory=list)
    tab: Id
    tabs: Ids = Field(default_factory=list)
    """The GMs' other tabs that are known to be open."""
    world_time: Seconds = 0
    real_time: Seconds = 0
    round_time: Seconds = 0
    """By how many seconds the game system moves the clock each round."""
    dead_status: Line = "dead"
    invisible_status: Line = "invisible"
    offered: Line = ""
    """The first-time questions that have been asked, as kept in a setting."""
    combats: Annotated[list[Combat], Many] = Field(default_factory=list)
    effects: Annotated[list[ActiveEffect], Many] = Field(default_factory=list)
    creatures: Annotated[list[CreatureState], Many] = Field(default_factory=list)
    cards: Annotated[list[PostedCard], Many] = Field(default_factory=list)
    scene: SceneData | None = None
    """The event's scene, if it has one."""
    actor: SidebarActor | None = None
    actors: Annotated[list[SidebarActor], Many] = Field(default_factory=list)
    """The world's actors, which are sent only for the chart form."""

    @property
    def by_gm(self) -> bool:
        return self.sender in self.gms

    @property
    def round_seconds(self) -> float:
        """The length of a round, for rules that do not give one of their own."""
        return self.round_time or self.settings.seconds_per_round or ROUND_SECONDS
