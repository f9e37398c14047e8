import pytest

from tests.actors import ose_cleric, ose_monster
from turn_undead.systems.export import read_export
from turn_undead.systems.undead_signs import CLASSICS


@pytest.mark.parametrize(
    "name",
    [
        *sorted(CLASSICS),
        "Specter",
        "Vampire (8HD)",
        "Zombie, Ogre",
        "Giant Skeleton 3",
        "GHOULS",
        "Ghost of the Mill",
    ],
)
def test_the_classics_are_known_by_name(name):
    assert read_export(ose_monster(name)).undead is True


@pytest.mark.parametrize(
    ("name", "abilities", "biography", "undead"),
    [
        ("Gnasher", ["undead"], "", True),
        ("Gnasher", [], "<p>Gnashers are <b>undead</b>&nbsp;and hungry.</p>", True),
        ("Gnasher", [], "Like all undead, they never sleep.", True),
        ("Gnasher", [], "", None),
        ("Gnasher", [], "A rotting undead thing.", None),
        ("Gnasher", [], "Its servants are undead.", None),
        ("Paladin", [], "Its touch burns a foe if it is undead.", None),
        ("Warden", [], "Wardens are undead hunters.", None),
        ("Necromancer", [], "The guards of the necromancer are undead.", None),
        ("Priest", [], "Turn undead: as a cleric.", False),
        ("Vampire Hunter", ["Stake"], "", None),
        ("Hunter of the Vampire", ["Stake"], "", None),
        ("Tam the Ghost", ["Stealth"], "", None),
        ("Ghost Crab", [], "A pale crab.", None),
        ("Lich", [], "A wizard of great age.", None),
        ("Clockwork Skeleton", [], "A machine, and not undead.", None),
        ("Giant Vampire Bat", ["Bite"], "", False),
        ("Gnasher", [], "They aren't really undead.", False),
        ("Gnasher", [], "They are feared by undead.", False),
        ("Gnasher", [], "Unlike all undead, they breathe.", False),
        ("Goblin", ["Infravision"], "", False),
    ],
)
def test_nothing_is_called_undead_on_a_guess(name, abilities, biography, undead):
    assert read_export(ose_monster(name, abilities=abilities, biography=biography)).undead is undead


@pytest.mark.parametrize(
    ("monster", "column"),
    [
        (ose_monster("Ghoul"), "2*"),
        (ose_monster("Gnasher", abilities=["Paralysis"]), "2*"),
        (ose_monster("Gnasher", biography="<td>Hit Dice</td><td>2+2* (11hp)</td>"), "2*"),
        (ose_monster("Gnasher", "2*"), "2*"),
        (ose_monster("Zombie", biography="<td>Hit Dice</td><td>2 (9hp)</td>"), "2"),
    ],
)
def test_the_asterisk(monster, column):
    assert str(read_export(monster).hit_dice) == column


@pytest.mark.parametrize(
    ("written", "level"),
    [(" CLERIC ", 4), ("Fighter/Cleric", 4), ("Clérigo", 4), ("Thief", None), ("", None)],
)
def test_a_class_is_free_text(written, level):
    character = ose_cleric("Ghost", level="4")
    character["system"]["details"]["class"] = written
    facts = read_export(character)
    assert (facts.level, facts.undead, facts.hit_dice.number) == (level, False, 4)


def test_wisdom_modifiers():
    def modifier(score):
        character = ose_cleric()
        character["system"]["scores"] = {"wis": {"value": score}}
        return read_export(character).wisdom_modifier

    assert [modifier(score) for score in range(3, 19)] == [
        -3,
        -2,
        -2,
        -1,
        -1,
        -1,
        0,
        0,
        0,
        0,
        1,
        1,
        1,
        2,
        2,
        3,
    ]
