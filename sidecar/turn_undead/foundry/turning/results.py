"""The cards of a finished turning: what happened, for everyone, and why, for the GM."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import NoReturn

from turn_undead.foundry.protocol.replies import Post
from turn_undead.foundry.protocol.requests import HOSTILE
from turn_undead.foundry.protocol.views import Card, Row, Section, button, card
from turn_undead.foundry.record.cards import attempt_flag, remembered_section
from turn_undead.foundry.record.record import id_for
from turn_undead.foundry.record.work import Refusal
from turn_undead.foundry.turning.changes import Plan
from turn_undead.foundry.turning.situation import Situation
from turn_undead.rules.eligibility import Muster, Reason
from turn_undead.rules.outcomes import Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.verdict import Cleric, Result, Verdict

LISTED: tuple[Outcome, ...] = ("destroyed", "turned", "resisted", "unaffected", "untargeted")
AFFECTED = ("destroyed", "turned")
UNFOLDED_ROWS = 6


class Results:
    def __init__(
        self, situation: Situation, cleric: Cleric, mustered: Muster, verdict: Verdict
    ) -> None:
        self._situation, self._cleric, self._mustered, self._verdict = (
            situation,
            cleric,
            mustered,
            verdict,
        )
        self._tokens, secrets = situation.table.tokens, situation.secrets
        self._seen = situation.rules.as_seen(verdict, self._is_public)
        shown = (
            [self._tokens[result.creature.id] for result in self._seen.results]
            if secrets.reaches_players
            else []
        )
        secrets.introduce(sorted(shown, key=lambda token: token.disposition != HOSTILE))
        secrets.keep_numbers()
        self.public_labels = {token.id: secrets.for_players(token) for token in shown}

    def posts(self, plan: Plan, gm_card: str) -> list[Post]:
        situation, attempt = self._situation, self._situation.attempt
        return [
            *situation.secrets.public_posts(
                attempt.id, self._public_card(plan), situation.cleric_name
            ),
            situation.work.for_gms(gm_card, self._gm_card(plan), attempt_flag(attempt, "applied")),
        ]

    def _is_public(self, result: Result) -> bool:
        # One that passes for living keeps its disguise unless something happens to it.
        token = self._tokens[result.creature.id]
        return self._situation.secrets.is_public(token) and (
            token.disposition == HOSTILE or result.outcome in AFFECTED
        )

    def _public_card(self, plan: Plan) -> Card:
        situation = self._situation
        rows: dict[Outcome, list[Row]] = {outcome: [] for outcome in LISTED}
        for result in self._seen.results:
            id = result.creature.id
            label = self.public_labels.get(id) or situation.secrets.for_gm(self._tokens[id])
            rows[result.outcome].append(
                {"token": id, "label": label, "details": self._duration(result, plan)}
            )
        sections: list[Section] = [
            {
                "style": outcome,
                "title": say(f"Outcome.{outcome}"),
                "rows": listed,
                "folded": outcome in ("unaffected", "untargeted") and len(listed) > UNFOLDED_ROWS,
            }
            for outcome, listed in rows.items()
        ]
        tally: list[Text] = [
            say(f"Tally.{each}", count=len(rows[each])) for each in LISTED[:-1] if rows[each]
        ]
        name = situation.cleric_name
        title = (
            say("Card.turning", name=name, results=tally)
            if tally
            else say("Card.to_no_effect", name=name)
        )
        notes = situation.rules.notes(self._seen) + (
            [say("Note.only_chosen")] if self._mustered.only_chosen else []
        )
        return card(title, situation.rules.figures(self._seen), notes, sections)

    def _gm_card(self, plan: Plan) -> Card:
        situation, cleric, rules = self._situation, self._cleric, self._situation.rules
        rows: list[Row] = []
        for result in self._verdict.results:
            token = self._tokens[result.creature.id]
            details = [say(f"Outcome.{result.outcome}"), *situation.power.explain(cleric, result)]
            if result.damage is not None:
                details.append(
                    say(
                        "Detail.damage", damage=result.damage, hit_points=result.creature.hit_points
                    )
                )
            details += self._duration(result, plan)
            if not self._is_public(result):
                details.append(say("Detail.unseen"))
            rows.append(
                {"token": token.id, "label": situation.secrets.for_gm(token), "details": details}
            )

        figures = {"level": cleric.level or None} | rules.figures(self._verdict)
        figures |= {
            "reach": None,
            "bonus": f"{situation.facts.dc_bonus:+d}" if situation.facts.dc_bonus else None,
            "place": f"{situation.table.modifier:+d}" if situation.table.modifier else None,
        }
        notes = [*plan.notes, *(say(f"Note.allowed_{each}") for each in situation.attempt.allowed)]
        if rules.resource and self._verdict.spends and not situation.resource:
            notes.append(say(f"Note.without_{rules.resource}"))
        if any(
            situation.facts.is_overridden(fact)
            for fact in ("level", "proficiency", "wisdom_modifier", "dc")
        ):
            notes.append(say("Note.overridden"))
        if not situation.secrets.is_public(situation.token):
            notes.append(say("Note.cleric_unseen"))

        anyone_flees = any(result.outcome == "turned" for result in self._verdict.results)
        moves = (
            [button("flee")]
            if anyone_flees and situation.work.request.settings.fleeing != "off"
            else []
        )
        return card(
            say("Card.gm_turning", name=situation.token.name, number=situation.attempt.number),
            figures,
            notes,
            [
                {"style": "working", "title": rules.title, "rows": rows},
                left_out_section(situation, _worth_telling(situation, self._mustered)),
                remembered_section(situation.attempt),
            ],
            [*moves, button("undo"), button("end_flights"), button("new_encounter")],
        )

    def _duration(self, result: Result, plan: Plan) -> list[Text]:
        if end := plan.ends.get(result.creature.id):
            return [
                say(
                    "Detail.minutes_kept",
                    minutes=math.ceil((end - self._situation.work.request.world_time) / 60),
                )
            ]
        if result.rounds:
            return [say("Detail.rounds", count=result.rounds)]
        return [say("Detail.minutes", minutes=result.minutes)] if result.minutes else []


def refuse_for_nobody(situation: Situation, mustered: Muster) -> NoReturn:
    """Players are told only what they already know. The GM is told why each creature was left out."""
    work, tokens = situation.work, situation.table.tokens
    left_out = {id: reason for id, reason in mustered.left_out.items() if not tokens[id].owners}
    in_sight = {id: reason for id, reason in left_out.items() if reason != "unseen"}
    reported = in_sight | _worth_telling(situation, mustered)
    if reported or situation.attempt.remembered:
        sections = [left_out_section(situation, reported), remembered_section(situation.attempt)]
        nobody = card(say("Card.nobody", name=situation.token.name), sections=sections)
        work.posts.append(work.for_gms(id_for(work.click, "nobody"), nobody))

    if mustered.only_chosen:
        raise Refusal("none_chosen")
    known = {
        reason
        for id, reason in in_sight.items()
        if work.request.by_gm or situation.secrets.is_public(tokens[id])
    }
    for reason in ("resisted_before", "already_fleeing"):
        if reason in known:
            raise Refusal(reason)
    raise Refusal("none_eligible" if known else "nobody_there")


def _worth_telling(situation: Situation, mustered: Muster) -> dict[str, Reason]:
    """Not the plainly living, the long dead or the unseen, unless somebody aimed at them."""
    chosen, table = set(situation.attempt.aim.chosen), situation.table

    def is_news(id: str, reason: Reason) -> bool:
        in_doubt = reason == "unsure" or (reason == "living" and table.facts[id].presumed_living)
        if reason in ("living", "unsure", "dead", "unseen"):
            return id in chosen or (in_doubt and table.tokens[id].disposition == HOSTILE)
        return True

    return {id: reason for id, reason in mustered.left_out.items() if is_news(id, reason)}


def left_out_section(situation: Situation, left_out: Mapping[str, Reason]) -> Section:
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    for id, reason in left_out.items():
        presumed = reason == "living" and situation.table.facts[id].presumed_living
        groups[situation.table.tokens[id].name, "presumed_living" if presumed else reason].append(
            id
        )
    rows: list[Row] = []
    for (name, why), ids in groups.items():
        label = name if len(ids) == 1 else say("Label.several", name=name, number=len(ids))
        rows.append({"token": ids[0], "label": label, "details": [say(f"Reason.{why}")]})
        if why in ("presumed_living", "unsure"):
            rows[-1]["buttons"] = [button("mark_undead", ids), button("mark_living", ids)]
    return {"style": "left-out", "title": say("Section.left_out"), "rows": rows}
