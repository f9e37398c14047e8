"""The picker, as the GM or a player may see it."""

from collections.abc import Sequence

from turn_undead.foundry.protocol.views import Picker, PickRow, Preset, bar, stat_list
from turn_undead.foundry.turning.situation import Situation
from turn_undead.rules import picks
from turn_undead.rules.eligibility import Muster
from turn_undead.rules.odds import MAX_KINDS
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.verdict import Cleric, Creature, PickNeeded


def picker(
    situation: Situation, cleric: Cleric, mustered: Muster, needed: PickNeeded, earlier: list[str]
) -> Picker:
    """`earlier` is a pick that could not be accepted."""
    request = situation.work.request
    creatures = mustered.creatures
    if not request.by_gm:
        creatures = situation.muster(cleric, for_players=True).creatures
    known = introduce(situation, creatures)
    if not request.by_gm:
        creatures = [creature for creature in creatures if creature.id in known]
        situation.secrets.keep_numbers()

    rows = [_row(situation, creature, creature.id in known) for creature in creatures]
    pool = needed.pool
    presets = [
        _preset("most_creatures", picks.most_creatures(creatures, pool)),
        _preset("nearest_first", picks.nearest_first(creatures, pool)),
    ]
    has_odds = len({creature.save for creature in creatures}) <= MAX_KINDS
    if has_odds and (request.by_gm or request.settings.player_odds):
        for row, creature in zip(rows, creatures, strict=True):
            row["bar"] = bar(needed.chances(creature))
    if has_odds and request.by_gm:
        failure = situation.power.outcomes[-1]
        likeliest = picks.most_hit_dice(
            creatures, pool, lambda each: 1 - needed.chances(each)[failure]
        )
        presets.append(_preset("most_hit_dice", likeliest))
    return {
        "title": say("Picker.title", power=situation.power.title),
        "confirm": situation.power.title,
        "pool": pool,
        "stats": stat_list({"pool": pool, "dc": cleric.dc}),
        "notes": [say("Note.pick_again")] if earlier else [],
        "rows": rows,
        "suggested": [creature.id for creature in _suggested(situation, creatures, pool, earlier)],
        "presets": presets,
    }


def introduce(situation: Situation, creatures: Sequence[Creature]) -> set[str]:
    """Number those that players know of, as the cards will, and give their ids."""
    known = situation.known([creature.id for creature in creatures])
    if situation.secrets.reaches_players or not situation.work.request.by_gm:
        situation.secrets.introduce(known)
    return {token.id for token in known}


def _suggested(
    situation: Situation, creatures: Sequence[Creature], pool: int, earlier: list[str]
) -> list[Creature]:
    """What is left of a hand-made pick stays."""
    still_there = [creature for creature in creatures if creature.id in earlier]
    if still_there and picks.cost(still_there) <= pool:
        return still_there
    return picks.chosen_first(creatures, pool, situation.chosen)


def _row(situation: Situation, creature: Creature, is_known: bool) -> PickRow:
    grid = situation.board.grid
    token = situation.board.tokens[creature.id]
    distance = grid.in_units(situation.feet[token.id])
    details: list[Text] = [say("Detail.distance", distance=distance, units=grid.units)]
    if creature.fleeing:
        details.append(say("Detail.fleeing"))
    if situation.work.request.by_gm:
        label = situation.secrets.for_gm(token)
        details += _for_the_gm(creature, is_known)
    else:
        label = situation.secrets.for_players(token)
    return PickRow(token=token.id, label=label, cost=creature.hit_dice.number, details=details)


def _for_the_gm(creature: Creature, is_known: bool) -> list[Text]:
    details: list[Text] = [say(f"Trait.{trait}") for trait in creature.traits]
    if creature.legendary_uses:
        details.append(say("Detail.legendary", count=creature.legendary_uses))
    if not is_known:
        details.append(say("Detail.unseen"))
    return details


def _preset(name: str, creatures: list[Creature]) -> Preset:
    return {"label": say(f"Preset.{name}"), "tokens": [creature.id for creature in creatures]}
