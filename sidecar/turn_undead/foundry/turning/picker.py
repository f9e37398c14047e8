"""The picker, as the GM or a player may see it."""

from collections.abc import Sequence

from turn_undead.foundry.protocol.requests import HOSTILE
from turn_undead.foundry.protocol.views import Picker, PickRow, Preset, RoundedChances, stat_list
from turn_undead.foundry.turning.situation import Situation
from turn_undead.rules import picks, verdict
from turn_undead.rules.eligibility import Muster
from turn_undead.rules.odds import MAX_KINDS
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.verdict import Cleric, Creature, PickNeeded


def picker(
    situation: Situation, cleric: Cleric, mustered: Muster, needed: PickNeeded, again: bool
) -> Picker:
    """`again` says that the last pick could not be accepted."""
    request, secrets, table = situation.work.request, situation.secrets, situation.table
    for_gm = request.by_gm
    creatures = (
        mustered.creatures if for_gm else situation.muster(cleric, for_players=True).creatures
    )
    public = introduce(situation, creatures)
    if not for_gm:
        creatures = [creature for creature in creatures if creature.id in public]
        secrets.keep_numbers()

    has_odds = len({creature.save for creature in creatures}) <= MAX_KINDS
    rows: list[PickRow] = []
    for creature in creatures:
        token = table.tokens[creature.id]
        distance = table.grid.in_units(situation.feet[token.id])
        details: list[Text] = [say("Detail.distance", distance=distance, units=table.grid.units)]
        if creature.fleeing:
            details.append(say("Detail.fleeing"))
        if for_gm:
            details += [say(f"Trait.{trait}") for trait in creature.traits]
            if creature.legendary_uses:
                details.append(say("Detail.legendary", count=creature.legendary_uses))
            if token.id not in public:
                details.append(say("Detail.unseen"))
        label = secrets.for_gm(token) if for_gm else secrets.for_players(token)
        rows.append(
            {
                "token": token.id,
                "label": label,
                "cost": creature.hit_dice.number,
                "details": details,
            }
        )
        if has_odds and (for_gm or request.settings.player_odds):
            rows[-1]["chances"] = _rounded(needed.chances(creature))

    pool = needed.pool
    presets = [
        _preset("most_creatures", picks.most_creatures(creatures, pool)),
        _preset("nearest_first", picks.nearest_first(creatures, pool)),
    ]
    if has_odds and for_gm:
        likeliest = picks.most_hit_dice(
            creatures, pool, lambda each: 1 - needed.chances(each)["resisted"]
        )
        presets.append(_preset("most_hit_dice", likeliest))
    suggested = picks.chosen_first(creatures, pool, set(situation.attempt.aim.chosen))
    return {
        "pool": pool,
        "stats": stat_list({"pool": pool, "dc": cleric.dc}),
        "notes": [say("Note.pick_again")] if again else [],
        "rows": rows,
        "suggested": [creature.id for creature in suggested],
        "presets": presets,
    }


def introduce(situation: Situation, creatures: Sequence[Creature]) -> set[str]:
    """Number those of the candidates that players may know of, as the cards will, and give their ids."""
    tokens = (situation.table.tokens[creature.id] for creature in creatures)
    public = [
        token
        for token in tokens
        if token.disposition == HOSTILE and situation.secrets.is_public(token)
    ]
    if situation.secrets.reaches_players or not situation.work.request.by_gm:
        situation.secrets.introduce(public)
    return {token.id for token in public}


def _preset(name: str, creatures: list[Creature]) -> Preset:
    return {"label": say(f"Preset.{name}"), "tokens": [creature.id for creature in creatures]}


def _rounded(chances: verdict.Chances) -> RoundedChances:
    return {
        "destroyed": round(float(chances["destroyed"]), 4),
        "turned": round(float(chances["turned"]), 4),
        "resisted": round(float(chances["resisted"]), 4),
    }
