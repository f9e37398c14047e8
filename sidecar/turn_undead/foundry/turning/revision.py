"""Revising an attempt that stands: its stored case is replayed with other dice or rulings.

The replay sees the attempt as it was made. Only `apply` looks at the world as it is now: each
creature whose result differs is put back as it was, and is then given the new result.
"""

from collections.abc import Collection, Sequence

from turn_undead.foundry.protocol.scene_data import Token
from turn_undead.foundry.protocol.views import distinct
from turn_undead.foundry.record import reversal, stages, trails, undo, writing
from turn_undead.foundry.record.attempt import Applied, Attempt, Thrown
from turn_undead.foundry.record.call import Call, Next, Refusal
from turn_undead.foundry.record.record import undo_data_name
from turn_undead.foundry.record.stored import Change, id_for, merged
from turn_undead.foundry.record.undo_data import Batch, UndoData
from turn_undead.foundry.scene.scene import Scene
from turn_undead.foundry.scene.secrets import dice_message_id
from turn_undead.foundry.turning.context import AttemptContext
from turn_undead.foundry.turning.dice_roller import DiceRoller
from turn_undead.foundry.turning.plan import Plan, slot_of_uses
from turn_undead.foundry.turning.report import Report, number_those_shown
from turn_undead.rules.outcomes import DESTROYED, MEANINGS
from turn_undead.rules.phrases import say
from turn_undead.rules.verdict import Progress, Result, SoFar, Verdict


class Revision:
    """One second thought. The caller alters `case`, calls `replay`, and applies the verdict."""

    def __init__(self, call: Call, attempt: Attempt, stage: Applied) -> None:
        """The attempt's undo data has been fetched. Raises Refusal."""
        undo_data = call.archive(undo_data_name(attempt.id), UndoData)
        if undo_data.case is None:
            raise Refusal("cannot_revise")
        self.call = call
        self.attempt = attempt
        self.applied = stage
        self.case = case = undo_data.case
        self.scene = Scene(call)
        self.context = AttemptContext(call, self.scene, attempt, case.stage)
        self.context.go_back_to(case)
        self._changes = undo_data.changes
        self._earlier_rolls = list(case.stage.rolls)
        self.dice = DiceRoller(self.context, None)

        case.stage.pick = case.stage.pick or []
        before = self.replay()
        if not isinstance(before, Verdict):
            raise Refusal("cannot_revise")
        self._earlier_verdict = before
        standing = filter(self._is_still_there, self._as_it_stands(before).results)
        self.results = {result.creature.id: result for result in standing}
        """The results that can be revised, as the cards show them, by the token's id."""

    def forget_the_clerics_dice(self) -> None:
        """The creatures' own rolls stay. The cleric's player rolls, if players do."""
        stage = self.case.stage
        # The key of a creature's own roll ends with its token's id, as in "save Ab12".
        own_endings = tuple(f" {creature.id}" for creature in self.case.creatures)
        stage.rolls = {
            key: total for key, total in stage.rolls.items() if key.endswith(own_endings)
        }
        player = None if stage.user in self.call.request.gms else stage.user
        self.dice = DiceRoller(self.context, player, self.applied.next_dice or Thrown())

    def count_later_servants(self) -> None:
        """Servants that the cleric has gained since count towards the limit in the replay."""
        cleric = self.case.cleric
        commanding = max(cleric.commanding, self.context.commanded_otherwise)
        self.case.cleric = cleric._replace(commanding=commanding)

    def replay(self) -> Progress:
        case = self.case
        stage = case.stage
        so_far = SoFar(stage.rolls, stage.pick, stage.legendary, case.overruled)
        return self.dice.resolve(case.cleric, case.creatures, so_far)

    def apply(self, verdict: Verdict, named: Collection[str] = (), anew: bool = False) -> Next:
        """Write what differs, and the `named` tokens' results too. `anew` posts new cards."""
        call = self.call
        before = {result.creature.id: result for result in self._earlier_verdict.results}
        changed = [
            result
            for result in verdict.results
            if result.creature.id in named
            or not result.does_the_same_as(before.get(result.creature.id))
        ]
        for result in changed:
            # A deleted token can be given no new result, and so leaves the cards.
            self.case.portraits.pop(result.creature.id, None)
        differing = list(filter(self._is_still_there, changed))
        pays_differently = verdict.spends != self._earlier_verdict.spends
        outdated = self._outdated(differing, pays_differently)
        creatures = [self._token(result).creature for result in differing]
        undo.refuse_if_built_upon(call, self.attempt, outdated, creatures)
        moves = self._moves_to_take_back(differing)
        if retry := reversal.read_first(call, [*outdated, *moves]):
            return retry

        undone = reversal.reverse(call, self.attempt, [*outdated, *moves])
        plan = Plan(self.context, verdict, undone.changes, self.case.moment)
        self._see_who_is_dead(differing, undone.changes, plan, named)
        verdict = self._as_it_stands(verdict)
        number_those_shown(self.context, verdict)
        ids = {result.creature.id for result in differing}
        plan.carry_out(result for result in verdict.results if result.creature.id in ids)
        if pays_differently:
            plan.pay()

        undo.refuse_if_spent_since(call, self.attempt, plan.changes())
        begun = [each for each in plan.changes() if each.slot.kind == "lasting" and each.after]
        if retry := call.read_first(
            reversal.ending_slot(each.slot.uuid, each.after) for each in begun
        ):
            return retry
        for result in differing:
            self._withhold_if_ended(result, begun, outdated, named)
        if undone.left_alone:
            self.case.notes.append(say("Notice.undone_list", names=distinct(undone.left_alone)))

        verdict = self._as_it_stands(verdict)
        self.case.portraits = self.context.portraits(verdict)
        standing = [change for change in self._changes if change not in outdated]
        revised = UndoData(changes=[*standing, *plan.changes()], case=self.case)
        changes = merged(undone.changes, plan.changes())
        batch = Batch(
            changes=[change for change in changes if change.before != change.after],
            refunds=undone.refunds,
            happenings=plan.happenings,
            revised=revised,
        )
        report = Report(self.context, self.case.cleric, verdict)
        return self._write(batch, report, plan, anew)

    def _token(self, result: Result) -> Token:
        return self.scene.tokens[result.creature.id]

    def _is_still_there(self, result: Result) -> bool:
        """Whether its creature has been neither deleted nor found dead."""
        id = result.creature.id
        return self.scene.has(id) and id not in self.case.left_out

    def _as_it_stands(self, verdict: Verdict) -> Verdict:
        """The verdict as the cards show it."""

        def is_shown(result: Result) -> bool:
            id = result.creature.id
            can_be_drawn = self.scene.has(id) or id in self.case.portraits
            return can_be_drawn and id not in self.case.left_out

        shown = filter(is_shown, verdict.results)
        return verdict._replace(results=list(map(self._with_news, shown)))

    def _with_news(self, result: Result) -> Result:
        """A result, with what has since become of its creature or its effect."""
        id = result.creature.id
        if id in self.case.slain:
            slain = result._replace(outcome=DESTROYED, minutes=None, rounds=None)
            return slain._replace(remark="wounded_since")
        if id in self.case.ended and MEANINGS[result.outcome].starts:
            return result._replace(remark="ended_since")
        return result

    def _outdated(self, differing: Sequence[Result], pays_differently: bool) -> list[Change]:
        """The attempt's changes that the revision takes back."""
        context = self.context
        costs = {slot_of_uses(context.token, uses) for uses in context.costs.values() if uses}
        creatures = {self._token(result).creature for result in differing}
        return [
            change
            for change in self._changes
            if (pays_differently if change.slot in costs else change.creature in creatures)
        ]

    def _moves_to_take_back(self, differing: Sequence[Result]) -> list[Change]:
        """A creature that is no longer turned would never have run."""
        staying = set()
        for result in differing:
            effect = MEANINGS[result.outcome].starts
            if not (effect and effect.moves):
                staying.add(self._token(result).uuid)
        return trails.changes_of(self.call, self.attempt.id, among=staying)

    def _see_who_is_dead(
        self,
        differing: Sequence[Result],
        undone: Sequence[Change],
        plan: Plan,
        named: Collection[str],
    ) -> None:
        """Note in the case who has died since, and whom the new damage now destroys."""
        revived = {change.creature for change in undone if change.is_the_dead_marker}
        for result in differing:
            token = self._token(result)
            is_dead = self.scene.facts[token.id].dead and token.creature not in revived
            if is_dead and token.id in named:
                raise Refusal("dead_since", name=self.context.secrets.for_gm(token))
            if is_dead:
                self.case.left_out[token.id] = "dead"
            health = plan.health_of(token)
            is_fatal = result.damage and health is not None and result.damage >= health
            self.case.slain = [id for id in self.case.slain if id != token.id]
            if is_fatal and not MEANINGS[result.outcome].destroys:
                self.case.slain.append(token.id)

    def _withhold_if_ended(
        self,
        result: Result,
        begun: Sequence[Change],
        outdated: Sequence[Change],
        named: Collection[str],
    ) -> None:
        """Give no effect to a creature whose effect from this attempt has ended, or would have."""
        token = self._token(result)
        ended = self.case.ended
        for given in outdated:
            is_its_effect = given.creature == token.creature and given.slot.kind == "lasting"
            is_gone = not self.call.readings[given.slot].value
            if is_its_effect and given.after and (is_gone or self.call.is_switched_off(given.slot)):
                ended[token.id] = given.after["kind"]

        for change in (each for each in begun if each.creature == token.creature):
            kind = change.after["kind"]
            is_a_fresh_ruling = token.id in named and ended.get(token.id) != kind
            if is_a_fresh_ruling:
                ended.pop(token.id, None)
            if reversal.would_be_over(self.call, change.slot.uuid, change.after):
                ended[token.id] = kind
            if token.id in ended:
                change.after = change.before

    def _write(self, batch: Batch, report: Report, plan: Plan, anew: bool) -> Next:
        call = self.call
        attempt = self.attempt
        assert batch.revised
        after = self.applied.model_copy(
            update={"changes": len(batch.revised.changes), "trouble": None}
        )
        if not attempt.encounter.over:
            after.barred = report.barred()
            rests_until = report.rests_until()
            is_still_resting = rests_until and after.rests_until
            after.rests_until = after.rests_until if is_still_resting else rests_until
        if anew:
            dice = [dice_message_id(attempt.public_card, key) for key in self._earlier_rolls]
            batch.deletions = [attempt.public_card, after.gm_card, *dice]
            after.public_card = id_for(call.click, "public")
            after.gm_card = id_for(call.click, "gm")
            after.next_dice = None

        cards = report.posts(self.case, plan.kept, after)
        for post in cards:
            post["only_if_there"] = not anew
        batch.posts = [*self.dice.posts(after.public_card or attempt.id), *cards]
        attempt.note_click(call.click)
        stages.begin_applying(attempt, self.applied, after, call.request.tab)
        return writing.begin(call, attempt, batch, batch.changes or [])
