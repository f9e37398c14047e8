import pytest

from standin.actors import dnd5e_monster, facts_of, item, shadowdark_monster, shadowdark_priest
from turn_undead.systems.export import read_export


def test_a_monster_is_read_as_its_own_games_with_no_set_up():
    export = read_export(shadowdark_monster())
    facts = export.facts
    assert export.system.ids == ("shadowdark",)
    assert (
        facts.undead,
        facts.hit_dice.number,
        facts.save("charisma").bonus.flat,
        facts.speed,
    ) == (
        True,
        2,
        -1,
        30,
    )


def test_a_priest():
    priest = shadowdark_priest(level=4, wisdom=16)
    priest["effects"] = [
        {"changes": [{"key": "system.roll.spell.bonus.all", "mode": 2, "value": "1"}]}
    ]
    facts = facts_of(priest)
    assert (
        facts.level,
        facts.modifier("wisdom"),
        facts.casting.bonus.flat,
        facts.resources["spell"].left,
    ) == (4, 3, 1, 1)


def test_without_the_spell_a_character_is_no_priest():
    assert facts_of(shadowdark_priest() | {"items": []}).level is None


@pytest.mark.parametrize(
    ("move", "feet"), [("close", 5), ("doubleNear", 60), ("none", 0), ("special", None)]
)
def test_speeds(move, feet):
    assert facts_of(shadowdark_monster(move=move)).speed == feet


def test_an_export_from_an_unknown_system_is_never_read_as_anothers():
    export = read_export(dnd5e_monster("Gnasher") | {"_stats": {"systemId": "pf2e"}})
    assert (export.unknown_system, export.facts.undead, export.facts.hit_dice) == (
        "pf2e",
        None,
        None,
    )


@pytest.mark.parametrize(
    ("kind", "talents", "calling", "level"),
    [
        ("Player", ["Turn Undead"], "", 2),
        ("Player", [], "Compendium.shadowdark.classes.Item.oZWzXx1WRLg286zD", 2),
        ("Player", ["Backstab"], "Compendium.shadowdark.classes.Item.thief", None),
        ("NPC", ["Turn Undead"], "", None),
    ],
)
def test_a_player_with_the_talent_or_the_class_is_a_priest(kind, talents, calling, level):
    items = [item("Spell", "Light"), *(item("Talent", name) for name in talents)]
    priest = shadowdark_priest() | {"type": kind, "items": items}
    priest["system"]["class"] = calling
    assert (facts_of(priest).level, facts_of(priest).resources) == (level, {})


@pytest.mark.parametrize(
    ("values", "situational", "dice"),
    [
        (["1"], False, "2d20kh"),
        (["-1"], False, "2d20kl"),
        (["1", "-1", "some"], False, "1d20"),
        (["1"], True, "1d20"),
    ],
)
def test_advantages_on_casting_cancel_and_a_situational_one_is_left_out(values, situational, dice):
    changes = [{"key": "system.roll.spell.advantage.turn-undead", "value": each} for each in values]
    effect = {"changes": changes, "flags": {"shadowdark": {"situational": situational}}}
    assert str(facts_of(shadowdark_priest() | {"effects": [effect]}).casting.d20) == dice


def test_a_check_whose_bonus_cannot_be_read_is_not_guessed():
    effect = {"changes": [{"key": "system.roll.stat.bonus.cha", "value": "@luck"}]}
    assert facts_of(shadowdark_monster() | {"effects": [effect]}).save("charisma") is None


@pytest.mark.parametrize(
    ("score", "modifier"), [(1, -4), (3, -4), (9, -1), (10, 0), (18, 4), (22, 4)]
)
def test_a_modifier_is_within_four_either_way(score, modifier):
    assert facts_of(shadowdark_priest(wisdom=score)).modifier("wisdom") == modifier


@pytest.mark.parametrize(("lost", "left"), [(False, 1), (True, 0)])
def test_a_lost_spell_has_no_use_left(lost, left):
    priest = shadowdark_priest() | {"items": [item("Spell", "Turn Undead", lost=lost)]}
    assert facts_of(priest).resources["spell"][:3] == (left, "system.lost", None)


def test_a_live_modifier_counts_before_the_score_and_a_blank_one_adds_nothing():
    priest = shadowdark_priest(wisdom=18)
    priest["system"]["abilities"]["wis"]["mod"] = 1
    facts = facts_of(priest)
    assert (facts.modifier("wisdom"), facts.save("charisma").bonus.flat) == (1, 0)
