"""The preview: who is in reach, and each one's chances. Nothing is rolled, spent or stored."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from pydantic import BaseModel

from turn_undead.foundry.protocol.forms import field, form, read_form
from turn_undead.foundry.protocol.reach import reach_of
from turn_undead.foundry.protocol.replies import Step, showing
from turn_undead.foundry.protocol.scene_data import HOSTILE
from turn_undead.foundry.protocol.views import (
    Bin,
    Choice,
    Form,
    Histogram,
    Input,
    Row,
    Stat,
    bar,
    distinct,
    section,
    several,
    stat_list,
)
from turn_undead.foundry.record.attempt import Open
from turn_undead.foundry.record.call import Call, Refusal, rules_of
from turn_undead.foundry.scene.choice_of_rules import rule_titles
from turn_undead.foundry.scene.scene import Scene
from turn_undead.foundry.turning import gates, left_out
from turn_undead.foundry.turning.click import new_attempt
from turn_undead.foundry.turning.context import AttemptContext
from turn_undead.foundry.turning.report import not_applied
from turn_undead.rules.catalogue import OWN_CHART, is_evil, powers_for, powers_of
from turn_undead.rules.eligibility import Eligibility
from turn_undead.rules.estimate import exact_or_estimated
from turn_undead.rules.odds import Odds
from turn_undead.rules.outcomes import MEANINGS, Outcome
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.powers import Power, hit_dice_of
from turn_undead.rules.rule_set import RuleSet
from turn_undead.rules.saves import at_level
from turn_undead.rules.verdict import Cleric, Creature
from turn_undead.systems.overrides import Level, Modifier

LEAST_CHANCE = 0.0005
"""A histogram ends where the chances fall below this."""


class WhatIf(BaseModel, defer_build=True):
    level: Level | None = None
    modifier: Modifier | None = None


def show(call: Call) -> Step:
    if call.event.aim is None:
        raise Refusal("scene_not_in_view")
    scene = Scene(call)
    cleric = scene.token(call.event.token)
    typed = call.event.answer.values if call.event.answer else {}
    rules = rules_of(call.request, typed.get("rules"))
    asked_for = typed.get("power", call.event.power or "")
    power = powers_of(rules).get(asked_for) or _likeliest(call, scene, rules)
    what_if, problems = read_form(WhatIf, typed)

    inputs = _inputs(call, scene, rules, power, typed)
    shown = form("preview", [], [say("Ask.preview", name=cleric.name)], inputs, problems)
    shown["live"] = True
    shown["reach"] = reach_of(power.area, call.request.settings.range)
    if what_if:
        _draw(shown, _supposing(call, scene, power, rules, what_if))
    return showing(shown)


def _likeliest(call: Call, scene: Scene, rules: RuleSet) -> Power:
    cleric = scene.token(call.event.token)
    facts = scene.facts[cleric.id]
    is_hostile = cleric.disposition == HOSTILE
    evil = is_evil(rules, facts, is_hostile)
    friends_are_turned = gates.friends_are_turned(call, scene, cleric)
    own = powers_for(rules, facts, is_hostile if evil is None else evil, friends_are_turned)
    return own[0] if own else rules.turning


def _inputs(
    call: Call, scene: Scene, rules: RuleSet, power: Power, typed: Mapping[str, str]
) -> list[Input]:
    titles = rule_titles()
    if not call.request.chart:
        del titles[OWN_CHART]
    rule_sets = [Choice(value=name, label=title) for name, title in titles.items()]
    powers = [Choice(value=each.name, label=each.title) for each in rules.powers]
    level = power.class_level(scene.facts[call.event.token or ""])
    return [
        field("rules", {"rules": rules.name}) | {"choices": rule_sets},
        Input(name="power", label=say("Field.power_used"), value=power.name, choices=powers),
        field("level", typed) | {"placeholder": level or ""},
        field("modifier", typed) | {"placeholder": str(scene.modifier)},
    ]


def _supposing(
    call: Call, scene: Scene, power: Power, rules: RuleSet, what_if: WhatIf
) -> AttemptContext:
    """An attempt that is never stored, by a cleric who has a holy symbol."""
    attempt = new_attempt(call, scene, power)
    assert call.event.aim
    stage = Open(
        kind="open", rules=rules.name, aim=call.event.aim, gm_aimed=True, user=call.request.sender
    )
    stage.included = call.event.tokens or []
    stage.facts[attempt.token] = {"level": what_if.level}
    facts = replace(scene.facts[attempt.token], holy_symbol=True)
    scene.facts[attempt.token] = at_level(facts, what_if.level) if what_if.level else facts
    if what_if.modifier is not None:
        scene.modifier = what_if.modifier
    return AttemptContext(call, scene, attempt, stage)


def _draw(shown: Form, context: AttemptContext) -> None:
    cleric = context.cleric()
    if not isinstance(cleric, Cleric):
        lacks_a_level = cleric in ("no_level", "low_level", "level_too_high")
        if lacks_a_level:
            shown["problems"].append(say("Ask.preview_level", name=context.token.name))
        else:
            shown["problems"].append(_lacking(cleric, [context.token.name]))
        return
    eligible = context.find_eligible(cleric)
    outsiders = {
        id: why for id, why in eligible.left_out.items() if not context.scene.tokens[id].owners
    }
    sections = (not_applied(context), left_out.section_of(context.scene, outsiders))
    shown["sections"] = [each for each in sections if each["rows"]]
    shown["notes"] += context.power.sums(context.facts, cleric)
    lacking: dict[str, list[Text]] = defaultdict(list)
    for id, facts in eligible.missing.items():
        for fact in facts:
            lacking[fact].append(context.scene.tokens[id].name)
    shown["notes"] += [_lacking(fact, names) for fact, names in lacking.items()]
    if not eligible.creatures:
        shown["notes"].append(say("Ask.nobody_in_reach"))
        return
    if eligible.only_chosen:
        shown["notes"].append(say("Note.only_chosen"))
    settings = context.call.request.settings
    odds, plays = exact_or_estimated(context.power, cleric, eligible.creatures, settings)
    if plays:
        shown["notes"].append(say("Ask.estimate", plays=plays))
    outcomes = [each for each in context.power.outcomes if MEANINGS[each].is_visible]
    shown["stats"] = stat_list({"dc": cleric.dc or None})
    shown["stats"] += [_expected(odds, outcome) for outcome in outcomes]
    shown["histograms"] = [_histogram(odds, each) for each in outcomes if odds.expected(each)]
    shown["sections"].insert(0, section("in_reach", _rows(context, cleric, eligible, odds)))


def _lacking(fact: str, names: list[Text]) -> Text:
    return say("Ask.preview_lacks", field=say(f"Field.{fact}"), names=distinct(names))


def _expected(odds: Odds, outcome: Outcome) -> Stat:
    label = say("Stat.expected", outcome=say(f"Outcome.{outcome}"))
    return {"label": label, "value": round(float(odds.expected(outcome)), 1)}


def _histogram(odds: Odds, outcome: Outcome) -> Histogram:
    chances = {number: float(chance) for number, chance in odds.counts[outcome].items()}
    tallest = max(chances.values())
    likely = [number for number, chance in chances.items() if chance >= LEAST_CHANCE]
    bins = [
        Bin(
            number=number,
            chance=round(chances.get(number, 0), 4),
            height=round(chances.get(number, 0) / tallest, 3),
        )
        for number in range(min(likely), max(likely) + 1)
    ]
    title = say("Section.how_many", outcome=say(f"Outcome.{outcome}"))
    return {"title": title, "style": MEANINGS[outcome].style, "bins": bins}


def _rows(context: AttemptContext, cleric: Cleric, eligible: Eligibility, odds: Odds) -> list[Row]:
    """Namesakes with the same details and chances share a row."""
    alike: dict[tuple[str, str], list[Creature]] = defaultdict(list)
    for creature in eligible.creatures:
        name = context.scene.tokens[creature.id].name
        said = _details(context.power, cleric, creature), bar(odds.creatures[creature.id])
        alike[name, repr(said)].append(creature)
    rows = []
    for (name, _), creatures in alike.items():
        first = creatures[0]
        count = len(creatures)
        token = context.scene.tokens[first.id]
        label = several(name, count) if count > 1 else context.secrets.for_gm(token)
        details = _details(context.power, cleric, first)
        chances = bar(odds.creatures[first.id])
        rows.append(Row(token=first.id, label=label, details=details, bar=chances, count=count))
    return rows


def _details(power: Power, cleric: Cleric, creature: Creature) -> list[Text]:
    details = hit_dice_of(creature)
    if needed := power.needed(cleric, creature):
        details.append(needed)
    details += [say(f"Trait.{trait}") for trait in creature.traits]
    if creature.legendary_uses:
        details.append(say("Detail.legendary", count=creature.legendary_uses))
    return details
