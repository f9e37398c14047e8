"""The `override` method: a form that shows what was read from a sheet, and from where, and overrides it."""

from turn_undead.foundry.forms import ask, choices, read_form
from turn_undead.foundry.replies import Input, OverrideValues, Step, Text, say
from turn_undead.foundry.requests import Override
from turn_undead.foundry.table import system_of
from turn_undead.rules.facts import Facts
from turn_undead.rules.turning import Options
from turn_undead.systems.overrides import Overrides, overridden, stored_overrides


def next_step(request: Override) -> Step:
    sheet = request.sheet
    on_actor = stored_overrides(sheet.get("actor_overrides"))
    facts = system_of(request).read(sheet, request.system_settings)
    current = on_actor
    if request.scope == "token":
        facts, current = overridden(facts, on_actor, "actor"), stored_overrides(sheet.get("token_overrides"))

    typed = {name: "" if value is None else str(value).lower() for name, value in current}
    problems: list[Text] = []
    if answer := request.answers.forms.get("override"):
        typed = answer.values
        given, problems = read_form(Overrides, typed)
        if given is not None:
            values: OverrideValues = dict(given)
            if request.scope == "token" and answer.button == "for_actor":
                merged = dict(on_actor) | {name: value for name, value in given if value is not None}
                return {"step": "overrides", "values": {"actor": merged, "token": dict.fromkeys(values)}}
            return {"step": "overrides", "values": {request.scope: values}}

    options = Options(magic_resistance=request.settings.magic_resistance)
    inputs = [
        _input(name, read, facts, typed.get(name, "")) for name, read in _as_read(facts, options).items()
    ]
    buttons = ["for_token", "for_actor"] if request.scope == "token" else ["save"]
    return ask(
        "override", buttons, inputs, [say(f"Ask.override_{request.scope}", name=facts.name), *problems]
    )


def _as_read(facts: Facts, options: Options) -> OverrideValues:
    save = facts.turning_save(options)
    return {
        "undead": facts.undead,
        "hit_dice": str(facts.hit_dice) if facts.hit_dice else None,
        "save_modifier": str(facts.save.bonus) if facts.save else None,
        "advantage": save.advantage,
        "disadvantage": save.disadvantage,
        "immune": facts.is_immune,
        "level": facts.level,
        "proficiency": facts.proficiency,
        "wisdom_modifier": facts.wisdom_modifier,
        "dc": facts.save_dc,
        "dc_bonus": facts.dc_bonus,
        "holy_symbol": facts.holy_symbol,
    }


def _input(name: str, read: str | int | bool | None, facts: Facts, typed: str) -> Input:
    source = facts.sources.get(name, "formula" if name == "dc" else "default")
    hint = say("Read.nothing")
    if read is not None:
        hint = say(
            "Read.value",
            value=say(f"Choice.{str(read).lower()}") if isinstance(read, bool) else read,
            source=source if "." in source else say(f"Source.{source}"),
        )
    field: Input = {"name": name, "label": say(f"Field.{name}"), "value": typed, "hint": hint}
    if Overrides.model_fields[name].annotation == bool | None:
        field["choices"] = choices("", "true", "false")
    return field
