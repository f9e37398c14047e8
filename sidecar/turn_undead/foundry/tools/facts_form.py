"""Turning facts. A creature's kind overrides its sheet, and its token overrides both."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

from turn_undead.foundry.protocol.forms import choices, form, read_form
from turn_undead.foundry.protocol.replies import Step, asking, finished, not_done
from turn_undead.foundry.protocol.requests import FormAnswer
from turn_undead.foundry.protocol.views import Choice, FieldGroup, FieldRow, Form, Input, distinct
from turn_undead.foundry.record.call import Call, Refusal, rules_of
from turn_undead.foundry.record.sheets import parse_sheet
from turn_undead.foundry.record.stored import id_for
from turn_undead.foundry.scene import rulings
from turn_undead.foundry.scene.scene import Scene
from turn_undead.foundry.tools.as_read import as_read
from turn_undead.rules.charts.columns import title_of
from turn_undead.rules.facts import Facts
from turn_undead.rules.phrases import Text, say
from turn_undead.rules.rule_set import RuleSet
from turn_undead.systems.overrides import (
    AS_ON_THE_SHEET,
    ClericOverrides,
    CreatureOverrides,
    Overrides,
    valid_overrides,
    with_stored_overrides,
)
from turn_undead.systems.prose import MAX_EXCERPT
from turn_undead.systems.sheet import Sheet

Scope = Literal["actor", "token"]
Edits = dict[Scope, dict[str, Any]]
MIXED = "…"
MARKS: dict[str, tuple[str, object]] = {
    "mark_undead": ("undead", True),
    "mark_living": ("undead", False),
    "reveal": ("revealed", True),
}


class Subject(NamedTuple):
    """A token or a sidebar actor whose facts the form edits."""

    name: str
    sheet: Sheet
    facts: Facts
    """As read from the sheet, without overrides."""
    uuids: dict[Scope, str]
    """The documents on which its overrides are kept."""
    is_its_kind: bool
    """It is an actor or a linked token, so the form need not offer fields for the token alone."""

    def stored(self, scope: Scope) -> dict[str, Any]:
        flag = self.sheet.get("actor_overrides", {})
        if scope == "token":
            flag = self.sheet.get("token_overrides", {})
        set_aside = {name: value for name, value in flag.items() if value == AS_ON_THE_SHEET}
        return valid_overrides(flag) | set_aside


def edit(call: Call) -> Step:
    subjects = _subjects(call)
    answer = call.answer_to("facts")
    if answer is None:
        return asking(_form(call, subjects))
    if answer.button is None:
        return not_done()
    edits, problems = _edits(answer)
    if problems:
        return asking(_form(call, subjects, answer, problems))
    if not any(edits.values()):
        return finished(say("Done.nothing_changed"))
    gives_a_bonus = _dismiss_with_the_bonus(call, subjects[0], edits)
    if not call.has_written("facts"):
        for uuid, values in _by_uuid(subjects, edits).items():
            rulings.write_overrides(call, uuid, values)
        return call.after_writing("facts")
    if not all(_has_arrived(subject, edits) for subject in subjects):
        return asking(_form(call, subjects, answer, [say("Form.not_saved")]))
    step = _saved(call, [subject.name for subject in subjects], edits["actor"] | edits["token"])
    if gives_a_bonus and call.named_attempt:
        step["answer"]["message"] = say("Done.bonus_given", saved=step["answer"]["message"])
    return step


def _dismiss_with_the_bonus(call: Call, cleric: Subject, edits: Edits) -> bool:
    """Whether the form was opened to give an item's bonus. If so, `edits` dismiss that item."""
    facts = with_stored_overrides(cleric.facts, cleric.sheet)
    if not _items_named(call, facts):
        return False
    is_for_the_token = edits["token"] or "dismissed" in cleric.stored("token")
    edits["token" if is_for_the_token else "actor"].setdefault("dismissed", _dismissed(call, facts))
    return True


def mark(call: Call) -> Step:
    """Store the one fact that a button on a card stands for."""
    scene = Scene(call)
    tokens = scene.named_tokens(call.event.tokens)
    first = scene.facts[tokens[0].id]
    fact, value = MARKS.get(call.event.kind) or ("dismissed", _dismissed(call, first))
    if not call.has_written("mark"):
        rulings.remember(call, scene, tokens, {fact: value})
        return call.after_writing("mark")
    facts = (scene.facts[token.id] for token in tokens)
    if not all(getattr(each, fact) == value and each.is_overridden(fact) for each in facts):
        raise Refusal("not_saved")
    return _saved(call, [token.name for token in tokens], {fact: value})


def _items_named(call: Call, facts: Facts) -> list[str]:
    """The cleric's items whose keys a button has put after the cleric's token."""
    return [name for name in facts.boosting_items if id_for(name) in (call.event.tokens or ())]


def _dismissed(call: Call, facts: Facts) -> str:
    """The items dismissed so far that the cleric still has, and those that the event names."""
    named = _items_named(call, facts)
    names = [each for each in facts.boosting_items if facts.is_dismissed(each) or each in named]
    dismissed = "; ".join(name.replace(";", ",") for name in names)
    if len(dismissed) > MAX_EXCERPT:
        raise Refusal("too_many_dismissed", limit=MAX_EXCERPT)
    return dismissed


def _saved(call: Call, names: Sequence[Text], values: Mapping[str, Any]) -> Step:
    """Say what was saved. If this began on a turning's card, that turning is then revised."""
    step = finished(say("Done.facts", names=distinct(names), fields=rulings.shown_values(values)))
    attempt = call.named_attempt
    if attempt and attempt.can_be_undone:
        step["answer"]["next"] = call.event.model_copy(update={"kind": "reconsider"})
    return step


def _subjects(call: Call) -> list[Subject]:
    def read(sheet: Sheet) -> Facts:
        return call.system.read(sheet, call.request.system_settings)

    if actor := call.request.actor:
        sheet = parse_sheet(actor.sheet)
        return [Subject(sheet.get("name", ""), sheet, read(sheet), {"actor": actor.uuid}, True)]
    if call.event.actor:
        raise Refusal("token_gone")
    scene = Scene(call)
    subjects = []
    for token in scene.named_tokens(call.event.tokens):
        sheet = scene.sheet_of(token)
        facts = read(sheet)
        uuids: dict[Scope, str] = {"actor": token.base, "token": token.uuid}
        subjects.append(Subject(token.name or facts.name, sheet, facts, uuids, token.is_linked))
    return subjects


def _edits(answer: FormAnswer) -> tuple[Edits, list[Text]]:
    """The new values of the fields that were changed, and any problems.

    A value of None takes an override away.
    """
    edits: Edits = {"actor": {}, "token": {}}
    problems: list[Text] = []
    for scope, values in edits.items():
        names = (name for name in Overrides.model_fields if f"{scope} {name}" in answer.changed)
        typed = {name: answer.values.get(f"{scope} {name}", "") for name in names}
        given, wrong = read_form(Overrides, typed)
        problems += wrong
        if given:
            values |= {name: getattr(given, name) for name in typed}
    return edits, distinct(problems)


def _by_uuid(subjects: Sequence[Subject], edits: Edits) -> dict[str, dict[str, Any]]:
    places = ((uuid, edits[scope]) for each in subjects for scope, uuid in each.uuids.items())
    return {uuid: values for uuid, values in places if values}


def _has_arrived(subject: Subject, edits: Edits) -> bool:
    return all(
        subject.stored(scope).get(name) == value
        for scope in subject.uuids
        for name, value in edits[scope].items()
    )


def _form(
    call: Call,
    subjects: Sequence[Subject],
    answer: FormAnswer | None = None,
    problems: Sequence[Text] = (),
) -> Form:
    rules = rules_of(call.request)
    needs_token_fields = any(not each.is_its_kind or each.stored("token") for each in subjects)
    scopes: list[Scope] = ["actor", "token"] if needs_token_fields else ["actor"]
    overridden = {name for each in subjects for scope in scopes for name in each.stored(scope)}
    # What is overridden always shows, even where this rule set makes no use of it.
    used = overridden.union(*(each.creature_facts + each.cleric_facts for each in rules.powers))
    in_force = [with_stored_overrides(each.facts, each.sheet) for each in subjects]
    are_clerics = any(facts.level or facts.character for facts in in_force)
    are_monsters = any(facts.undead or not (facts.level or facts.character) for facts in in_force)

    def group(
        title: str, model: type[CreatureOverrides | ClericOverrides], fits: bool
    ) -> FieldGroup:
        names = [name for name in model.model_fields if name in used]
        return FieldGroup(
            title=say(f"Section.{title}"),
            headings=[say(f"Scope.{scope}") for scope in scopes],
            rows=[_row(call, rules, name, subjects, scopes, answer) for name in names],
            folded=not (fits or problems or overridden.intersection(names)),
        )

    notes = [say("Ask.facts", names=distinct([subject.name for subject in subjects]))]
    if call.lacks_paths:
        notes.append(say("Ask.paths"))
    shown = form("facts", ["save"], notes, problems=problems)
    groups = [
        group("as_a_monster", CreatureOverrides, are_monsters),
        group("as_a_cleric", ClericOverrides, are_clerics),
    ]
    shown["groups"] = sorted(groups, key=lambda each: each["folded"])
    return shown


def _row(
    call: Call,
    rules: RuleSet,
    name: str,
    subjects: Sequence[Subject],
    scopes: Sequence[Scope],
    answer: FormAnswer | None,
) -> FieldRow:
    read = distinct([as_read(call, rules, name, each.sheet, each.facts) for each in subjects])
    return FieldRow(
        label=say(f"Field.{name}"),
        hint=read[0] if len(read) == 1 else say("Read.differs"),
        inputs=[_input(rules, name, scope, subjects, answer) for scope in scopes],
    )


def _input(
    rules: RuleSet, name: str, scope: Scope, subjects: Sequence[Subject], answer: FormAnswer | None
) -> Input:
    stored = [(each.name, each.stored(scope).get(name)) for each in subjects]
    written = {_as_typed(value) for _, value in stored}
    initial = written.pop() if len(written) == 1 else MIXED
    key = f"{scope} {name}"
    made = Input(
        name=key,
        label=say("Label.field_of", name=say(f"Field.{name}"), field=say(f"Scope.{scope}")),
        value=answer.values.get(key, initial) if answer else initial,
        initial=initial,
    )
    if initial == MIXED:
        values: list[Text] = [
            say("Label.field_of", name=who, field=rulings.shown_value(value))
            for who, value in stored
        ]
        made["hint"] = say("Read.mixed", values=distinct(values))
    elif initial == AS_ON_THE_SHEET:
        made["hint"] = say("Read.set_aside")
    if offered := _choices(rules, name):
        if all(choice["value"] != initial for choice in offered):
            offered.append(Choice(value=initial, label=initial))
        made["choices"] = offered
    return made


def _choices(rules: RuleSet, name: str) -> list[Choice]:
    blank = Choice(value="", label="—")
    if name == "column":
        columns = rules.turning.column_names()
        return [blank, *(Choice(value=each, label=title_of(each)) for each in columns)]
    is_yes_or_no = Overrides.model_fields[name].annotation == bool | None
    return [blank, *choices("true", "false")] if is_yes_or_no else []


def _as_typed(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else str(value)
