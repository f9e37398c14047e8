"""The cards of a finished turning: what happened, for everyone, and why, for the GM."""

import math
from collections.abc import Mapping

from turn_undead.foundry.protocol.replies import Post
from turn_undead.foundry.protocol.scene_data import HOSTILE, Token
from turn_undead.foundry.protocol.views import (
    Button,
    Card,
    Member,
    Row,
    Section,
    button,
    card,
    section,
)
from turn_undead.foundry.record.attempt import Applied
from turn_undead.foundry.record.cards import attempt_flag, undo_button
from turn_undead.foundry.record.record import undo_data_name
from turn_undead.foundry.record.stored import id_for
from turn_undead.foundry.record.undo_data import Case
from turn_undead.foundry.turning import left_out
from turn_undead.foundry.turning.context import AttemptContext
from turn_undead.foundry.turning.grouping import Groupable, as_row, outcome_section
from turn_undead.rules.catalogue import DEFAULT_POWER
from turn_undead.rules.outcomes import COMMAND, MEANINGS, PASSED_OVER, Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import Figures
from turn_undead.rules.verdict import Cleric, Result, RollsNeeded, SoFar, Verdict

Kept = Mapping[str, float]
"""By token, the seconds left of an earlier effect that outlasts the one just rolled."""

_SHOWN_ELSEWHERE = {"holy_symbol", "evil", "dc_bonus", "level_bonus", "pool_bonus"}
"""The overrides of a cleric that need no note."""
UNFOLDED_ITEMS = 2
UNFOLDED_CREATURES = 4
"""With more ordinary results than this, the GM's card shows only how many had each outcome."""


def number_those_shown(context: AttemptContext, verdict: Verdict) -> None:
    """Give the creatures on the public card their numbers. Do it before anything names them."""
    secrets = context.secrets
    if secrets.reaches_players:
        shown = (
            context.scene.tokens[each.creature.id] for each in as_seen(context, verdict).results
        )
        secrets.introduce(sorted(shown, key=lambda token: token.disposition != HOSTILE))
    secrets.keep_numbers()


def as_seen(context: AttemptContext, verdict: Verdict) -> Verdict:
    return context.power.as_seen(verdict, context.is_public)


class Report:
    def __init__(self, context: AttemptContext, cleric: Cleric, verdict: Verdict) -> None:
        self._context = context
        self._secrets = context.secrets
        self._cleric = cleric
        self._verdict = verdict
        self._seen = as_seen(context, verdict)

    def barred(self) -> list[str]:
        """The creatures that the cleric cannot try again. The cleric stands for everyone."""
        power = self._context.power
        barring = filter(power.bars_another_try, self._verdict.results)
        barred = [self._token(result).creature for result in barring]
        if power.ends_all_tries(self._seen):
            barred.append(self._context.attempt.cleric)
        return barred

    def rests_until(self) -> float | None:
        """A failure against one that nobody knew of must not show as a wait."""
        known = self._verdict._replace(
            results=list(filter(self._context.is_public, self._verdict.results))
        )
        minutes = self._context.power.rest_minutes(known)
        return self._context.call.request.world_time + 60 * minutes if minutes else None

    def posts(self, case: Case, kept: Kept, stage: Applied) -> list[Post]:
        context = self._context
        attempt = context.attempt
        public = self._public_card(case, kept)
        for_gms = self._gm_card(case, kept)
        return [
            *self._secrets.public_posts(
                stage.public_card or attempt.id, public, context.cleric_name
            ),
            context.call.for_gms(stage.gm_card, for_gms, attempt_flag(attempt, "applied")),
        ]

    def _token(self, result: Result) -> Token:
        return self._context.scene.tokens[result.creature.id]

    def _public_card(self, case: Case, kept: Kept) -> Card:
        context = self._context
        by_outcome = _by_outcome(self._seen.results)
        sections = [
            outcome_section(outcome, [self._public_entry(each, kept) for each in results])
            for outcome, results in by_outcome.items()
        ]
        tally: list[Text] = [
            say(f"Tally.{outcome}", count=len(results))
            for outcome, results in by_outcome.items()
            if outcome != PASSED_OVER
        ]
        has_worked = any(MEANINGS[outcome].is_visible for outcome in by_outcome)
        deed = context.power.deed(context.cleric_name, has_worked)
        if tally:
            title = say("Card.turning", deed=deed, results=tally)
        else:
            title = say("Card.to_no_effect", deed=deed)
        notes = context.power.notes(self._seen)
        # Whom the GM chose is told only where players know of one of them.
        if case.only_chosen and any(
            each.creature.id in context.chosen for each in self._seen.results
        ):
            notes.append(say("Note.only_chosen"))
        return card(title, self._figures(self._seen), notes, sections)

    def _public_entry(self, result: Result, kept: Kept) -> Groupable:
        """Unnamed creatures are grouped by their looks, since their kind is a secret."""
        token = self._token(result)
        label = self._secrets.public_label(token) or self._secrets.for_gm(token)
        member = Member(token=token.id, label=label, details=self._duration(result, kept))
        if self._secrets.shows_name(token):
            return Groupable(member, token.name, token.name)
        return Groupable(member, (token.art, token.width), say("Label.creature"))

    def _figures(self, verdict: Verdict) -> Figures:
        """The power's figures, with a total's parts before the total."""
        figures = self._context.power.figures(verdict)
        if verdict.roll is None or verdict.total in (None, verdict.roll):
            return figures | {"total": None}
        place = self._context.scene.modifier
        own = self._context.power.added(verdict) - place
        parts: Figures = {"roll": verdict.roll, "bonus": _signed(own), "place": _signed(place)}
        return parts | figures

    def _gm_card(self, case: Case, kept: Kept) -> Card:
        context = self._context
        figures: Figures = {
            "rules": context.rules.title,
            "used": None if context.power.name == DEFAULT_POWER else context.power.title,
            "level": self._cleric.level or None,
        }
        figures |= self._figures(self._verdict)
        figures.setdefault("bonus", _signed(self._cleric.bonus - context.scene.modifier))
        figures.setdefault("place", _signed(context.scene.modifier))
        outsiders = left_out.section_of(context.scene, case.left_out)
        outsiders["folded"] = not any("buttons" in row for row in outsiders["rows"])
        sections = [
            not_applied(context, is_crowded=len(self._verdict.results) > UNFOLDED_CREATURES),
            *self._gm_sections(kept),
            outsiders,
            section("remembered", case.stage.remembered),
        ]
        title = say("Card.gm_turning", name=context.token.name, number=context.attempt.number)
        return card(
            title,
            figures,
            [*case.notes, *self._notes_on_servants(case)],
            sections,
            self._buttons(case),
        )

    def _notes_on_servants(self, case: Case) -> list[Text]:
        """What a player gains by them, and whether the GM's ruling has passed the limit."""
        there = (
            each for each in self._verdict.results if self._context.scene.has(each.creature.id)
        )
        serving = [each for each in there if MEANINGS[each.outcome].starts is COMMAND]
        earlier = self._context.commanded_otherwise
        commanded = earlier + sum(each.creature.hit_dice.number for each in serving)
        limit = self._context.power.command_limit(self._cleric)
        notes: list[Text] = []
        if serving and self._context.token.owners:
            notes.append(say("Note.sight_and_sheet"))
        if commanded > limit and any(each.creature.id in case.overruled for each in serving):
            notes.append(say("Note.past_the_limit", commanded=commanded, limit=limit))
        return notes

    def _gm_sections(self, kept: Kept) -> list[Section]:
        def is_unusual(result: Result) -> bool:
            is_secret = result.outcome != PASSED_OVER and not self._context.is_public(result)
            is_news = is_secret and self._secrets.reaches_players
            return result.spent_legendary or result.overruled or is_news

        unusual = []
        for result in filter(is_unusual, self._verdict.results):
            row = as_row(self._gm_member(result, kept))
            row["details"].insert(0, say(f"Outcome.{result.outcome}"))
            unusual.append(row)
        sections = [section("unusual", unusual)]
        usual = [result for result in self._verdict.results if not is_unusual(result)]
        for outcome, results in _by_outcome(usual).items():
            entries = []
            for result in results:
                name = self._token(result).name
                entries.append(Groupable(self._gm_member(result, kept), name, name))
            ordinary = outcome_section(outcome, entries)
            ordinary["folded"] = len(usual) > UNFOLDED_CREATURES
            sections.append(ordinary)
        return sections

    def _gm_member(self, result: Result, kept: Kept) -> Member:
        token = self._token(result)
        details: list[Text] = [say("Detail.overruled")] if result.overruled else []
        details += self._context.power.explain(self._cleric, result)
        if result.remark:
            details.append(say(f"Detail.{result.remark}"))
        if result.damage is not None:
            hit_points = result.creature.hit_points
            details.append(say("Detail.damage", damage=result.damage, hit_points=hit_points))
        details += self._duration(result, kept)
        if not self._context.is_public(result):
            details.append(say("Detail.unseen"))
        member = Member(token=token.id, label=self._secrets.for_gm(token), details=details)
        if not self._context.scene.has(token.id):
            return member
        undo_data = undo_data_name(self._context.attempt.id)
        member["edit"] = button("overrule", [token.id], needs_part=undo_data)
        if self._secrets.public_label(token) and not self._secrets.shows_name(token):
            member["reveal"] = button("reveal", [token.id])
        return member

    def _buttons(self, case: Case) -> list[Button]:
        context = self._context
        attempt = context.attempt
        started = {MEANINGS[result.outcome].starts for result in self._verdict.results}
        kinds = [kind for kind in started if kind]
        buttons = []
        if any(kind.moves for kind in kinds) and context.call.request.settings.fleeing != "off":
            buttons.append(button("flee", needs_flight=attempt.id))
        if hindering := [kind for kind in kinds if kind.hinders]:
            moves = any(kind.moves for kind in kinds)
            label = say("Action.end_flights" if moves else f"Action.end_{hindering[0].name}")
            buttons.append(button("end_flights", label=label, needs_flight=attempt.id))
        if any(kind.serves for kind in kinds):
            buttons.append(button("servants"))
        if self._did_the_cleric_roll(case):
            buttons.append(button("roll_again", needs_part=undo_data_name(attempt.id)))
        buttons.append(undo_button(attempt))
        if self.barred() or self.rests_until():
            buttons.append(button("new_encounter"))
        if self._secrets.reaches_players and context.cleric_name != context.token.name:
            label = say("Action.reveal_cleric", name=context.token.name)
            buttons.append(button("reveal", [context.token.id], label))
        return buttons

    def _did_the_cleric_roll(self, case: Case) -> bool:
        options = self._context.options
        first = self._context.power.resolve(self._cleric, case.creatures[:1], SoFar(), options)
        return isinstance(first, RollsNeeded) and any(roll.public for roll in first.rolls)

    def _duration(self, result: Result, kept: Kept) -> list[Text]:
        length: Text | None = None
        seconds = kept.get(result.creature.id)
        if result.rounds:
            round_seconds = self._context.call.round_seconds(self._context.power)
            rounds = math.ceil(seconds / round_seconds) if seconds else result.rounds
            length = say("Detail.rounds", count=rounds)
        elif result.minutes:
            length = say(
                "Detail.minutes", minutes=math.ceil(seconds / 60) if seconds else result.minutes
            )
        if length is None:
            return []
        return [say("Detail.kept", length=length) if seconds else length]


def not_applied(context: AttemptContext, is_crowded: bool = False) -> Section:
    """The cleric's items that speak of turning and count for nothing. Folded, they take a line."""
    names = context.power.not_applied(context.facts)
    rows = []
    for name in names:
        about = [context.token.id, id_for(name)]
        buttons = [button("facts", about, say("Action.give_bonus")), button("dismiss", about)]
        rows.append(Row(token="", label=name, details=[], buttons=buttons))
    made = section("not_applied", rows)
    if is_crowded or len(rows) > UNFOLDED_ITEMS:
        listed = say("Label.listed", names=list(names))
        made["title"] = say("Label.field_of", name=made["title"], field=listed)
        made["folded"] = True
    return made


def notes_on_the_cleric(context: AttemptContext, cleric: Cleric, verdict: Verdict) -> list[Text]:
    """For the GM. They are stored with the case, so a revision shows the same sums."""
    facts = context.facts
    keys = [f"allowed_{each}" for each in context.stage.allowed]
    if verdict.spends:
        keys += [f"without_{resource}" for resource, uses in context.costs.items() if not uses]
    numbers = set(context.power.cleric_facts) - _SHOWN_ELSEWHERE
    if any(map(facts.is_overridden, numbers)):
        keys.append("overridden")
    if not context.secrets.is_public(context.token):
        keys.append("cleric_unseen")
    sums = context.power.sums(context.facts_at_the_roll, cleric)
    return [*sums, *(say(f"Note.{key}") for key in keys)]


def _by_outcome(results: list[Result]) -> dict[Outcome, list[Result]]:
    listed = {
        outcome: [each for each in results if each.outcome == outcome] for outcome in MEANINGS
    }
    return {outcome: each for outcome, each in listed.items() if each}


def _signed(number: int) -> str | None:
    return f"{number:+d}" if number else None
