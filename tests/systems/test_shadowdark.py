import pytest

from standin.actors import dnd5e_monster, facts_of, shadowdark_monster, shadowdark_priest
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
