"""The `turn` method: the next step of an attempt to turn undead."""

from turn_undead.foundry import cards
from turn_undead.foundry.attempt import Attempt
from turn_undead.foundry.muster import Muster, find_undead, ghasts_to_measure, is_public, muster
from turn_undead.foundry.picker import pick_step
from turn_undead.foundry.questions import Questions, ask_legendary
from turn_undead.foundry.replies import (
    Effect,
    OutcomeStep,
    RefusalStep,
    Remembered,
    Step,
    card,
    refusal,
    roll_step,
    say,
)
from turn_undead.foundry.requests import Turn
from turn_undead.foundry.table import Labels, Table
from turn_undead.rules import RULE_SETS
from turn_undead.rules.sets.save import flight_end
from turn_undead.rules.turning import (
    Answers,
    Cleric,
    LegendaryNeeded,
    Options,
    PickNeeded,
    RollsNeeded,
    Verdict,
)


def next_step(turn: Turn) -> Step:
    table, settings = Table(turn), turn.settings
    rules = RULE_SETS.get(table.system.rule_set if settings.rule_set == "auto" else settings.rule_set)
    if rules is None:
        return refusal("unknown_rules")
    options = Options(settings.shared_duration, settings.pool_limits_turning, settings.magic_resistance)

    questions = Questions(table, rules)
    cleric = questions.cleric()
    if not isinstance(cleric, Cleric):
        return cleric
    undead, left_out = find_undead(table, turn)
    if question := questions.unknown_numbers(undead):
        return question
    if rules.has_saves and (measure := ghasts_to_measure(table, undead)):
        return measure
    mustered = muster(table, turn, rules, cleric, options, undead, left_out)
    if not mustered.candidates:
        return _nobody(table, turn, mustered)

    answers = Answers(turn.answers.rolls, turn.answers.pick, questions.legendary_answers())
    step = rules.resolve(cleric, mustered.creatures, answers, options)
    if isinstance(step, RollsNeeded):
        return roll_step(step.rolls)

    labels = Labels(
        table, (each.token for each in mustered.candidates.values() if is_public(each.token, turn))
    )
    attempt = Attempt(turn, table, rules, cleric, mustered, labels)
    if isinstance(step, PickNeeded):
        return pick_step(attempt, step.pool)
    if isinstance(step, LegendaryNeeded):
        failed = [(mustered.candidates[result.creature.id].token, result) for result in step.failed]
        return ask_legendary(failed, labels, cleric.dc)
    return _outcome(attempt, step, questions.remembered)


def _nobody(table: Table, turn: Turn, mustered: Muster) -> RefusalStep:
    """Players are told only what they already know. The GM hears of anything that might be a surprise."""
    reasons = {reason for token, reason in mustered.left_out if is_public(token, turn)}
    known = next(
        (reason for reason in ("resisted_before", "already_fleeing") if reason in reasons), "no_undead"
    )
    surprising = any(
        reason in ("unsure", "immune", "disguised", "out_of_range")
        or (reason == "living" and table.facts[token.sheet].presumed_living)
        for token, reason in mustered.left_out
    )
    section = cards.left_out_section(table, mustered.left_out)
    gm_card = card(say("Card.nobody", name=table.actor.name), sections=[section])
    return refusal(known, gm_card if surprising else None)


def _outcome(attempt: Attempt, verdict: Verdict, remembered: list[Remembered]) -> OutcomeStep:
    system, cleric = attempt.table.system, attempt.table.actor
    health = [path for path in (system.hit_points, system.temporary_hit_points) if path]
    effects: list[Effect] = []
    resisted = []
    for result in verdict.results:
        token = attempt.muster.candidates[result.creature.id].token
        if result.outcome == "destroyed":
            effects.append({"kind": "destroy", "token": token.id, "path": system.hit_points})
        elif result.outcome == "turned":
            earlier = next(
                (flight.end for flight in token.flights or () if flight.cleric == cleric.key), None
            )
            end = flight_end(attempt.turn.world_time, result.minutes, earlier) if result.minutes else None
            effects.append({"kind": "turn", "token": token.id, "end": end, "health": health})
        elif result.outcome == "resisted":
            resisted.append(token.key)
        if result.spent_legendary and system.legendary_spent:
            effects.append({"kind": "spend", "token": token.id, "path": system.legendary_spent})
    return {
        "step": "outcome",
        "effects": effects,
        "remembered": remembered,
        "record": attempt.record(resisted),
        "labels": attempt.labels.numbers,
        "speaker": attempt.cleric_name,
        "public_card": None if cleric.hidden else cards.public_card(attempt, verdict),
        "gm_card": cards.gm_card(attempt, verdict),
    }
