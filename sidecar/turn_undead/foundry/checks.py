"""The `power_check` and `potency_roll` methods: a form, one roll, and cards. They change no token."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from turn_undead.foundry.forms import ask, choices, invalid, read_form
from turn_undead.foundry.replies import (
    CardsStep,
    Input,
    Row,
    Section,
    Step,
    Text,
    card,
    refusal,
    roll_step,
    say,
)
from turn_undead.foundry.requests import Scene, Token
from turn_undead.foundry.table import Labels, Table
from turn_undead.rules.checks import potency_roll as potency
from turn_undead.rules.checks import power_check as power
from turn_undead.rules.dice import TWO_D6
from turn_undead.rules.hit_dice import parse_hit_dice
from turn_undead.rules.turning import Answers, Roll
from turn_undead.systems.overrides import WrittenHitDice

Score = Annotated[int, Field(ge=-potency.MAX_SCORE, le=potency.MAX_SCORE)]


class Typed(BaseModel):
    model_config = ConfigDict(defer_build=True)


class PowerForm(Typed):
    power: WrittenHitDice
    against: WrittenHitDice
    steps: Annotated[int, Field(ge=-100, le=100)] = 0


class PotencyForm(Typed):
    characteristic: Score
    highest: Score | None = None
    edges: Annotated[int, Field(ge=0, le=100)] = 0
    banes: Annotated[int, Field(ge=0, le=100)] = 0
    weaker: bool = False


class TargetForm(Typed):
    score: Score


def power_check(scene: Scene) -> Step:
    table = Table(scene)
    targets = _targets(table)
    if len(targets) != 1:
        return refusal("one_target")
    answer = scene.answers.forms.get("power_check")
    values = {"power": _power(table, table.actor), "against": _power(table, targets[0]), "steps": "0"}
    values |= answer.values if answer else {}
    form, problems = read_form(PowerForm, values)
    if answer is None or form is None:
        intro = say("Ask.power_check", name=table.actor.name, target=targets[0].name)
        return ask(
            "power_check", ["roll"], _inputs(PowerForm, values), [intro, *(problems if answer else [])]
        )

    roll, answers = Roll("turning", TWO_D6), Answers(scene.answers.rolls)
    if answers.missing(roll):
        return roll_step([roll])
    own, against = parse_hit_dice(form.power).number, parse_hit_dice(form.against).number
    outcome = power.power_check(own + form.steps, against, answers[roll])
    stats: dict[str, Text | None] = {
        "roll": answers[roll],
        "steps": f"{form.steps:+d}" if form.steps else None,
    }
    secrets: dict[str, Text | None] = {
        "power": own,
        "against": against,
        "chance": str(power.chance(own + form.steps, against)),
    }
    return _cards(table, "power_check", stats, secrets, {outcome: [(targets[0], [])]})


def potency_roll(scene: Scene) -> Step:
    table = Table(scene)
    if not (targets := _targets(table)):
        return refusal("no_target")
    answer = scene.answers.forms.get("potency_roll")
    values = {"edges": "0", "banes": "0", "weaker": "false"} | (answer.values if answer else {})
    form, problems = read_form(PotencyForm, values)
    if form and form.highest is not None and form.highest < form.characteristic:
        problems.append(invalid("highest"))
    scores = [read_form(TargetForm, {"score": values.get(token.id, "")})[0] for token in targets]
    if None in scores:
        problems.append(invalid("score"))
    if form is None or problems:
        inputs = _inputs(PotencyForm, values)
        for token in targets:
            label = say("Label.field_of", name=token.name, field=say("Field.score"))
            inputs.append({"name": token.id, "label": label, "value": values.get(token.id, "")})
        return ask("potency_roll", ["roll"], inputs, problems if answer else [])

    roll, answers = Roll("turning", potency.DICE), Answers(scene.answers.rolls)
    if answers.missing(roll):
        return roll_step([roll])
    rolled = potency.potency_roll(answers[roll], **dict(form))
    results: dict[str, list[tuple[Token, list[Text]]]] = {"affected": [], "resisted": []}
    for token, target in zip(targets, filter(None, scores), strict=True):
        outcome = "affected" if rolled.affects(target.score) else "resisted"
        results[outcome].append((token, [say("Detail.score", score=target.score)]))
    stats: dict[str, Text | None] = {
        "roll": answers[roll],
        "edges": form.edges or None,
        "banes": form.banes or None,
        "total": rolled.total,
        "tier": rolled.tier,
        "potency": rolled.potency,
    }
    return _cards(table, "potency_roll", stats, {}, results)


def _targets(table: Table) -> list[Token]:
    return [token for token in table.scene.tokens if token.chosen and token is not table.actor]


def _power(table: Table, token: Token) -> str:
    """Readers count a character's levels as its hit dice."""
    facts = table.facts[token.sheet]
    return str(facts.hit_dice.number if facts.hit_dice else facts.level or "")


def _inputs(model: type[Typed], values: Mapping[str, str]) -> list[Input]:
    inputs: list[Input] = []
    for name, field in model.model_fields.items():
        inputs.append({"name": name, "label": say(f"Field.{name}"), "value": values.get(name, "")})
        if field.annotation is bool:
            inputs[-1]["choices"] = choices("false", "true")
    return inputs


def _cards(
    table: Table,
    check: str,
    stats: dict[str, Text | None],
    secret_stats: dict[str, Text | None],
    results: Mapping[str, list[tuple[Token, list[Text]]]],
) -> CardsStep:
    """`results` has the targets by outcome, each with details for the GM."""
    shown = {token.id: token for token in _targets(table) if token.seen and not token.hidden}
    labels = Labels(table, shown.values())
    public: list[Section] = []
    private: list[Section] = []
    for outcome, targets in results.items():
        title = say(f"Outcome.{outcome}")
        told: list[Row] = [
            {"token": token.id, "label": labels.for_players(token), "details": []}
            for token, _ in targets
            if token.id in shown
        ]
        every: list[Row] = [
            {"token": token.id, "label": token.name, "details": why} for token, why in targets
        ]
        public.append({"style": outcome, "title": title, "rows": told})
        private.append({"style": outcome, "title": title, "rows": every})

    speaker = table.actor_name("Label.a_creature")
    is_public = shown and not table.actor.hidden
    return {
        "step": "cards",
        "speaker": speaker,
        "public_card": card(say(f"Card.{check}", name=speaker), stats, sections=public)
        if is_public
        else None,
        "gm_card": card(say("Card.gm", name=table.actor.name), stats | secret_stats, sections=private),
    }
