"""The power check and the potency roll at the table: a form, one roll, and cards. They change no token."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from turn_undead.foundry.protocol.forms import choices, field, form, invalid, read_form
from turn_undead.foundry.protocol.replies import Step
from turn_undead.foundry.protocol.requests import Aim, Token
from turn_undead.foundry.protocol.throws import players_totals, throw_of
from turn_undead.foundry.protocol.views import Form, Input, Row, Section, card
from turn_undead.foundry.record.record import id_for
from turn_undead.foundry.record.work import Errand, Refusal, Work
from turn_undead.foundry.scene.board import Board
from turn_undead.foundry.scene.secrets import Secrets
from turn_undead.rules.checks import potency_roll as potency
from turn_undead.rules.checks import power_check as power
from turn_undead.rules.dice import TWO_D6, Dice
from turn_undead.rules.hit_dice import parse_hit_dice
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.rule_set import Figures
from turn_undead.rules.verdict import Roll
from turn_undead.systems.overrides import Whole, WrittenHitDice

Score = Annotated[Whole, Field(ge=-potency.MAX_SCORE, le=potency.MAX_SCORE)]
DONE: Step = {"answer": {"done": True}}


class Typed(BaseModel):
    model_config = ConfigDict(defer_build=True)


class PowerForm(Typed):
    power: WrittenHitDice
    against: WrittenHitDice
    steps: Annotated[Whole, Field(ge=-100, le=100)] = 0


class PotencyForm(Typed):
    characteristic: Score
    highest: Score | None = None
    edges: Annotated[int, Field(ge=0, le=100)] = 0
    banes: Annotated[int, Field(ge=0, le=100)] = 0
    weaker: bool = False


class TargetForm(Typed):
    score: Score | None = None


class Check:
    """Who makes a check and against whom. A player's targets are only those that the player can see."""

    def __init__(self, work: Work) -> None:
        request, aim = work.request, work.event.aim or Aim()
        self.work, self.table = work, Board(work)
        self.token = self.table.acting_token(work, work.event.token)
        self.secrets = Secrets(
            work, self.table, self.token, aim, request.by_gm, request.sender, work.event.mode
        )
        chosen = [
            self.table.tokens[id] for id in dict.fromkeys(aim.chosen) if id in self.table.tokens
        ]
        self.targets = [
            token
            for token in chosen
            if token is not self.token and (request.by_gm or self.secrets.is_public(token))
        ]
        self.secrets.introduce(filter(self.secrets.is_public, self.targets))
        self.typed = work.event.answer.values if work.event.answer else {}
        self.is_posted = any(each.id == id_for(work.click, "gm") for each in request.cards)

    def label(self, token: Token) -> Text:
        """As whoever clicked may know it."""
        return (
            self.secrets.for_gm(token)
            if self.work.request.by_gm
            else self.secrets.for_players(token)
        )

    def roll(self, dice: Dice) -> int:
        """Raises Errand until they have been rolled."""
        request, rolls = self.work.request, [Roll("turning", dice)]
        if request.settings.players_roll and not request.by_gm:
            if totals := players_totals(request.event, rolls):
                return totals[rolls[0].key]
            raise Errand({"answer": {"done": False, "throw": throw_of(rolls)}})
        if rolls[0].key not in request.given.rolls:
            raise Errand({"throw": throw_of(rolls)})
        return request.given.rolls[rolls[0].key]

    def post(
        self,
        stats: Figures,
        secret_stats: Figures,
        results: Mapping[str, list[tuple[Token, list[Text]]]],
        notes: Sequence[Text] = (),
    ) -> Step:
        """`results` has the targets by outcome, each with details for the GM."""
        work, secrets = self.work, self.secrets
        public: list[Section] = []
        private: list[Section] = []
        for outcome, targets in results.items():
            told: list[Row] = [
                {"token": token.id, "label": secrets.for_players(token), "details": []}
                for token, _ in targets
                if secrets.is_public(token)
            ]
            every: list[Row] = [
                {"token": token.id, "label": secrets.for_gm(token), "details": why}
                for token, why in targets
            ]
            public.append({"style": outcome, "title": say(f"Outcome.{outcome}"), "rows": told})
            private.append({"style": outcome, "title": say(f"Outcome.{outcome}"), "rows": every})

        if not self.targets or any(section["rows"] for section in public):
            speaker = secrets.acting_name("Label.a_creature")
            shown = card(say(f"Card.{work.event.kind}", name=speaker), stats, notes, public)
            work.posts += secrets.dice_posts(
                work.click, work.request.given.dice or work.event.dice, speaker
            )
            work.posts += secrets.public_posts(work.click, shown, speaker)
            secrets.keep_numbers()
        for_gm = card(say("Card.gm", name=self.token.name), stats | secret_stats, notes, private)
        work.posts.append(work.for_gms(id_for(work.click, "gm"), for_gm))
        return DONE.copy()


def power_check(work: Work) -> Step:
    check, by_gm, gm_answer = Check(work), work.request.by_gm, work.request.given.answer
    if check.is_posted:
        return DONE.copy()
    if len(check.targets) != 1:
        raise Refusal("one_target")
    if gm_answer and gm_answer.button is None:
        raise Refusal("not_this_time")

    # A player gives only the circumstances. The powers come from the sheets, or else from the GM.
    [target], own_fields = check.targets, list(PowerForm.model_fields) if by_gm else ["steps"]
    values = {"power": _power(check, check.token), "against": _power(check, target), "steps": "0"}
    values |= {name: check.typed[name] for name in own_fields if name in check.typed}
    values |= gm_answer.values if gm_answer else {}
    given, problems = read_form(PowerForm, values)
    if work.event.answer is None or (
        given is None and (by_gm or (invalid("steps") in problems and not gm_answer))
    ):
        notes = [
            each for each in problems if work.event.answer and (by_gm or each == invalid("steps"))
        ]
        return {
            "answer": {
                "done": False,
                "form": _power_form(check, check.label(target), own_fields, values, notes),
            }
        }
    if given is None:
        label, notes = check.secrets.for_gm(target), problems if gm_answer else []
        return {
            "question": {
                "form": _power_form(check, label, list(PowerForm.model_fields), values, notes)
            }
        }

    roll = check.roll(TWO_D6)
    own, against = parse_hit_dice(given.power).number, parse_hit_dice(given.against).number
    stats: Figures = {"roll": roll, "steps": f"{given.steps:+d}" if given.steps else None}
    secret_stats: Figures = {
        "power": own,
        "against": against,
        "chance": str(power.chance(own + given.steps, against)),
    }
    return check.post(
        stats, secret_stats, {power.power_check(own + given.steps, against, roll): [(target, [])]}
    )


def potency_roll(work: Work) -> Step:
    check = Check(work)
    if check.is_posted:
        return DONE.copy()
    values = {"edges": "0", "banes": "0", "weaker": "false"} | check.typed
    given, problems = read_form(PotencyForm, values)
    if given and given.highest is not None and given.highest < given.characteristic:
        problems.append(invalid("highest"))
    scored = check.targets if work.request.by_gm else []
    scores = {
        token.id: read_form(TargetForm, {"score": values.get(token.id, "")})[0] for token in scored
    }
    if None in scores.values():
        problems.append(invalid("score"))
    if given is None or problems:
        inputs = [field(name, values) for name in PotencyForm.model_fields]
        inputs[-1]["choices"] = choices("false", "true")
        inputs += [_score_input(check, token, values) for token in scored]
        return {
            "answer": {
                "done": False,
                "form": form(
                    "potency_roll", ["roll"], problems if work.event.answer else [], inputs
                ),
            }
        }

    natural = check.roll(potency.DICE)
    rolled = potency.potency_roll(natural, **dict(given))
    results: dict[str, list[tuple[Token, list[Text]]]] = defaultdict(list, affected=[], resisted=[])
    for token in check.targets:
        if (target := scores.get(token.id)) is None or target.score is None:
            results["targeted"].append((token, []))
        else:
            outcome = "affected" if rolled.affects(target.score) else "resisted"
            results[outcome].append((token, [say("Detail.score", score=target.score)]))
    stats: Figures = {
        "roll": natural,
        "edges": given.edges or None,
        "banes": given.banes or None,
        **rolled._asdict(),
    }
    return check.post(stats, {}, results, [say("Note.potency", potency=rolled.potency)])


def _power(check: Check, token: Token) -> str:
    """Readers count a character's levels as its hit dice."""
    facts = check.table.facts[token.id]
    return str(facts.hit_dice.number if facts.hit_dice else facts.level or "")


def _power_form(
    check: Check,
    target: Text,
    names: Sequence[str],
    values: Mapping[str, str],
    notes: Sequence[Text],
) -> Form:
    inputs = [field(name, values) for name in names]
    for each in inputs:
        if each["name"] != "steps":
            each["token"] = (check.token if each["name"] == "power" else check.targets[0]).id
    return form(
        "power_check",
        ["roll"],
        [say("Ask.power_check", name=check.token.name, target=target), *notes],
        inputs,
    )


def _score_input(check: Check, token: Token, values: Mapping[str, str]) -> Input:
    label = say("Label.field_of", name=check.label(token), field=say("Field.score"))
    return {
        "name": token.id,
        "token": token.id,
        "label": label,
        "value": values.get(token.id, ""),
        "hint": say("Ask.optional"),
    }
