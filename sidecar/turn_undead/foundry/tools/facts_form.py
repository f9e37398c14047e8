"""Turning facts: a form that shows what was read from the sheets, and overrides it."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from turn_undead.foundry.protocol.forms import choices, form, read_form
from turn_undead.foundry.protocol.replies import Step, Write
from turn_undead.foundry.protocol.requests import FollowUp, FormAnswer, Place
from turn_undead.foundry.protocol.views import Input
from turn_undead.foundry.record.record import FORMAT
from turn_undead.foundry.record.work import Refusal, Work
from turn_undead.foundry.scene.board import Board
from turn_undead.rules.dice import Save
from turn_undead.rules.facts import Facts
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.rule_set import RuleSet
from turn_undead.systems.overrides import AS_ON_THE_SHEET, Overrides, overridden, overrides_in_force
from turn_undead.systems.sheet import Sheet


class Subject(NamedTuple):
    name: str
    sheet: Sheet
    base: str
    token: str | None = None
    linked: bool = True

    @property
    def overrides(self) -> dict[str, Any]:
        in_force = overrides_in_force(self.sheet)
        return in_force["actor"] | in_force["token"]


def override_write(uuid: str, values: Mapping[str, Any]) -> Write:
    """Merged into what is there. None takes an override away."""
    return {
        "place": Place(kind="flag", uuid=uuid, key="overrides"),
        "value": {**values, "version": FORMAT},
    }


def shown_value(value: object) -> Text:
    return say(f"Choice.{_as_typed(value)}") if isinstance(value, bool) else str(value)


def edit(work: Work) -> Step:
    subjects, answer, notes = _subjects(work), work.request.given.answer, list[Text]()
    if answer and answer.button is None:
        return {"answer": {"done": False}}
    if answer:
        typed = {name: value for name, value in answer.values.items() if name in answer.changed}
        given, notes = read_form(Overrides, typed)
        if given is not None:
            values = {
                name: getattr(given, name) for name in typed if name in Overrides.model_fields
            }
            if step := _save(work, subjects, values, for_all=answer.button != "for_token"):
                return step
            notes = [say("Form.not_saved")]

    rules = work.rules()
    facts = [work.system.read(subject.sheet, work.request.system_settings) for subject in subjects]
    # What is overridden always shows, even where this rule set makes no use of it.
    used = {
        *rules.creature_facts,
        *rules.cleric_facts,
        *(name for each in subjects for name in each.overrides),
    }
    inputs = [
        _input(work, rules, name, subjects, facts, answer)
        for name in Overrides.model_fields
        if name in used
    ]
    each_its_own = any(not subject.linked for subject in subjects)
    intro = say("Ask.facts", names=list(dict.fromkeys(subject.name for subject in subjects)))
    buttons = ["for_token", "for_actor"] if each_its_own else ["save"]
    return {"question": {"form": form("facts", buttons, [intro, *notes], inputs)}}


def mark(work: Work, undead: bool) -> Step:
    subjects = _subjects(work)
    if step := _save(work, subjects, {"undead": undead}, for_all=True):
        return step
    raise Refusal("not_saved")


def _subjects(work: Work) -> list[Subject]:
    if actor := work.request.actor:
        return [Subject(actor.sheet.get("name", ""), actor.sheet, actor.uuid)]
    if work.event.actor:
        raise Refusal("token_gone")
    table = Board(work)
    tokens = [table.tokens[id] for id in work.event.tokens or () if id in table.tokens]
    if not tokens:
        raise Refusal("token_gone")
    return [
        Subject(
            token.name,
            table.scene.sheets[token.sheet],
            token.base,
            token.uuid,
            bool(token.linked_actor),
        )
        for token in tokens
    ]


def _save(
    work: Work, subjects: Sequence[Subject], values: Mapping[str, Any], for_all: bool
) -> Step | None:
    """Write, and then confirm from the sheets as they have become. None if the values did not arrive."""
    if not values:
        return {"answer": {"done": True, "message": say("Done.nothing_changed")}}
    if work.request.given.follow_up.phase == "written":
        if any(
            subject.overrides.get(name) != value
            for subject in subjects
            for name, value in values.items()
        ):
            return None
        names: list[Text] = list(dict.fromkeys(subject.name for subject in subjects))
        fields: list[Text] = [
            say(
                "Label.field_of",
                name=say(f"Field.{name}"),
                field=say("Choice.unset") if value is None else shown_value(value),
            )
            for name, value in values.items()
        ]
        return {"answer": {"done": True, "message": say("Done.facts", names=names, fields=fields)}}

    writes: dict[str, Mapping[str, Any]] = {}
    for subject in subjects:
        if for_all or subject.linked:
            writes[subject.base] = values
            own = subject.sheet.get("token_overrides", {})
            if subject.token and any(own.get(name) is not None for name in values):
                writes[subject.token] = dict.fromkeys(values)
        elif subject.token:
            inherited = subject.sheet.get("actor_overrides", {})
            writes[subject.token] = {
                name: AS_ON_THE_SHEET
                if value is None and inherited.get(name) is not None
                else value
                for name, value in values.items()
            }
    work.writes += [override_write(uuid, each) for uuid, each in writes.items()]
    return {"follow_up": FollowUp(phase="written")}


def _input(
    work: Work,
    rules: RuleSet,
    name: str,
    subjects: Sequence[Subject],
    facts: Sequence[Facts],
    answer: FormAnswer | None,
) -> Input:
    current = {_as_typed(subject.overrides.get(name)) for subject in subjects}
    hints = {
        repr(hint): hint
        for pair in zip(subjects, facts, strict=True)
        if (hint := _hint(work, rules, name, *pair))
    }
    initial = current.pop() if len(current) == 1 else "mixed"
    typed = answer.values.get(name, initial) if answer else initial
    hint = next(iter(hints.values())) if len(hints) == 1 else say("Read.differs")
    made: Input = {
        "name": name,
        "label": say(f"Field.{name}"),
        "value": typed,
        "initial": initial,
        "hint": hint,
    }
    if Overrides.model_fields[name].annotation == bool | None:
        made["choices"] = choices("", "true", "false", *(["mixed"] if initial == "mixed" else []))
    elif initial == "mixed":
        made["value"], made["initial"] = (typed.replace("mixed", "…"), "…")
    return made


def _hint(work: Work, rules: RuleSet, name: str, subject: Subject, facts: Facts) -> Text:
    # The DC follows from other facts, so it shows what their overrides make of it.
    others = {fact: value for fact, value in subject.overrides.items() if fact != "dc"}
    value = (
        rules.base_dc(overridden(facts, others, "actor"))
        if name == "dc"
        else _as_read(work, rules, facts).get(name)
    )
    source = (
        facts.sources[name].word
        if name in facts.sources
        else "formula"
        if name == "dc"
        else "default"
    )
    read = (
        say("Read.nothing")
        if value is None
        else say("Read.value", value=shown_value(value), source=say(f"Source.{source}"))
    )
    scope = next(
        (scope for scope, names in overrides_in_force(subject.sheet).items() if name in names), None
    )
    return say(f"Read.set_on_{scope}", read=read) if scope else read


def _as_read(work: Work, rules: RuleSet, facts: Facts) -> dict[str, object]:
    save: Save = rules.creature("", facts, work.request.settings).save
    return {
        "undead": facts.undead,
        "hit_dice": facts.hit_dice,
        "challenge": facts.challenge,
        "hit_points": facts.hit_points,
        "save_modifier": save.bonus if rules.save_of(facts) else None,
        "advantage": save.advantage,
        "disadvantage": save.disadvantage,
        "immune": facts.is_immune,
        "speed": None if facts.speed is None else f"{facts.speed:.3g}",
        "level": facts.level,
        "proficiency": facts.proficiency,
        "wisdom_modifier": facts.modifier("wisdom"),
        "holy_symbol": facts.holy_symbol,
    }


def _as_typed(value: object) -> str:
    return "" if value is None else str(value).lower()
