"""Taking an open attempt as far as it can go: to dice, a question, the picker or its writes."""

from turn_undead.foundry.protocol.forms import form
from turn_undead.foundry.protocol.replies import Answer, Step, not_done
from turn_undead.foundry.protocol.throws import throw_of
from turn_undead.foundry.protocol.views import Form
from turn_undead.foundry.record import encounters, stages, writing
from turn_undead.foundry.record.attempt import Applied, Attempt, Pause, Picking
from turn_undead.foundry.record.call import Call, Next, Refusal
from turn_undead.foundry.record.cards import waiting_post
from turn_undead.foundry.record.record import undo_data_name
from turn_undead.foundry.record.stored import id_for
from turn_undead.foundry.record.undo_data import Batch, Case, Moment, UndoData
from turn_undead.foundry.turning import left_out, questions
from turn_undead.foundry.turning.context import AttemptContext
from turn_undead.foundry.turning.dice_roller import DiceRoller
from turn_undead.foundry.turning.picker import introduce, picker
from turn_undead.foundry.turning.plan import Plan
from turn_undead.foundry.turning.report import Report, notes_on_the_cleric, number_those_shown
from turn_undead.rules.catalogue import OWN_CHART
from turn_undead.rules.eligibility import Eligibility
from turn_undead.rules.outcomes import PASSED_OVER
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.verdict import (
    Cleric,
    LegendaryNeeded,
    PickNeeded,
    Roll,
    RollsNeeded,
    SoFar,
    Verdict,
)


def enter(call: Call, attempt: Attempt) -> None:
    """Put an attempt in the record, and give it its number if it has none."""
    call.record.attempts[attempt.id] = attempt
    if not attempt.number:
        call.record.head.count += 1
        attempt.number = call.record.head.count
        encounters.keep_going(call, attempt)


class Advance:
    def __init__(self, context: AttemptContext) -> None:
        self._context = context
        self._call = context.call
        self._attempt = context.attempt
        self._stage = context.stage
        is_a_player = not self._call.request.by_gm
        self._dice = DiceRoller(context, self._call.request.sender if is_a_player else None)

    def step(self) -> Next:
        """The next step: a question, dice, the picker or the writes. Raises Refusal."""
        context = self._context
        cleric = questions.who_may_try(context)
        if not isinstance(cleric, Cleric):
            return self._ask(cleric)
        eligible = context.find_eligible(cleric)
        known = context.known([*(each.id for each in eligible.creatures), *eligible.missing])
        self._attempt.encounter.targets = [token.creature for token in known]
        if question := questions.may_try_now(context):
            return self._ask(question)
        if not known and self._must_ask_to_go_on_blindly(eligible):
            return self._confirm("none_known", ["go_ahead", "hold_back"])
        if question := questions.missing_facts(context, eligible):
            return self._ask(question, secret=not context.known(eligible.missing))
        if not eligible.creatures and (stop := self._stop_for_nobody(eligible)):
            return stop
        return self._resolve(context.take_the_casting(cleric), eligible)

    @property
    def _goes_on_blindly(self) -> bool:
        """Whether the player has gone ahead with none in sight, or has cast the spell already."""
        return "none_known" in self._stage.allowed or self._stage.casting is not None

    def _stop_for_nobody(self, eligible: Eligibility) -> Step | None:
        """A player is refused. A GM may go ahead, as with a creature that only the GM knows of."""
        call = self._call
        if self._goes_on_blindly or "nobody" in self._stage.allowed:
            return None
        if call.request.by_gm and call.event.choices.get("nobody") == "go_ahead":
            self._stage.allowed.append("nobody")
            call.deletions.append(left_out.card_id(call))
            return None
        left_out.tell_the_gm(self._context, eligible)
        refusal = Refusal(left_out.why_nobody(self._context, eligible))
        if not call.request.by_gm:
            raise refusal
        return self._confirm("nobody", ["hold_back", "go_ahead"], refusal.message)

    def _must_ask_to_go_on_blindly(self, eligible: Eligibility) -> bool:
        """Where a rule reaches the unseen, a refusal would tell a player that none is there."""
        context = self._context
        if self._call.request.by_gm or not context.power.area.reaches_secrets:
            return False
        may_have_chosen_a_secret = len(context.known(context.chosen)) < len(context.chosen)
        if eligible.only_chosen and not may_have_chosen_a_secret:
            return False
        if self._call.event.choices.get("none_known") == "go_ahead" and not self._goes_on_blindly:
            self._stage.allowed.append("none_known")
        return not self._goes_on_blindly

    def _resolve(self, cleric: Cleric, eligible: Eligibility) -> Next:
        stage = self._stage
        pick = self._pick(eligible)
        so_far = SoFar(stage.rolls, pick, stage.legendary)
        progress = self._dice.resolve(cleric, eligible.creatures, so_far)
        if stage.rolls and stage.rules is None:
            self._pin(cleric)
        has_a_pick = bool(stage.rolls) and not isinstance(progress, PickNeeded)
        stage.pick = pick if has_a_pick else None

        match progress:
            case RollsNeeded(rolls):
                return self._roll(rolls)
            case PickNeeded():
                return self._offer(cleric, eligible, progress)
            case LegendaryNeeded(failed):
                stage.aim_fixed = True
                introduce(self._context, eligible.creatures)
                question = questions.legendary(self._context, failed, cleric.dc)
                known = self._context.known([each.creature.id for each in failed])
                return self._ask(question, secret=not known)
        if self._would_waste_a_kept_pool(progress):
            return self._confirm("too_big", ["hold_back", "waste"])
        return self._apply(cleric, eligible, progress)

    def _pick(self, eligible: Eligibility) -> list[str] | None:
        event = self._call.event
        if self._stage.pick is not None:
            # A pick that has been accepted stands, less anyone who has gone since.
            here = {creature.id for creature in eligible.creatures}
            return [id for id in self._stage.pick if id in here]
        is_meant = event.pick or event.choices.get("empty_pick") == "waste"
        return event.pick if is_meant else None

    def _pin(self, cleric: Cleric) -> None:
        name = self._context.rules.name
        self._stage.rules = name
        self._stage.chart = self._call.request.chart if name == OWN_CHART else ""
        self._stage.level = cleric.level or None

    def _would_waste_a_kept_pool(self, verdict: Verdict) -> bool:
        was_kept = isinstance(self._stage.pause, Picking) and self._stage.pick is None
        buys_nobody = all(result.outcome == PASSED_OVER for result in verdict.results)
        return was_kept and buys_nobody and self._call.event.choices.get("too_big") != "waste"

    def _store(self, pause: Pause | None) -> None:
        """Enter the attempt. Its dice are shown only now, when they cannot be rolled again."""
        self._stage.rolls = self._call.request.given.rolls | self._stage.rolls
        self._stage.pause = pause
        encounters.join(self._attempt, self._context.combat)
        enter(self._call, self._attempt)
        self._call.posts += self._dice.posts(self._attempt.id)
        if pause:
            self._call.posts.append(waiting_post(self._call, self._attempt, self._stage))

    def _ask(self, question: Form, secret: bool = False) -> Step:
        self._store(stages.asking(question["key"], secret))
        return {"question": {"form": question, "attempt": self._attempt.id}}

    def _confirm(self, key: str, buttons: list[str], *why: Text) -> Step:
        """Ask whoever clicked whether to go on."""
        if self._call.event.choices.get(key) == "hold_back":
            if not self._stage.rolls:
                stages.drop(self._attempt)
            return not_done()
        note = say(f"Ask.{key}", name=self._context.token.name)
        answer: Answer = {"done": False, "form": form(key, buttons, [*why, note])}
        if self._attempt.number:
            answer["attempt"] = self._attempt.id
        return {"answer": answer}

    def _roll(self, rolls: list[Roll]) -> Next:
        if not (own := self._dice.for_the_player(rolls)):
            return self._dice.retry(rolls)
        self._store(stages.ROLLING)
        return {"answer": {"done": False, "attempt": self._attempt.id, "throw": throw_of(own)}}

    def _offer(self, cleric: Cleric, eligible: Eligibility, needed: PickNeeded) -> Step:
        event = self._call.event
        if event.pick == [] and "empty_pick" not in event.choices:
            return self._confirm("empty_pick", ["back", "waste"])
        self._store(stages.PICKING)
        earlier = event.pick or self._stage.ticked
        shown = picker(self._context, cleric, eligible.creatures, needed, earlier)
        if event.pick:
            shown["notes"].append(say("Note.pick_again"))
        answer: Answer = {"done": False, "attempt": self._attempt.id, "picker": shown}
        if dice := self._dice.posts(self._attempt.id):
            answer["dice_message"] = dice[-1]["id"]
        return {"answer": answer}

    def _apply(self, cleric: Cleric, eligible: Eligibility, verdict: Verdict) -> Next:
        context = self._context
        call = self._call
        attempt = self._attempt
        touched = [each.creature.id for each in verdict.results if each.outcome != PASSED_OVER]
        attempt.encounter.targets = [token.creature for token in context.known(touched)]
        encounters.join(attempt, context.combat)
        encounters.keep_going(call, attempt)

        number_those_shown(context, verdict)
        report = Report(context, cleric, verdict)
        plan = Plan(context, verdict)
        plan.carry_out(verdict.results)
        plan.pay()
        changes = plan.changes()
        if len(changes) > writing.MAX_CHANGES_AT_ONCE:
            self._stage.pick = None
            raise Refusal("too_many")

        self._store(None)
        outsiders = left_out.worth_telling(context, eligible)
        case = Case(
            stage=self._stage,
            cleric=cleric,
            creatures=eligible.creatures,
            feet=[context.feet[each.id] for each in eligible.creatures],
            feet_of_others={id: context.feet[id] for id in outsiders},
            portraits=context.portraits(verdict),
            moment=self._moment(),
            modifier=context.scene.modifier,
            options=context.options,
            were_public=[
                each.id
                for each in eligible.creatures
                if context.secrets.is_public(context.scene.tokens[each.id])
            ],
            left_out=outsiders,
            only_chosen=eligible.only_chosen,
            notes=[*plan.notes, *notes_on_the_cleric(context, cleric, verdict)],
        )
        applied = self._applied(report, len(changes))
        posts = report.posts(case, plan.kept, applied)
        posts[0]["flag"]["pulse"] = True
        undo_data = UndoData(changes=changes, case=case)
        call.record.archived[undo_data_name(attempt.id)] = undo_data.stored()
        attempt.order = call.record.next_order()
        stages.begin_applying(attempt, self._stage, applied, call.request.tab)
        return writing.begin(call, attempt, Batch(posts=posts, happenings=plan.happenings), changes)

    def _moment(self) -> Moment:
        request = self._call.request
        moment = Moment(world_time=request.world_time)
        if combat := encounters.combat_of_creature(
            request, self._attempt.cleric, self._attempt.scene
        ):
            moment.combat = combat.id
            moment.round = combat.round
            moment.to_act = [each.id for each in combat.combatants[combat.turn :]]
        return moment

    def _applied(self, report: Report, changes: int) -> Applied:
        combat = self._context.combat
        return Applied(
            kind="applied",
            gm_card=id_for(self._attempt.id, "gm"),
            round=combat.round if combat else None,
            barred=report.barred(),
            rests_until=report.rests_until(),
            daily_uses=[cost.resource for cost in self._context.power.costs if cost.is_daily],
            changes=changes,
            blind=self._stage.mode == "blind",
        )
