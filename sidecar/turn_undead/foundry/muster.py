"""Who takes part in an attempt, who is left out and why, and whom players may be told about."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from turn_undead.foundry.replies import MeasureStep
from turn_undead.foundry.requests import HOSTILE, Token, Turn
from turn_undead.foundry.table import Table
from turn_undead.rules.facts import DEFIANCE_FEET, Trait
from turn_undead.rules.turning import Bar, Cleric, Creature, Options, RuleSet, Save

Reason = Bar | Literal["disguised", "out_of_range", "unknown_numbers"]
ROUNDING = 0.01


class Candidate(NamedTuple):
    token: Token
    creature: Creature
    traits: list[Trait]


@dataclass
class Muster:
    candidates: dict[str, Candidate] = field(default_factory=dict)
    """By token id, which is also the creature's."""
    left_out: list[tuple[Token, Reason]] = field(default_factory=list)
    only_chosen: bool = False

    @property
    def creatures(self) -> list[Creature]:
        return [candidate.creature for candidate in self.candidates.values()]


def is_public(token: Token, turn: Turn) -> bool:
    # A GM's browser calls any token that the GM has selected visible, even an invisible one.
    return token.seen and not token.hidden and not (token.invisible and token.chosen and turn.gm_clicked)


def find_undead(table: Table, turn: Turn) -> tuple[list[Token], list[tuple[Token, Reason]]]:
    """The undead within the cleric's reach, and the tokens passed over that the GM may wonder about."""
    by_creature: dict[str, Token] = {}
    for token in turn.tokens:
        if (token.chosen and turn.gm_clicked) or (token.seen and not token.hidden):
            twin = by_creature.get(token.key)
            if twin is None or _prominence(token) > _prominence(twin):
                by_creature[token.key] = token
    by_creature.pop(table.actor.key, None)

    bars = [facts.bar for facts in table.facts]
    undead: list[Token] = []
    left_out: list[tuple[Token, Reason]] = []
    for token in by_creature.values():
        bar = "dead" if token.defeated else bars[token.sheet]
        hostile = token.disposition == HOSTILE
        if bar:
            in_doubt = bar == "unsure" or (bar == "living" and table.facts[token.sheet].presumed_living)
            if token.chosen or bar == "immune" or (hostile and in_doubt):
                left_out.append((token, bar))
        elif not hostile and not (token.chosen and turn.gm_clicked):
            left_out.append((token, "disguised"))
        elif turn.settings.range and token.distance > turn.settings.range + ROUNDING:
            left_out.append((token, "out_of_range"))
        else:
            undead.append(token)
    return undead, left_out


def _prominence(token: Token) -> tuple[bool, bool, bool, float]:
    return token.seen and not token.hidden, token.chosen, token.disposition == HOSTILE, -token.distance


def ghasts_to_measure(table: Table, undead: list[Token]) -> MeasureStep | None:
    """A ghast helps ghouls whether or not it is a target, or even in sight."""
    defiant = {
        n for n, facts in enumerate(table.facts) if "turning_defiance" in facts.traits and not facts.dead
    }
    ghasts = [token.id for token in table.scene.tokens if token.sheet in defiant and not token.defeated]
    if not ghasts:
        return None
    measured = table.scene.answers.nearest
    ghouls = [token.id for token in undead if table.facts[token.sheet].ghoul and token.id not in measured]
    return {"step": "measure", "sources": ghasts, "targets": ghouls} if ghouls else None


def muster(
    table: Table,
    turn: Turn,
    rules: RuleSet,
    cleric: Cleric,
    options: Options,
    undead: list[Token],
    left_out: list[tuple[Token, Reason]],
) -> Muster:
    resisted = {
        key for attempt in turn.attempts if attempt.cleric == table.actor.key for key in attempt.resisted
    }
    aura = table.from_feet(DEFIANCE_FEET) + ROUNDING
    near_ghast = {id for id, distance in turn.answers.nearest.items() if distance <= aura}
    saves: dict[tuple[int, bool], tuple[Save, list[Trait]]] = {}

    mustered = Muster(left_out=list(left_out))
    for token in undead:
        facts = table.facts[token.sheet]
        if facts.hit_dice is None or (rules.has_saves and facts.save is None):
            mustered.left_out.append((token, "unknown_numbers"))
            continue
        near = token.id in near_ghast
        if (token.sheet, near) not in saves:
            saves[token.sheet, near] = facts.turning_save(options, near), facts.helping_traits(options, near)
        save, traits = saves[token.sheet, near]
        creature = Creature(token.id, facts.hit_dice, save, bool(token.flights), facts.legendary_uses)
        if bar := rules.bar(cleric, creature, token.key in resisted):
            mustered.left_out.append((token, bar))
        else:
            mustered.candidates[token.id] = Candidate(token, creature, traits if rules.has_saves else [])

    # With no picker, selecting or targeting undead is the way to choose among them.
    if not rules.has_saves:
        chosen = {id: candidate for id, candidate in mustered.candidates.items() if candidate.token.chosen}
        mustered.candidates, mustered.only_chosen = chosen or mustered.candidates, bool(chosen)
    return mustered
