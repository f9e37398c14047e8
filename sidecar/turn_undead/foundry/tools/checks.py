"""The power check and the potency roll: a form, one roll, and cards. They change no token."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field

from turn_undead.foundry.protocol.forms import choices, field, form, invalid, read_form
from turn_undead.foundry.protocol.replies import Step, asking, finished, showing
from turn_undead.foundry.protocol.requests import Aim
from turn_undead.foundry.protocol.scene_data import Token
from turn_undead.foundry.protocol.throws import throw_of, totals_shown
from turn_undead.foundry.protocol.views import Form, Input, Row, Section, card
from turn_undead.foundry.record.call import Call, Next, Refusal, Retry
from turn_undead.foundry.record.stored import id_for
from turn_undead.foundry.scene.scene import Scene
from turn_undead.foundry.scene.secrets import Click, Secrets
from turn_undead.rules.checks import potency_roll as potency
from turn_undead.rules.checks import power_check as power
from turn_undead.rules.dice import TWO_D6
from turn_undead.rules.hit_dice import parse_hit_dice
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import Figures
from turn_undead.rules.verdict import Roll
from turn_undead.systems.overrides import Whole, WrittenHitDice

Score = Annotated[Whole, Field(ge=-potency.MAX_SCORE, le=potency.MAX_SCORE)]
Results = dict[str, list[tuple[Token, list[Text]]]]
"""The targets by outcome, each with details for the GM."""


class PowerForm(BaseModel, defer_build=True):
    power: WrittenHitDice
    steps: Annotated[Whole, Field(ge=-100, le=100)] = 0


class OpponentForm(BaseModel, defer_build=True):
    against: WrittenHitDice


class PotencyForm(BaseModel, defer_build=True):
    characteristic: Score
    highest: Score | None = None
    edges: Annotated[Whole, Field(ge=0, le=100)] = 0
    banes: Annotated[Whole, Field(ge=0, le=100)] = 0
    weaker: bool = False


class TargetForm(BaseModel, defer_build=True):
    score: Score | None = None


class Powers(NamedTuple):
    own: int
    against: list[int]
    """The power of each target."""
    steps: int


class Check:
    """Who makes a check and against whom. A player's targets are those that they can see."""

    def __init__(self, call: Call, roll: Roll) -> None:
        request = call.request
        aim = call.event.aim or Aim()
        self.call = call
        self.scene = Scene(call)
        self.token = self.scene.acting_token(call, call.event.token)
        click = Click(request.sender, call.event.mode, aim, request.by_gm)
        self.secrets = Secrets(call, self.scene, self.token, click)
        chosen = (self.scene.tokens.get(id) for id in dict.fromkeys(aim.chosen))
        others = [token for token in chosen if token and token is not self.token]
        self.targets = others if request.by_gm else list(filter(self.secrets.is_public, others))
        self.secrets.introduce(filter(self.secrets.is_public, self.targets))
        self.typed = call.event.answer.values if call.event.answer else {}
        self.is_posted = any(each.id == id_for(call.click, "gm") for each in request.cards)
        self._roll = roll
        self._player_rolls = request.settings.players_roll and not request.by_gm

    def label(self, token: Token) -> Text:
        """A token's name, as whoever clicked may know it."""
        if self.call.request.by_gm:
            return self.secrets.for_gm(token)
        return self.secrets.for_players(token)

    def rolled(self) -> int | Retry:
        """The total, or the retry that gets it."""
        request = self.call.request
        throw = throw_of([self._roll])
        if self._player_rolls:
            totals = totals_shown(request.event.faces, [self._roll])
            if totals:
                return totals[self._roll.key]
            return Retry({"answer": {"done": False, "throw": throw}})
        return request.given.rolls.get(self._roll.key) or Retry({"throw": throw})

    def post(
        self, stats: Figures, secret_stats: Figures, results: Results, notes: Sequence[Text] = ()
    ) -> Step:
        call = self.call
        secrets = self.secrets
        public: list[Section] = []
        private: list[Section] = []
        for outcome, targets in results.items():
            seen = filter(secrets.is_public, (token for token, _ in targets))
            told = [
                Row(token=token.id, label=secrets.for_players(token), details=[]) for token in seen
            ]
            every = [
                Row(token=token.id, label=secrets.for_gm(token), details=why)
                for token, why in targets
            ]
            public.append(Section(name=outcome, title=say(f"Outcome.{outcome}"), rows=told))
            private.append(Section(name=outcome, title=say(f"Outcome.{outcome}"), rows=every))

        if not self.targets or any(section["rows"] for section in public):
            speaker = secrets.acting_name("Label.a_creature")
            shown = card(say(f"Card.{call.event.kind}", name=speaker), stats, notes, public)
            faces = call.event.faces if self._player_rolls else call.request.given.faces
            call.posts += secrets.dice_posts(call.click, [self._roll], faces, speaker)
            call.posts += secrets.public_posts(call.click, shown, speaker)
            secrets.keep_numbers()
        title = say(f"Card.{call.event.kind}", name=self.token.name)
        for_gm = card(say("Card.for_gm", title=title), stats | secret_stats, notes, private)
        call.posts.append(call.for_gms(id_for(call.click, "gm"), for_gm))
        return finished()


def power_check(call: Call) -> Next:
    check = Check(call, Roll("check", TWO_D6, public=True))
    if check.is_posted:
        return finished()
    if not check.targets:
        raise Refusal("no_target")
    powers = _powers(check)
    if not isinstance(powers, Powers):
        return powers
    roll = check.rolled()
    if isinstance(roll, Retry):
        return roll

    own = powers.own + powers.steps
    results: Results = defaultdict(list)
    for token, against in zip(check.targets, powers.against, strict=True):
        details: list[Text] = [say("Detail.power", power=against), _needed(own, against)]
        results[power.power_check(own, against, roll)].append((token, details))
    stats: Figures = {"roll": roll, "steps": f"{powers.steps:+d}" if powers.steps else None}
    return check.post(stats, {"power": powers.own}, results)


def _needed(own: int, against: int) -> Text:
    cell = power.needed(own, against)
    if isinstance(cell, int):
        return say("Needed.roll", roll=cell)
    return say("Needed.no_roll" if cell == "-" else "Needed.any")


def potency_roll(call: Call) -> Next:
    check = Check(call, Roll("check", potency.DICE, public=True))
    if check.is_posted:
        return finished()
    values = {"edges": "0", "banes": "0", "weaker": "false"} | check.typed
    given, problems = read_form(PotencyForm, values)
    if given and given.highest is not None and given.highest < given.characteristic:
        problems.append(invalid("highest"))
    scored = check.targets if call.request.by_gm else []
    scores = {
        token.id: read_form(TargetForm, {"score": values.get(token.id, "")})[0] for token in scored
    }
    if None in scores.values():
        problems.append(invalid("score"))
    if given is None or problems:
        return showing(_potency_form(check, scored, values, problems if call.event.answer else []))
    natural = check.rolled()
    if isinstance(natural, Retry):
        return natural

    rolled = potency.potency_roll(natural, **dict(given))
    results: Results = defaultdict(list, affected=[], resisted=[])
    for token in check.targets:
        score = (scores.get(token.id) or TargetForm()).score
        if score is None:
            results["targeted"].append((token, []))
        else:
            outcome = "affected" if rolled.affects(score) else "resisted"
            results[outcome].append((token, [say("Detail.score", score=score)]))
    stats: Figures = {"roll": natural, "edges": given.edges or None, "banes": given.banes or None}
    note = say("Note.potency", potency=rolled.potency)
    return check.post(stats | rolled._asdict(), {}, results, [note])


def _powers(check: Check) -> Powers | Step:
    """A player gives only the circumstances. The powers come from the sheets, or else the GM."""
    call = check.call
    from_the_gm = call.answer_to("power_check")
    if from_the_gm and from_the_gm.button is None:
        raise Refusal("not_this_time")
    is_one = len(check.targets) == 1
    opponents = {"against" if is_one else f"against {each.id}": each for each in check.targets}
    tokens = {"power": check.token} | opponents
    every_field = [*tokens, "steps"]
    own_fields = every_field if call.request.by_gm else ["steps"]

    values = {name: _power(check, token) for name, token in tokens.items()} | {"steps": "0"}
    if call.request.by_gm and "against" in check.typed:
        # A macro's one value stands for every target.
        values |= dict.fromkeys(opponents, check.typed["against"])
    values |= {name: check.typed[name] for name in own_fields if name in check.typed}
    values |= from_the_gm.values if from_the_gm else {}
    given, problems = read_form(PowerForm, values)
    against = [read_form(OpponentForm, {"against": values[name]})[0] for name in opponents]
    if None in against:
        problems.append(invalid("against"))

    if call.event.answer is None:
        return showing(_power_form(check, check.label, own_fields, tokens, values, []))
    own_problems = [each for each in problems if call.request.by_gm or each == invalid("steps")]
    if own_problems and not from_the_gm:
        return showing(_power_form(check, check.label, own_fields, tokens, values, own_problems))
    if given is None or problems:
        label = check.secrets.for_gm
        return asking(
            _power_form(check, label, every_field, tokens, values, problems if from_the_gm else [])
        )
    numbers = [parse_hit_dice(each.against).number for each in against if each]
    return Powers(parse_hit_dice(given.power).number, numbers, given.steps)


def _power(check: Check, token: Token) -> str:
    """A known system's reader counts levels as hit dice. A path may lead to a class's hit die."""
    facts = check.scene.facts[token.id]
    hit_dice = facts.hit_dice.number if facts.hit_dice else None
    in_order = (hit_dice, facts.level) if check.call.system.ids else (facts.level, hit_dice)
    return str(next(filter(None, in_order), ""))


def _power_form(
    check: Check,
    label_of: Callable[[Token], Text],
    names: Sequence[str],
    tokens: Mapping[str, Token],
    values: Mapping[str, str],
    problems: Sequence[Text],
) -> Form:
    """`tokens` says whose power each field holds, by the field's name."""
    inputs = [field(name, values) for name in names]
    for each in inputs:
        if token := tokens.get(each["name"]):
            each["token"] = token.id
            if each["name"].startswith("against "):
                each["label"] = say(
                    "Label.field_of", name=say("Field.against"), field=label_of(token)
                )
    intro = say("Ask.power_check", name=check.token.name, target=list(map(label_of, check.targets)))
    return form("power_check", ["roll"], [intro], inputs, problems)


def _potency_form(
    check: Check, scored: Sequence[Token], values: Mapping[str, str], problems: Sequence[Text]
) -> Form:
    inputs = [field(name, values) for name in PotencyForm.model_fields]
    inputs[-1]["choices"] = choices("false", "true")
    for token in scored:
        label = say("Label.field_of", name=check.label(token), field=say("Field.score"))
        value = values.get(token.id, "")
        inputs.append(
            Input(name=token.id, token=token.id, label=label, value=value, hint=say("Ask.optional"))
        )
    return form("potency_roll", ["roll"], [], inputs, problems)
