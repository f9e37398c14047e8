"""What the module may send, and the pieces of which replies are made."""

from fractions import Fraction
from itertools import product

import pytest
from pydantic import ValidationError

from turn_undead.foundry.protocol import forms, replies, throws, uuids, views
from turn_undead.foundry.protocol.message import MAX_KEYS, Message
from turn_undead.foundry.protocol.requests import Request, Settings
from turn_undead.foundry.protocol.scene_data import SceneData, WallData
from turn_undead.foundry.record.stored import Stored
from turn_undead.rules.dice import Dice
from turn_undead.rules.phrases import say
from turn_undead.rules.verdict import Roll

UNKNOWN_KEY = ("extra_forbidden", "unexpected_keyword_argument")
EVENT = {"system": "dnd5e", "event": {"kind": "upkeep", "id": "a"}, "sender": "gm", "tab": "t"}


def errors_of(model, data):
    try:
        model.model_validate(data)
    except ValidationError as error:
        return error.errors()
    return []


def models(base):
    return [model for each in base.__subclasses__() for model in (each, *models(each))]


def test_a_flood_of_unknown_keys_is_one_error_and_not_one_for_each():
    counts = [
        len(errors_of(Settings, dict.fromkeys(map(str, range(keys)))))
        for keys in (MAX_KEYS, MAX_KEYS + 1)
    ]
    assert counts == [MAX_KEYS, 1]


@pytest.mark.parametrize("base", [Message, Stored])
def test_a_long_collection_is_refused_at_its_first_fault(base):
    bad = object()
    keys = dict.fromkeys(map(str, range(MAX_KEYS + 1)), bad)
    floods = [keys, list(keys.values()), {"roll": list(keys.values())}]
    listed_at_length = set()
    for model in models(base):
        for name, flood in product(model.model_fields, floods):
            errors = errors_of(model, {name: flood})
            faults = [each for each in errors if each["type"] not in UNKNOWN_KEY]
            if len(faults) > MAX_KEYS:
                listed_at_length.add(f"{model.__name__}.{name}")
    assert listed_at_length == set()


@pytest.mark.parametrize(
    ("ids", "sheet", "is_valid"), [("ab", 0, True), ("ab", 1, False), ("aa", 0, False)]
)
def test_each_token_has_an_id_of_its_own_and_a_sheet_that_was_sent(ids, sheet, is_valid):
    tokens = [{"id": id, "uuid": "", "actor": "", "base": "", "sheet": sheet} for id in ids]
    scene = {"id": "crypt", "uuid": "Scene.crypt", "sheets": ["{}"], "tokens": tokens}
    assert (not errors_of(SceneData, scene)) == is_valid


@pytest.mark.parametrize(("typed", "read"), [(-5, 0), (0, 0), (0.5, 0.5)])
def test_a_negative_range_counts_as_none(typed, read):
    assert Settings(range=typed).range == read


@pytest.mark.parametrize(("clock", "setting", "seconds"), [(12, 60, 12), (0, 60, 60), (0, 0, 6)])
def test_a_round_is_the_game_systems_or_else_the_gms_or_else_six_seconds(clock, setting, seconds):
    table = {"gms": [], "round_time": clock, "settings": {"seconds_per_round": setting}}
    assert Request.model_validate(EVENT | table).round_seconds == seconds


@pytest.mark.parametrize(
    ("door", "state", "blocks", "kind"),
    [(1, 0, True, "shut"), (1, 1, False, "shut"), (1, 2, True, "fast"), (2, 0, True, "fast")],
    ids=["shut", "open", "locked", "secret"],
)
def test_doors_are_read_as_foundry_numbers_them(door, state, blocks, kind):
    wall = WallData(c=(0, 0, 0, 100), door=door, ds=state)
    assert (wall.blocks(None), wall.read().door) == (blocks, kind)


@pytest.mark.parametrize(
    ("uuid", "scene", "id"),
    [
        ("Scene.crypt.Token.ghoul", "crypt", "ghoul"),
        ("Scene.crypt.Token.ghoul.Actor.kind", "crypt", "kind"),
        ("Actor.lich", None, "lich"),
    ],
)
def test_a_uuid_names_its_scene_and_its_document(uuid, scene, id):
    assert (uuids.scene_in(uuid), uuids.id_in(uuid)) == (scene, id)


@pytest.mark.parametrize(
    ("pool", "totals"),
    [
        ([1, 6], {"turning": 20, "pool": 7}),
        ([0, 6], None),
        ([1, 7], None),
        ([6], None),
        ([1, 1, 1], None),
    ],
)
def test_a_players_dice_count_only_if_every_one_could_show_that(pool, totals):
    rolls = [Roll("turning", Dice(1, 20)), Roll("pool", Dice(2, 6))]
    assert throws.totals_shown({"turning": [20], "pool": pool}, rolls) == totals


def test_physical_dice_are_asked_for_if_any_roll_of_the_throw_is_worth_it():
    save, minutes = Roll("save", Dice(1, 20)), Roll("minutes", Dice(6, 6), by_hand=False)
    assert [throws.throw_of(each)["by_hand"] for each in ([save, minutes], [minutes])] == [
        True,
        False,
    ]


def test_a_button_carries_only_the_conditions_that_it_was_given():
    plain = {"action": "undo", "label": say("Action.undo")}
    conditions = {"tokens": ["ghoul"], "needs_part": "archive a", "needs_flight": "a"}
    assert (views.button("undo"), views.button("undo", **conditions)) == (plain, plain | conditions)


def test_a_bar_has_the_outcomes_that_show_to_a_hundredth_of_a_percent():
    chances = dict.fromkeys(("resisted", "turned", "destroyed"), Fraction(1, 3))
    assert [(each["title"], each["chance"]) for each in views.bar(chances)] == [
        (say("Outcome.destroyed"), 0.3333),
        (say("Outcome.turned"), 0.3333),
    ]


def test_a_blank_choice_has_a_label_and_a_form_leaves_its_click_unfinished():
    form = forms.form("facts", ["", "save"])
    assert [each["label"] for each in form["buttons"]] == [say("Choice.unset"), say("Choice.save")]
    assert replies.showing(form)["answer"] == {"done": False, "form": form}


def test_what_is_left_out_of_stored_data_reads_as_nothing_but_for_the_usual_flight():
    """Defaults are not stored, so to change one is to change every saved world."""
    defaults = {
        name: field.default
        for model in models(Stored)
        for name, field in model.model_fields.items()
        if isinstance(field.default, int | float) and field.default
    }
    assert defaults == {"pace": 1, "keep_away_feet": 10, "round_seconds": 6, "feet_per_unit": 1}
