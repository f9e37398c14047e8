import pytest

from standin.actors import dnd5e_cleric, dnd5e_monster, dnd5e_paladin, facts_of, item
from standin.world import merge
from turn_undead.rules.dice import Save
from turn_undead.rules.facts import Uses
from turn_undead.systems import dnd5e
from turn_undead.systems.export import sheet_of
from turn_undead.systems.formula import flat_value


def monster(settings=None, **system):
    changes = {f"system.{path.replace('__', '.')}": value for path, value in system.items()}
    return dnd5e.read(
        sheet_of(merge(dnd5e_monster(), changes), dnd5e.SYSTEM.wanted), settings or {}
    )


def test_a_multiclass_cleric_turns_by_cleric_levels_with_the_proficiency_of_all():
    facts = facts_of(dnd5e_cleric(level=2, other_levels=7))
    assert (facts.level, facts.proficiency, facts.hit_dice.number) == (2, 4, 9)


def test_identifiers_come_before_names():
    items = [
        item("class", "Kleriker", "cleric", levels=4),
        item("equipment", "Heiliges Symbol", "emblem"),
    ]
    cleric = facts_of(dnd5e_cleric() | {"items": items})
    assert (cleric.level, cleric.holy_symbol) == (4, True)
    source = {"compendiumSource": "Compendium.dnd5e.actors24.Actor.mmGhoul000000000"}
    goule = facts_of(dnd5e_monster("Goule", traits=["turn-resistance"]) | {"_stats": source})
    assert (goule.kind, goule.traits) == ("ghoul", {"turn_resistance"})


def test_names_serve_where_identifiers_are_blank():
    items = [
        item("feat", name)
        for name in ("Turning Defiance", "Legendary Resistance (3/Day)", "TURN IMMUNITY")
    ]
    traits = facts_of(
        dnd5e_monster() | {"items": [*items, item("loot", "Magic Resistance")]}
    ).traits
    assert traits == {"turning_defiance", "legendary_resistance", "turn_immunity"}


@pytest.mark.parametrize(
    ("gear", "counts"),
    [
        (item("loot", "Silver holy symbol of the dawn", "x"), True),
        (item("equipment", "Amulet of Health", "amulet-of-health"), False),
        (item("loot", "Component: Reliquary", "component-reliquary"), False),
        (item("feat", "Holy Symbol"), False),
    ],
)
def test_holy_symbols(gear, counts):
    assert facts_of(dnd5e_cleric() | {"items": [gear]}).holy_symbol is counts


@pytest.mark.parametrize(
    ("value", "custom", "undead"),
    [
        ("custom", "Undead (shapechanger)", True),
        ("custom", "Not undead", False),
        ("custom", "Spectral Guardian", None),
        ("fey", "Undead", False),
        ("(lycanthrope)", "", False),
        ("", "", None),
        ("custom", "Untoter", True),
        (None, None, None),
    ],
)
def test_only_the_creature_type_says_undead(value, custom, undead):
    assert monster(details__type={"value": value, "custom": custom}).undead is undead


def test_an_exported_character_has_the_type_of_its_race():
    assert facts_of(
        dnd5e_cleric() | {"items": [item("race", "Reborn", type={"value": "undead"})]}
    ).undead


@pytest.mark.parametrize(
    ("formula", "dice"), [("5d8 + 5", 5), ("d8", 1), ("(3D8)+1", 3), ("40", None), ("", None)]
)
def test_hit_dice_never_come_from_hit_points(formula, dice):
    read = monster(attributes__hp__formula=formula).hit_dice
    assert (read and read.number) == dice


@pytest.mark.parametrize(
    ("left", "most", "dead"),
    [(0, 9, True), (0, None, True), (0, 0, False), (None, None, False), (1, 9, False)],
)
def test_corpses(left, most, dead):
    assert monster(attributes__hp={"value": left, "max": most}).dead is dead


@pytest.mark.parametrize(
    ("system", "bonus"),
    [
        ({"abilities__wis": {"value": 13, "proficient": 1}, "details__cr": 9}, "+5"),
        ({"abilities__wis": {"proficient": 0.5}, "attributes__prof": 3}, "+1"),
        (
            {"bonuses__abilities__save": "1 + 1d4", "abilities__wis__bonuses__save": "+2"},
            "+3 + 1d4",
        ),
        (
            {"rolls__ability__save__bonus": "-1d4", "abilities__wis__save__roll__bonus": "2"},
            "+2 - 1d4",
        ),
        ({"rolls__ability__save__bonus": "1d4", "bonuses__abilities__save": "1d4"}, "+0 + 1d4"),
        ({"bonuses__abilities__save": "max(1, 3)[Aura] - (1d4 - floor(5 / 2))"}, "+5 - 1d4"),
        ({"bonuses__abilities__save": "-3 * +2 + round(2.5) + d6 + 0d4"}, "-3 + 1d6"),
        ({"bonuses__abilities__save": "-(2 + 1d4) + 7 / 2 - 0.25"}, "+1 - 1d4"),
    ],
)
def test_each_part_of_a_save_counts_once(system, bonus):
    assert str(monster(**system).save("wisdom").bonus) == bonus


@pytest.mark.parametrize(
    "formula",
    [
        "2d4kh",
        "2 * 1d4",
        "@mystery",
        "1/0",
        "1,5",
        "99d6",
        "1d0",
        "1d9999",
        "9999",
        "1e999",
        "open('x')",
        "(" * 150,
        "10+" * 90 + "1",
    ],
)
def test_a_bonus_that_cannot_be_read_is_not_guessed(formula):
    assert monster(bonuses__abilities__save=formula).save("wisdom") is None


@pytest.mark.parametrize("formula", ["1or 2", "1.if", "0x1", "1_0", "1e2"])
def test_what_only_python_takes_for_a_number_is_refused_in_silence(formula, recwarn):
    assert (monster(bonuses__abilities__save=formula).save("wisdom"), len(recwarn)) == (None, 0)


def test_roll_modes_and_bounds_in_both_versions():
    save = monster(
        abilities__wis__save__roll={"mode": 1, "min": 5},
        rolls__ability__save={"mode": -1, "min": 8, "max": 15},
    ).save("wisdom")
    assert save[1:5] == (True, True, 8, 15)


@pytest.mark.parametrize(
    ("rules", "immune", "flat"),
    [("modern", [], -4), ("modern", ["exhaustion"], 0), ("legacy", [], 0)],
)
def test_exhaustion(rules, immune, flat):
    assert (
        monster({"rulesVersion": rules}, attributes__exhaustion=2, traits__ci__value=immune)
        .save("wisdom")
        .bonus.flat
        == flat
    )


@pytest.mark.parametrize(
    ("legres", "left"),
    [
        ({"max": 3, "spent": 1}, 2),
        ({"max": 3, "value": 0}, 0),
        ({"value": 2}, 2),
        ({"max": 1, "spent": 2}, 0),
    ],
)
def test_legendary_uses_left(legres, left):
    assert monster(resources__legres=legres).legendary_uses == left


@pytest.mark.parametrize(
    ("written", "undead"),
    [
        ("undead", True),
        ("Undead (shapechanger)", True),
        ("swarm of Tiny beasts", False),
        ("Human", False),
    ],
)
def test_the_older_layout_has_the_type_as_text(written, undead):
    older = dnd5e_monster()
    older["system"]["details"]["type"] = written
    assert facts_of(older).undead is undead


def with_effect(*changes, on=None, **effect):
    effect = {"changes": list(changes), "transfer": True} | effect
    where = (
        {"effects": [effect]}
        if on is None
        else {"items": [item("equipment", "Cloak", **on) | {"effects": [effect]}]}
    )
    return facts_of(dnd5e_monster() | where)


PLUS_ONE = {"key": "system.bonuses.abilities.save", "mode": 2, "value": "+1"}


@pytest.mark.parametrize(
    ("options", "flat"),
    [
        ({}, 1),
        ({"disabled": True}, 0),
        ({"on": {"equipped": True}}, 1),
        ({"on": {"equipped": False}}, 0),
        ({"on": {"equipped": True, "attunement": "required"}}, 0),
        ({"on": {"equipped": True, "attunement": "required", "attuned": True}}, 1),
    ],
)
def test_an_exports_effects_count_where_they_plainly_add(options, flat):
    assert with_effect(PLUS_ONE, **options).save("wisdom").bonus.flat == flat


@pytest.mark.parametrize(
    ("change", "flat"),
    [
        ({}, 2),
        ({"value": "-4"}, -2),
        ({"value": "lots"}, 0),
        ({"mode": 5}, 0),
        ({"type": "add", "mode": None}, 2),
        ({"conditions": '{"k": "roll.ability", "v": "dex"}'}, 0),
        ({"key": "data.abilities.wis.value"}, 2),
    ],
)
@pytest.mark.parametrize("place", ["changes", "system.changes"])
def test_an_effect_adds_to_a_number_only_if_it_plainly_does(change, flat, place):
    wiser = {"key": "system.abilities.wis.value", "mode": 2, "value": "4"} | change
    effects = ["damaged", merge({}, {place: [wiser]})]
    assert facts_of(dnd5e_monster() | {"effects": effects}).save("wisdom").bonus.flat == flat


def test_an_effect_adds_to_a_number_or_a_list_that_the_sheet_lacks():
    flying = {"key": "system.attributes.movement.fly", "mode": 2, "value": "50"}
    fearless = {"key": "system.traits.ci.value", "mode": 2, "value": "frightened"}
    facts = with_effect(flying, fearless, fearless | {"value": "prone"})
    assert (facts.speed, facts.condition_immunities) == (50, {"frightened", "prone"})


def test_a_feature_passes_its_effect_on_without_being_worn():
    blessing = item("feat", "Blessing", equipped=False)
    blessing["effects"] = [{"changes": [PLUS_ONE], "transfer": True}]
    assert facts_of(dnd5e_monster() | {"items": [blessing]}).save("wisdom").bonus.flat == 1


@pytest.mark.parametrize(
    ("kind", "value", "save"),
    [
        ("advantage", 1, Save(advantage=True)),
        ("advantage", -1, Save(disadvantage=True)),
        ("minimum", 10, Save(floor=10)),
        ("maximum", 15, Save(ceiling=15)),
        ("minimum", "@prof", None),
        ("reroll", 1, None),
    ],
)
def test_a_dnd5e_6_rule_can_change_the_die(kind, value, save):
    rule = {"key": "d20", "type": f"dnd5e.{kind}", "value": value}
    assert with_effect(rule).save("wisdom") == save


def test_a_dnd5e_6_rule_is_read_unless_it_has_conditions():
    rule = {"key": "save", "type": "dnd5e.bonus", "value": "1d4"}
    assert str(with_effect(rule).save("wisdom").bonus) == "+0 + 1d4"
    assert (
        with_effect(rule | {"conditions": '{"k": "roll.ability", "v": "dex"}'}).save("wisdom")
        is None
    )


@pytest.mark.parametrize(
    ("movement", "feet"),
    [
        ({"walk": 0, "fly": 40}, 40),
        ({"walk": "30", "swim": 60}, 30),
        ({"walk": 9, "units": "m"}, 30),
        ({"speeds": {"walk": 20}}, 20),
        ({}, None),
    ],
)
def test_speed_is_the_best_of_walking_and_flying(movement, feet):
    assert monster(attributes__movement=movement).speed == pytest.approx(feet)


@pytest.mark.parametrize(
    ("formula", "flat"), [("1 + 2", 3), ("2 + 1d4", 0), ("2 - d4", 0), ("@x", 0)]
)
def test_only_a_formula_without_dice_has_a_flat_value(formula, flat):
    assert flat_value(formula) == flat


@pytest.mark.parametrize(("written", "rating"), [(0, 0), (0.25, 0.25), (-1, None), (None, None)])
def test_challenge_ratings(written, rating):
    assert monster(details__cr=written).challenge == rating


@pytest.mark.parametrize(
    ("cr", "bonus"), [(0, 2), (4, 2), (5, 3), (8, 3), (9, 4), (30, 9), (None, None)]
)
def test_an_exported_monsters_proficiency_follows_its_challenge_rating(cr, bonus):
    assert monster(details__cr=cr).proficiency == bonus


def test_a_character_with_no_class_has_a_beginners_proficiency_and_no_hit_dice():
    novice = merge(dnd5e_cleric(level=0), {"system.attributes.hp.formula": "1d8"})
    assert (facts_of(novice).proficiency, facts_of(novice).hit_dice) == (2, None)


def test_hit_dice_come_from_a_monsters_formula_and_a_characters_classes():
    sources = [facts_of(each).source_of("hit_dice") for each in (dnd5e_monster(), dnd5e_cleric())]
    assert [each.word for each in sources] == ["hit_point_formula", "classes"]


def test_a_class_with_no_levels_makes_no_cleric():
    assert facts_of(dnd5e_cleric() | {"items": [item("class", "Cleric")]}).level is None


def test_a_live_actors_own_proficiency_counts():
    sheet = {"type": "npc", "values": {"prof": 5, "cr": 1}}
    assert dnd5e.read(sheet, {}).proficiency == 5


def test_what_a_sheet_leaves_out_adds_nothing():
    facts = dnd5e.read({"type": "npc", "values": {"proficient": 1}}, {"rulesVersion": "modern"})
    assert facts.saves == {"wisdom": Save(), "charisma": Save()}
    assert (facts.temporary_hit_points, facts.legendary, facts.resources) == (0, None, {})


@pytest.mark.parametrize(
    ("kind", "formula", "hp", "is_a_spell"),
    [("", "", 1, True), ("", "", 2, False), ("", "1d4", 1, False), ("undead", "", 1, False)],
)
def test_a_typeless_actor_with_one_hit_point_and_no_dice_is_a_spell(kind, formula, hp, is_a_spell):
    facts = facts_of(dnd5e_monster("Servant", formula, kind, hp=hp))
    assert (facts.undead is False, facts.presumed_living) == (is_a_spell, is_a_spell)


@pytest.mark.parametrize(
    ("legres", "uses"),
    [
        ({"max": 3, "spent": 1}, Uses(2, "system.resources.legres.spent", 1)),
        ({"max": 3, "spent": 0}, Uses(3, "system.resources.legres.spent", 1)),
        ({"max": 3, "value": 0}, Uses(0, "system.resources.legres.value", -1, most=3)),
        ({"max": 3, "value": 1}, Uses(1, "system.resources.legres.value", -1, most=3)),
        ({"max": 3}, Uses(3, "system.resources.legres.value", -1, most=3)),
        ({"max": 0, "value": 0}, None),
    ],
)
def test_legendary_resistance_is_spent_where_the_sheet_counts_it(legres, uses):
    sheet = dnd5e_monster()
    sheet["system"]["resources"] = {"legres": legres}
    assert facts_of(sheet).legendary == uses


def counted(name, identifier="", spent=None):
    return item("feat", name, identifier, uses={"max": 2, "spent": spent}) | {"_id": name}


@pytest.mark.parametrize(
    ("feats", "spent_from", "left"),
    [
        ([counted("Channel Divinity (2/rest)")], "Channel Divinity (2/rest)", 2),
        ([counted("Turn Undead"), counted("Gift", "channel-divinity", 1)], "Gift", 1),
        ([counted("Ki"), counted("Turn Undead", "homebrew", 3)], "Turn Undead", 0),
        (
            [counted("Turn Undead"), counted("Channel Divinity (2)", spent=1)],
            "Channel Divinity (2)",
            1,
        ),
        ([counted("Oath", "channel-divinity-paladin")], "Oath", 2),
    ],
)
def test_channel_divinity_is_spent_from_the_likeliest_feature(feats, spent_from, left):
    uses = facts_of(dnd5e_cleric() | {"items": feats}).resources["channel_divinity"]
    assert uses == Uses(left, "system.uses.spent", 1, spent_from)


@pytest.mark.parametrize(
    ("traits", "radiant"),
    [
        ({"dr": {"value": ["radiant"]}, "dv": {"value": ["fire"]}}, {"resistant"}),
        ({"dv": {"value": ["radiant"]}, "di": {"value": ["ALL"]}}, {"vulnerable", "immune"}),
    ],
)
def test_what_radiant_damage_does(traits, radiant):
    assert monster(traits=traits).radiant == radiant


@pytest.mark.parametrize(("written", "rating"), [(0.125, 0.125), (0.11, 0.125), (1001, None)])
def test_a_challenge_rating_is_at_finest_an_eighth(written, rating):
    assert monster(details__cr=written).challenge == rating


@pytest.mark.parametrize(("value", "floor"), [(20, 20), (21, 1)])
def test_a_bound_that_no_d20_shows_is_left_out_or_asked_about(value, floor):
    assert monster(abilities__wis__save__roll__min=value).save("wisdom") == Save(floor=floor)
    rule = {"key": "d20", "type": "dnd5e.minimum", "value": value}
    assert with_effect(rule).save("wisdom") == (Save(floor=20) if value == 20 else None)


def test_the_tighter_of_two_ceilings_counts():
    both = monster(abilities__wis__save__roll__max=12, rolls__ability__save__max=15)
    assert both.save("wisdom").ceiling == 12


def test_a_paladins_feature_grants_turn_the_unholy_and_a_flat_bonus_raises_the_dc():
    paladin = facts_of(merge(dnd5e_paladin(), {"system.bonuses.spell.dc": "1 + 1"}))
    assert (paladin.grants("unholy"), paladin.added_to("spell_dc")) == (True, 2)
    assert not facts_of(dnd5e_cleric(uses=1)).grants("unholy")
