"""The picker, as the GM or a player may see it."""

from collections.abc import Mapping
from fractions import Fraction

from turn_undead.foundry.attempt import Attempt
from turn_undead.foundry.muster import is_public
from turn_undead.foundry.replies import Chances, PickRow, PickStep, Preset, card, say, stat_list
from turn_undead.rules import picks
from turn_undead.rules.odds import save_chances
from turn_undead.rules.turning import Creature, Outcome


def pick_step(attempt: Attempt, pool: int) -> PickStep:
    turn, dc = attempt.turn, attempt.cleric.dc
    offered = [
        each for each in attempt.muster.candidates.values() if turn.gm_picks or is_public(each.token, turn)
    ]
    creatures = [each.creature for each in offered]
    exact = {save: save_chances(save, dc) for save in {creature.save for creature in creatures}}
    rounded = {save: _rounded(chances) for save, chances in exact.items()}
    label = attempt.labels.for_gm if turn.gm_picks else attempt.labels.for_players

    rows: list[PickRow] = []
    for token, creature, traits in offered:
        row: PickRow = {
            "token": token.id,
            "label": label(token),
            "cost": creature.hit_dice.number,
            "details": [],
        }
        if creature.fleeing:
            row["details"].append(say("Detail.fleeing"))
        if turn.gm_picks:
            row["details"] += [say(f"Trait.{trait}") for trait in traits]
            if not is_public(token, turn):
                row["details"].append(say("Detail.unseen"))
        if turn.gm_picks or turn.settings.player_odds:
            row["chances"] = rounded[creature.save]
        rows.append(row)

    distances = {each.token.id: each.token.distance for each in offered}
    presets = [
        _preset("most_creatures", picks.most_creatures(creatures, pool)),
        _preset("nearest_first", picks.nearest_first(creatures, pool, distances)),
    ]
    if turn.gm_picks:
        falls = {save: 1 - chances["resisted"] for save, chances in exact.items()}
        presets.append(
            _preset("most_hit_dice", picks.most_hit_dice(creatures, pool, lambda each: falls[each.save]))
        )
    chosen = {each.token.id for each in offered if each.token.chosen}

    return {
        "step": "pick",
        "picker": {
            "pool": pool,
            "stats": stat_list({"pool": pool, "dc": dc}),
            "notes": attempt.warnings + ([] if turn.answers.pick is None else [say("Note.pick_again")]),
            "rows": rows,
            "suggested": [creature.id for creature in picks.chosen_first(creatures, pool, chosen)],
            "presets": presets,
        },
        "gm_card": card(say("Card.waiting", name=attempt.table.actor.name), {"pool": pool, "dc": dc}),
        "record": attempt.record(resisted=[]),
        "labels": attempt.labels.numbers,
    }


def _preset(name: str, creatures: list[Creature]) -> Preset:
    return {"label": say(f"Preset.{name}"), "tokens": [creature.id for creature in creatures]}


def _rounded(chances: Mapping[Outcome, Fraction]) -> Chances:
    return {
        "destroyed": round(float(chances["destroyed"]), 4),
        "turned": round(float(chances["turned"]), 4),
        "resisted": round(float(chances["resisted"]), 4),
    }
