"""The two cards of a turning: results for everyone, and the reasons for the GM."""

from turn_undead.foundry.attempt import Attempt
from turn_undead.foundry.muster import Reason, is_public
from turn_undead.foundry.replies import Card, Row, Section, Text, card, say
from turn_undead.foundry.requests import HOSTILE, Token
from turn_undead.foundry.table import Table
from turn_undead.rules.turning import Outcome, Result, Verdict

LISTED: tuple[Outcome, ...] = ("destroyed", "turned", "resisted", "unaffected", "untargeted")
UNTOUCHED = ("unaffected", "untargeted")


def public_card(attempt: Attempt, verdict: Verdict) -> Card:
    has_saves = attempt.rules.has_saves
    rows: dict[Outcome, list[Row]] = {outcome: [] for outcome in LISTED}
    spent_in_secret = 0
    for result in verdict.results:
        token, outcome = attempt.muster.candidates[result.creature.id].token, result.outcome
        if not is_public(token, attempt.turn):
            spent_in_secret += 0 if outcome in UNTOUCHED else result.creature.hit_dice.number
            continue
        if outcome in UNTOUCHED and token.disposition != HOSTILE:
            continue  # Nothing happened to it, so its disguise holds.
        if outcome == "untargeted" and not has_saves:
            outcome = "unaffected"  # "Beaten, but not reached" would hint at its hit dice.
        details: list[Text] = [say("Detail.minutes", minutes=result.minutes)] if result.minutes else []
        rows[outcome].append(
            {"token": token.id, "label": attempt.labels.for_players(token), "details": details}
        )

    sections: list[Section] = [
        {
            "style": outcome,
            "title": say(f"Outcome.{outcome}"),
            "rows": listed,
            "folded": outcome in UNTOUCHED and len(listed) > 6,
        }
        for outcome, listed in rows.items()
    ]
    # Under one-roll rules, what is left of the pool would give hit dice away.
    stats = _stats(verdict) | {"unspent": verdict.unspent + spent_in_secret if has_saves else None}
    notes = _notes(attempt, verdict)
    return card(say("Card.turning", name=attempt.cleric_name), stats, notes, sections)


def gm_card(attempt: Attempt, verdict: Verdict) -> Card:
    rows: list[Row] = []
    for result in verdict.results:
        token, _, traits = attempt.muster.candidates[result.creature.id]
        details = [say(f"Outcome.{result.outcome}"), *_working(result)]
        if result.outcome != "untargeted":
            details += [say(f"Trait.{trait}") for trait in traits]
        if not is_public(token, attempt.turn):
            details.append(say("Detail.unseen"))
        rows.append({"token": token.id, "label": attempt.labels.for_gm(token), "details": details})

    facts = attempt.table.facts[attempt.table.actor.sheet]
    overridden = [name for name, source in facts.sources.items() if source in ("actor", "token")]
    notes: list[Text] = [say("Note.overridden")] if {*overridden} - {"holy_symbol"} else []
    working: Section = {
        "style": "working",
        "title": say("Section.saves" if attempt.rules.has_saves else "Section.needed"),
        "rows": rows,
        "folded": attempt.rules.has_saves,
    }
    return card(
        say("Card.gm", name=attempt.table.actor.name),
        {"level": attempt.cleric.level} | _stats(verdict) | {"reach": None, "unspent": verdict.unspent},
        attempt.warnings + notes,
        [working, left_out_section(attempt.table, attempt.muster.left_out)],
    )


def left_out_section(table: Table, left_out: list[tuple[Token, Reason]]) -> Section:
    groups: dict[tuple[str, int, Reason], list[Token]] = {}
    for token, reason in left_out:
        groups.setdefault((token.name, token.sheet, reason), []).append(token)
    rows: list[Row] = []
    for (name, sheet, reason), tokens in groups.items():
        presumed = reason == "living" and table.facts[sheet].presumed_living
        rows.append(
            {
                "token": tokens[0].id,
                "label": name if len(tokens) == 1 else f"{name} ×{len(tokens)}",
                "details": [say(f"Reason.{'presumed_living' if presumed else reason}")],
                "markable": presumed or reason == "unsure",
            }
        )
    return {"style": "left-out", "title": say("Section.left_out"), "rows": rows}


def _stats(verdict: Verdict) -> dict[str, Text | None]:
    reach = None if verdict.roll is None else str(verdict.reach or 0)
    return {"roll": verdict.roll, "reach": reach, "pool": verdict.pool, "dc": verdict.dc}


def _notes(attempt: Attempt, verdict: Verdict) -> list[Text]:
    notes = attempt.warnings
    if not attempt.rules.has_saves:
        notes.append(say("Note.only_chosen" if attempt.muster.only_chosen else "Note.all_in_sight"))
    elif all(each.creature.hit_dice.number > verdict.pool for each in verdict.results):
        notes.append(say("Note.pool_too_small"))
    return notes


def _working(result: Result) -> list[Text]:
    """The numbers behind a result."""
    creature = result.creature
    working: list[Text] = [say("Detail.hit_dice", hit_dice=str(creature.hit_dice))]
    if isinstance(result.needed, int):
        working.append(say("Needed.roll", roll=result.needed))
    elif result.needed:
        working.append(say(f"Needed.{'never' if result.needed == '-' else result.needed}"))
    if (result.needed and result.outcome == "untargeted") or (result.needed, result.outcome) == (
        "D",
        "turned",
    ):
        working.append(say("Detail.pool_ran_out"))
    if result.total is not None and result.d20 is not None:
        working.append(say("Detail.save", total=result.total, d20=result.d20, bonus=str(creature.save.bonus)))
        if keep := creature.save.d20.keep:
            working.append(say("Field.advantage" if keep == "kh" else "Field.disadvantage"))
    if result.spent_legendary:
        working.append(say("Trait.legendary_resistance"))
    if result.minutes:
        working.append(say("Detail.minutes", minutes=result.minutes))
    return working
