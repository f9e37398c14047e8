"""What all readers share: the lenient values, exports, speeds, formulas and overrides."""

import copy
from fractions import Fraction

import pytest

from standin import actors
from standin.actors import facts_of, item
from standin.world import merge
from turn_undead import words
from turn_undead.rules.dice import Bonus, Dice, Save
from turn_undead.systems import SYSTEMS, sheet
from turn_undead.systems.export import at, read_export, sheet_of
from turn_undead.systems.formula import parse_bonus
from turn_undead.systems.overrides import overridden, parse_challenge, valid_overrides
from turn_undead.systems.prose import excerpts_of, sentences_in
from turn_undead.systems.speeds import best_speed
from turn_undead.systems.system import Wanted

MONSTERS = [
    actors.dnd5e_monster(),
    actors.ose_monster("Ghoul"),
    actors.basic_fantasy_monster("Ghoul"),
    actors.shadowdark_monster(),
    actors.d35e_monster(),
    actors.ars_monster(),
]
CLERICS = [
    actors.dnd5e_cleric(),
    actors.ose_cleric(),
    actors.basic_fantasy_cleric(),
    actors.shadowdark_priest(),
    actors.d35e_cleric(),
    actors.ars_cleric(),
]


def changed(actor, changes):
    return facts_of(merge(copy.deepcopy(actor), changes))


@pytest.mark.parametrize("actor", MONSTERS + CLERICS)
def test_only_a_players_actor_is_a_character_and_no_sheet_is_presumed_living(actor):
    facts = facts_of(actor)
    is_a_cleric = actor in CLERICS
    assert (facts.character, bool(facts.level)) == (is_a_cleric, is_a_cleric)
    assert (facts.undead, facts.presumed_living) == (not is_a_cleric, False)


@pytest.mark.parametrize("monster", MONSTERS)
@pytest.mark.parametrize(
    ("written", "read"), [(1, (1, False)), (0, (None, True)), (-3, (None, True))]
)
def test_hit_points_are_read_where_they_are_written(monster, written, read):
    facts = changed(monster, {read_export(monster).system.hit_points: written})
    assert (facts.hit_points, facts.dead) == read


@pytest.mark.parametrize(
    ("read", "limit"),
    [(sheet.whole, 1000), (sheet.hit_points, 10**6), (sheet.level, 10**9), (sheet.number, 10**9)],
)
def test_a_number_beyond_all_reason_counts_as_blank(read, limit):
    assert (read(limit), read(limit + 1), read("lots"), read(True)) == (limit, None, None, None)


def test_a_list_gives_its_first_hundred_texts():
    assert (sheet.listed(["a", 1, "b"]), sheet.listed("a")) == (["a", "b"], [])
    assert len(sheet.listed(["a"] * 101)) == 100


def test_an_excerpt_has_160_characters_on_each_side_and_a_text_gives_twelve():
    assert excerpts_of("a" * 200 + "Undead" + "b" * 200, ["undead"]) == [
        "a" * 160 + "Undead" + "b" * 160
    ]
    assert excerpts_of("Turn-check", ["turn check"]) == ["Turn-check"]
    assert len(excerpts_of("undead " * 13, ["undead"])) == 12
    assert (excerpts_of("", ["undead"]), excerpts_of("Alive", ["undead"])) == (None, [])


def test_sentences_come_once_and_whole():
    excerpts = ["It is old. It reaches 5 ft. away", "old. It reaches 5 ft. away or more! ", 7]
    assert sentences_in(excerpts) == ["It is old", "It reaches 5 ft. away or more"]


def test_an_export_is_cut_down_to_what_is_wanted():
    system = {"a": 0, "b": False, "c": "", "d": {"e": 1}, "f": [[1, "x"], "y"], "g": [], "h": True}
    wanted = Wanted(
        {key: f"system.{key}" for key in [*system, "missing"]} | {"count": "system.f.#"},
        items={"feat": {"id": "system.identifier"}, "loot": {}},
        descriptions={"loot": "system.description"},
        keywords=("undead",),
    )
    items = [item("feat", "Bite", "bite"), item("spell", "Light"), item("loot", "Bone"), "junk"]
    assert sheet_of(
        {"name": "Gnasher", "type": "npc", "system": system, "items": items}, wanted
    ) == {
        "name": "Gnasher",
        "type": "npc",
        "values": {"a": 0, "f": ["1,x", "y"], "h": True, "count": 2},
        "items": [
            {"name": "Bite", "type": "feat", "id": "bite"},
            {"name": "Bone", "type": "loot", "excerpts": []},
        ],
        "changes": [],
    }


@pytest.mark.parametrize(
    ("document", "path", "value"),
    [
        ({"data": {"a": [4, 5]}}, "system.a.1", 5),
        ({"data": {"a": 1}, "system": {"a": 2}}, "_source.system.a", 2),
        ({"data": 1}, "other", None),
        ({"a": "text"}, "a.#", None),
    ],
)
def test_a_path_leads_through_lists_and_the_older_key(document, path, value):
    assert at(document, path) == value


def test_an_export_that_names_no_system_is_known_by_its_paths_and_those_it_lacks():
    kin = merge(actors.dnd5e_monster(), {"system.attributes.bab": 0})
    assert [read_export(each).unknown_system for each in (actors.dnd5e_monster(), kin)] == [
        None,
        "",
    ]


@pytest.mark.parametrize("export", [[], {"system": {}}, {"items": []}])
def test_an_actor_has_both_a_system_and_items(export):
    with pytest.raises(ValueError, match="not an actor"):
        read_export(export)


def test_an_effect_adds_to_a_formula_with_its_dice():
    effect = {"changes": [{"key": "system.a", "mode": 2, "value": "1d4"}]}
    actor = {"system": {"a": 1}, "effects": [effect]}
    assert sheet_of(actor, Wanted({}, {"a": "system.a"}))["values"] == {"a": "1 + 1d4"}


def test_an_export_from_any_game_has_its_items_read():
    gnasher = {"name": "Gnasher", "system": {}, "items": [item("quirk", "Undead")]}
    assert facts_of(gnasher).undead is True


@pytest.mark.parametrize(
    ("path", "stored", "added", "value"),
    [
        ("system.traits.a", ["x"], "y", ["x", "y"]),
        ("system.traits.a", None, "y", ["y"]),
        ("system.traits.a", None, "2", 2),
        ("system.traits.a", 3, "y", 3),
        ("system.a", None, "y", None),
        ("system.a", "text", "2", "text"),
        ("system.a", 0, "2", 2),
        ("system.data.a", 1, "2", 3),
    ],
)
def test_an_effect_adds_a_number_to_a_number_and_a_text_to_a_list(path, stored, added, value):
    change = {"key": path.replace("system", "data"), "mode": 2, "value": added}
    actor = merge({"effects": [{"changes": [change]}]}, {path: stored})
    assert sheet_of(actor, Wanted({"a": path}))["values"].get("a") == value


@pytest.mark.parametrize(
    ("system", "transfer", "counts"),
    [
        ({"attunement": 0}, True, True),
        ({"attunement": 2}, True, True),
        ({"attunement": 1}, True, False),
        ({"stashed": True}, True, False),
        ({}, False, False),
    ],
)
def test_an_item_passes_an_effect_on_unless_it_is_put_away(system, transfer, counts):
    effect = {"transfer": transfer, "changes": [{"key": "luck"}]}
    actor = {"items": [item("equipment", "Cloak", **system) | {"effects": [effect]}]}
    assert bool(sheet_of(actor, Wanted({}, changes=("luck",)))["changes"]) is counts


@pytest.mark.parametrize(
    ("written", "feet"),
    [
        ("9 m", 30),
        ("1m", 3.333333),
        ("0", 0),
        ("1001", 1000),
        ("60 swim 20 fly", 20),
        ("fly", None),
    ],
)
def test_a_speed_is_in_feet_and_within_the_limit(written, feet):
    assert best_speed(written) == feet


@pytest.mark.parametrize(
    ("monster", "changes", "feet"),
    [
        (actors.d35e_monster(), {"system.attributes.speed.fly.total": 50}, 50),
        (actors.d35e_monster(), {"system.attributes.speed.land.total": -10}, 0),
        (actors.dnd5e_monster(), {"system.attributes.movement": {"fly": 600, "units": "m"}}, 1000),
        (actors.ose_monster("Bat"), {}, None),
        (actors.ose_monster("Bat"), {"system.movement": {"base": 0}}, 0),
        (actors.ose_monster("Bat"), {"system.movement": {"base": 30, "value": "90"}}, 10),
        (actors.ose_monster("Bat"), {"system.movement": {"base": 30, "value": "Fly 90"}}, 30),
        (actors.ose_monster("Bat"), {"system.movement": {"base": 18, "value": "9 m vol"}}, 20),
        *(
            (actors.shadowdark_monster(), {"system.move": move}, 90)
            for move in ("tripleNear", "far")
        ),
    ],
)
def test_each_game_gives_its_best_speed_in_feet_a_round(monster, changes, feet):
    assert changed(monster, changes).speed == feet


@pytest.mark.parametrize(
    ("formula", "bonus"),
    [
        ("1000", Bonus(1000)),
        ("10d1 - 10d100", Bonus(0, (Dice(10, 1),), (Dice(10, 100),))),
        ("round(1.4) + ceil(0.1) + abs(-1) + min(1, 2)", Bonus(4)),
        ("2 * -(1 + 1.5) + +1", Bonus(-4)),
        ("1".ljust(199), Bonus(1)),
    ],
)
def test_a_bonus_can_reach_each_limit(formula, bonus):
    assert parse_bonus(formula) == bonus


@pytest.mark.parametrize(
    "formula", ["-1001", "11d4 - 10d4", "1d4 + 1d101", "1".ljust(200), "2 ** 3", "pow(2, 3)"]
)
def test_a_bonus_beyond_a_limit_is_refused_with_what_is_allowed(formula):
    with pytest.raises(ValueError, match="use a number or a sum"):
        parse_bonus(formula)


@pytest.mark.parametrize(
    ("name", "lowest", "highest"),
    [
        ("level", 1, 100),
        ("level_bonus", -100, 100),
        ("dc", -1000, 1000),
        ("turn_resistance", 0, 1000),
        ("hit_points", 1, 10**6),
        ("speed", 0, 1000),
    ],
)
def test_an_override_counts_within_its_limits(name, lowest, highest):
    tried = (lowest - 1, lowest, highest, highest + 1)
    assert [each for each in tried if valid_overrides({name: each})] == [lowest, highest]


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("column", "5", ""),
        ("save_modifier", "1", ""),
        ("save_modifier", "1", "1.5"),
        ("save_modifier", "1", "@luck"),
        ("pool_bonus", "1d6 - 1", "1 - 1d6"),
        ("undead", False, None),
    ],
)
def test_an_override_that_makes_no_sense_is_passed_over(name, good, bad):
    assert [valid_overrides({name: each}) for each in (good, bad)] == [{name: good}, {}]


@pytest.mark.parametrize("written", ["1/8", "1/4", "1/2", "0", "100"])
def test_a_challenge_rating_is_exact(written):
    assert parse_challenge(written) == Fraction(written)


def test_overrides_take_the_form_of_what_they_replace():
    boar = facts_of(actors.ose_monster("Boar", abilities=["Tusks"]))
    given = {"undead": False, "casting": "2", "challenge": "1/4", "level": None, "other": 1}
    ruled = overridden(boar, given, "actor")
    assert (boar.presumed_living, ruled.presumed_living) == (True, False)
    assert (ruled.casting, ruled.challenge) == (Save(Bonus(2)), Fraction(1, 4))
    assert overridden(boar, {"level": None}, "actor") == boar


def test_a_gms_bonus_adds_to_the_sheets_own():
    cleric = facts_of(actors.d35e_cleric(feats=["Improved Turning"]))
    assert overridden(cleric, {"level_bonus": 2}, "actor").added_to("level") == 3


@pytest.mark.parametrize(
    ("system", "settings", "book", "automatic"),
    [
        ("dnd5e", {"rulesVersion": "legacy"}, "5e-2014", "save"),
        ("dnd5e", {}, "5e-2024", "save"),
        ("ars", {"systemVariant": 2}, "adnd-2e", "adnd-2e"),
        ("ose", {}, "bx", "bx"),
    ],
)
def test_the_book_follows_the_worlds_edition(system, settings, book, automatic):
    assert SYSTEMS[system].book_for(settings) == book
    assert SYSTEMS[system].automatic_rules(settings) == automatic


@pytest.mark.parametrize(
    ("name", "english"),
    [
        ("Necrófago hediondo", "ghast"),
        ("Old Ghouls of Ys", "old ghoul of ys"),
        ("ゾンビ魔道士", "zombie 魔道士"),
        ("リッチマン", "リッチマン"),
    ],
)
def test_the_undead_in_a_name_are_put_into_english(name, english):
    assert words.in_english(name) == english


def test_english_words_come_first():
    assert words.spellings("classes", "cleric")[0] == "cleric"


@pytest.mark.parametrize(
    ("system", "dead_at", "opportunity_attacks", "quiet"),
    [
        ("dnd5e", None, True, {"concentrationCheck": False}),
        ("D35E", -10, True, {}),
        ("ose", 0, False, {}),
    ],
)
def test_each_game_has_its_own_death_and_its_own_parting_blows(
    system, dead_at, opportunity_attacks, quiet
):
    game = SYSTEMS[system]
    assert (game.characters_die_at, game.opportunity_attacks) == (dead_at, opportunity_attacks)
    assert game.quiet_update == quiet


def test_magic_resistance_is_another_rule_outside_fifth_edition():
    lich = actors.ose_monster("Lich", abilities=["Magic Resistance", "Turn Immunity"])
    assert facts_of(lich).traits == {"turn_immunity"}


def test_turns_of_play_do_not_crowd_out_what_a_long_text_says_of_turning():
    text = "It bites on its turn. " * 30 + "It cannot be turned."
    assert facts_of(actors.ose_monster("Lich", biography=text)).is_immune
