"""What only the GM can say during an attempt, and taking the answers in. Nothing is guessed."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from turn_undead.foundry.protocol.forms import choices, form, invalid, read_form
from turn_undead.foundry.protocol.requests import Token
from turn_undead.foundry.protocol.views import Form, Input, button
from turn_undead.foundry.record.cards import waiting_post
from turn_undead.foundry.record.record import Attempt
from turn_undead.foundry.record.work import Refusal, Work
from turn_undead.foundry.scene.board import Board
from turn_undead.foundry.tools.facts_form import override_write, shown_value
from turn_undead.foundry.turning.picker import introduce
from turn_undead.foundry.turning.situation import Situation
from turn_undead.rules.effects import FALLEN
from turn_undead.rules.eligibility import Muster
from turn_undead.rules.limits import MAX_LEVEL
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.verdict import Cleric, Result
from turn_undead.systems.overrides import Overrides

PASSING_FACTS = ("save_modifier", "hit_points", "casting")
"""These change from one round to the next, so an answer counts for one attempt. The rest are remembered."""
FEATURE_READINGS = {
    "no_effect": {"immune": False},
    "gives_advantage": {"advantage": True},
    "gives_immunity": {"immune": True},
}


def who_may_try(situation: Situation) -> Cleric | Form:
    """The cleric, or a question about them. Raises Refusal."""
    token, facts, attempt = situation.token, situation.facts, situation.attempt
    cleric = situation.power.cleric(facts, situation.table.modifier)
    if cleric in ("no_level", "low_level"):
        raise Refusal(str(cleric), True, name=token.name)
    if cleric == "level_too_high":
        raise Refusal("level_too_high", name=token.name, limit=MAX_LEVEL)
    if cleric == "no_symbol":
        raise Refusal("no_symbol", name=token.name)
    if facts.dead or set(FALLEN).intersection(token.statuses):
        raise Refusal("fallen", name=token.name)
    if isinstance(cleric, Cleric):
        return cleric
    if cleric == "holy_symbol":
        return form("symbol", ["always", "once", "no_symbol"], [say("Ask.symbol", name=token.name)])
    if cleric in attempt.facts.get(token.id, {}):
        raise Refusal("cleric_unread", name=token.name)
    return _facts_form(situation, [(cleric, [token])], say("Ask.cleric", name=token.name))


def may_try_now(situation: Situation) -> Form | None:
    """A player is refused what the rules forbid. A GM is asked, and may allow it."""
    request, combat, earlier = situation.work.request, situation.combat, situation.earlier_attempts
    rest = max(
        (each.rests_until - request.world_time for each in earlier if each.rests_until), default=0
    )
    obstacles = {
        "same_round": bool(
            combat
            and any((each.combat, each.round) == (combat.id, combat.round) for each in earlier)
        ),
        "resting": rest > 0,
        f"no_{situation.rules.resource}": bool(situation.resource and not situation.resource.left),
    }
    for key, applies in obstacles.items():
        if applies and key not in situation.attempt.allowed:
            name, minutes = situation.token.name, math.ceil(rest / 60)
            if not request.by_gm:
                raise Refusal(key, name=name, minutes=minutes)
            return form(key, ["allow", "refuse"], [say(f"Ask.{key}", name=name, minutes=minutes)])
    return None


def missing_facts(situation: Situation, mustered: Muster) -> Form | None:
    """One form for all that could not be read, with one field for creatures that share an actor and a sheet."""
    alike: dict[tuple[str, str, int], list[Token]] = defaultdict(list)
    for id, facts in mustered.missing.items():
        token, asked = situation.table.tokens[id], situation.attempt.facts.get(id, {})
        for fact in facts:
            if fact not in asked:
                alike[fact, token.base, token.sheet].append(token)
    fields = [(fact, tokens) for (fact, *_), tokens in alike.items()]
    return _facts_form(situation, fields, say("Ask.numbers")) if fields else None


def legendary(situation: Situation, mustered: Muster, failed: Sequence[Result], dc: int) -> Form:
    introduce(situation, mustered.creatures)
    inputs: list[Input] = [
        {
            "name": result.creature.id,
            "token": result.creature.id,
            "label": situation.secrets.for_gm(situation.table.tokens[result.creature.id]),
            "value": "spend",
            "choices": choices("spend", "keep"),
            "hint": say(
                "Ask.legendary_row",
                total=result.total or 0,
                outcome=say(f"Outcome.{result.outcome}"),
                uses=result.creature.legendary_uses,
            ),
        }
        for result in failed
    ]
    return form("legendary", ["continue"], [say("Ask.legendary", dc=dc)], inputs)


def take_answer(work: Work, attempt: Attempt) -> bool:
    """Whether the open question has just been answered. That is stored before anything is done with it."""
    answer = work.request.given.answer
    if answer is None or answer.key != attempt.waiting:
        return False
    table = Board(work)
    token = table.token(attempt.token)
    match answer.key, answer.button:
        case _, None:
            attempt.halt(say("Refusal.question_closed"))
            work.posts.append(waiting_post(work, attempt))
            return True
        case _, "refuse":
            raise Refusal("not_this_time")
        case _, "no_symbol":
            raise Refusal("no_symbol", name=token.name)
        case _, "allow":
            attempt.allowed.append(answer.key)
        case "symbol", _:
            _settle(
                work, attempt, [token], {"holy_symbol": True}, remember=answer.button == "always"
            )
        case "legendary", _:
            attempt.legendary = {
                id: choice == "spend" for id, choice in answer.values.items()
            } | attempt.legendary
        case "numbers", _:
            read, problems = _read_facts(answer.values)
            if problems:
                return False
            for (fact, id), values in read.items():
                if first := table.tokens.get(id):
                    alike = [
                        each
                        for each in table.scene.tokens
                        if (each.base, each.sheet) == (first.base, first.sheet)
                    ]
                    _settle(
                        work,
                        attempt,
                        alike,
                        {fact: None, **values},
                        remember=fact not in PASSING_FACTS,
                    )
    attempt.waiting = None
    return True


def _facts_form(
    situation: Situation, fields: Sequence[tuple[str, list[Token]]], intro: Text
) -> Form:
    answer = situation.work.request.given.answer
    typed = answer.values if answer and answer.key == "numbers" else {}
    inputs: list[Input] = []
    for fact, tokens in fields:
        first, name = tokens[0], f"{fact} {tokens[0].id}"
        who = (
            first.name
            if len(tokens) == 1
            else say("Label.several", name=first.name, number=len(tokens))
        )
        label = say("Label.field_of", name=who, field=say(f"Field.{fact}"))
        hint = say("Ask.this_time" if fact in PASSING_FACTS else "Ask.remembered")
        inputs.append(
            {
                "name": name,
                "token": first.id,
                "label": label,
                "value": typed.get(name, ""),
                "hint": hint,
            }
        )
        if fact == "unclear_feature":
            feature = situation.table.facts[first.id].unclear_feature or ""
            inputs[-1]["hint"] = say("Ask.unclear_feature", feature=feature)
            inputs[-1]["choices"] = choices("leave_out", *FEATURE_READINGS)
    return form("numbers", ["continue"], [intro, *_read_facts(typed)[1]], inputs)


def _read_facts(
    typed: Mapping[str, str],
) -> tuple[dict[tuple[str, str], Mapping[str, Any]], list[Text]]:
    """Overrides by fact and token, and a note for each field that is wrong."""
    read: dict[tuple[str, str], Mapping[str, Any]] = {}
    problems: dict[str, Text] = {}
    for name, value in typed.items():
        fact, _, id = name.partition(" ")
        if fact == "unclear_feature":
            read[fact, id] = FEATURE_READINGS.get(value, {})
        elif given := read_form(Overrides, {fact: value})[0]:
            read[fact, id] = given.model_dump(exclude_none=True)
        else:
            problems[fact] = invalid(fact)
    return read, list(problems.values())


def _settle(
    work: Work, attempt: Attempt, tokens: Sequence[Token], values: Mapping[str, Any], remember: bool
) -> None:
    for token in tokens:
        attempt.facts[token.id] = attempt.facts.get(token.id, {}) | dict(values)
    given = {fact: value for fact, value in values.items() if value is not None}
    if remember and given:
        first = tokens[0]
        work.writes.append(override_write(first.base, given))
        details: list[Text] = [
            say("Label.field_of", name=say(f"Field.{fact}"), field=shown_value(value))
            for fact, value in given.items()
        ]
        attempt.remembered.append(
            {
                "token": first.id,
                "label": first.name,
                "details": details,
                "buttons": [button("facts", [first.id])],
            }
        )
