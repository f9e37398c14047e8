import pytest

from standin.actors import facts_of, ose_cleric, ose_monster
from turn_undead.systems.speeds import best_speed


@pytest.mark.parametrize(
    "name",
    [
        *"Skeleton Zombie Ghoul Ghast Wight Wraith Mummy Spectre Vampire Ghost Lich".split(),  # noqa: SIM905
        "Specter",
        "Vampire (8HD)",
        "Zombie, Ogre",
        "Giant Skeleton 3",
        "GHOULS",
        "Ghost of the Mill",
    ],
)
def test_the_classics_are_known_by_name(name):
    assert facts_of(ose_monster(name)).undead is True


@pytest.mark.parametrize(
    ("name", "abilities", "biography", "undead"),
    [
        ("Gnasher", ["undead"], "", True),
        ("Gnasher", ["Morto-vivo Lendário"], "", True),
        ("Gnasher", ["Untote erschaffen"], "", None),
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
        ("Ghost Walker", [], "A pale crab.", None),
        ("Lich", [], "A wizard of great age.", True),
        ("Barrow King", [], "The barrow king is a gaunt, hateful undead warrior.", True),
        ("Old Abbot", [], "He chose to become undead rather than die.", None),
        ("Gnasher", [], "Its victims become undead.", False),
        ("Gnasher", ["Undead"], "It is not undead.", None),
        ("Brass Skeleton", ["Not undead"], "", None),
        ("Clockwork Skeleton", [], "A machine, and not undead.", None),
        ("Giant Vampire Bat", ["Bite"], "", False),
        ("Gnasher", [], "They aren't really undead.", False),
        ("Gnasher", [], "They are feared by undead.", False),
        ("Gnasher", [], "Unlike all undead, they breathe.", False),
        ("Goblin", ["Infravision"], "", False),
    ],
)
def test_nothing_is_called_undead_on_a_guess(name, abilities, biography, undead):
    assert facts_of(ose_monster(name, abilities=abilities, biography=biography)).undead is undead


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
    assert str(facts_of(monster).hit_dice) == column


@pytest.mark.parametrize(
    ("written", "level"),
    [(" CLERIC ", 4), ("Fighter/Cleric", 4), ("Clérigo", 4), ("Thief", None), ("", None)],
)
def test_a_class_is_free_text(written, level):
    character = ose_cleric("Ghost", level="4")
    character["system"]["details"]["class"] = written
    facts = facts_of(character)
    assert (facts.level, facts.undead, facts.hit_dice.number) == (level, False, 4)


def test_wisdom_modifiers():
    def modifier(score):
        character = ose_cleric()
        character["system"]["scores"] = {"wis": {"value": score}}
        return facts_of(character).modifier("wisdom")

    assert (
        " ".join(str(modifier(score)) for score in range(3, 19))
        == "-3 -2 -2 -1 -1 -1 0 0 0 0 1 1 1 2 2 3"
    )


def test_an_ability_that_denies_undeath_beats_the_name():
    machine = ose_monster("Tin Skeleton", abilities=["Construct"])
    machine["items"][0]["system"]["description"] = (
        "<p>Made of wire. It isn't undead, whatever it looks like.</p>"
    )
    assert facts_of(machine).undead is not True


@pytest.mark.parametrize(("level", "turns_as"), [(2, None), (3, 1), (9, 7)])
def test_a_paladin_turns_from_level_3_as_a_cleric_two_levels_lower(level, turns_as):
    paladin = ose_cleric(level=level)
    paladin["system"]["details"]["class"] = "Paladin"
    assert facts_of(paladin).level == turns_as


@pytest.mark.parametrize(
    ("written", "feet"),
    [
        (40, 40),
        ("Fly 80", 80),
        ("30' Unarmored 40'", 30),
        ("30' Fly 100' (10')", 100),
        ("20' Swim 60'", 20),
        ("120 Flying", 120),
        ("Swim 60'", None),
        ("", None),
    ],
)
def test_speeds_as_basic_fantasy_writes_them(written, feet):
    assert best_speed(written) == feet


def test_in_old_school_essentials_the_speed_is_the_encounter_rate():
    zombie = ose_monster("Zombie")
    zombie["system"]["movement"] = {"base": 60}
    assert facts_of(zombie).speed == 20


@pytest.mark.parametrize(("written", "column"), [(1, "2*"), ("**", "2*"), (0, "2")])
def test_a_sheet_can_count_its_asterisks_or_write_them(written, column):
    gnasher = ose_monster("Gnasher")
    gnasher["system"]["details"]["specialAbilities"] = written
    assert str(facts_of(gnasher).hit_dice) == column


def test_a_character_has_no_asterisk_and_a_monster_without_dice_has_no_column():
    assert str(facts_of(ose_cleric("Ghoul", level=2)).hit_dice) == "2"
    assert facts_of(ose_monster("Ghoul", "", biography="Hit Dice 2*")).hit_dice is None


@pytest.mark.parametrize(
    ("calling", "level", "read"),
    [("Paladin", 5, (3, 5)), ("Paladin", "", (None, 0)), ("Cleric/Paladin", 5, (5, 0))],
)
def test_a_paladins_own_levels_are_kept_unless_it_is_a_cleric_too(calling, level, read):
    character = ose_cleric(level=level)
    character["system"]["details"]["class"] = calling
    assert (facts_of(character).level, facts_of(character).paladin_levels) == read


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("Squelette géant", "skeleton"),
        ("Old Giant Skeleton B", "skeleton"),
        ("ジャイアント・スケルトン", "skeleton"),
        ("Necrófago hediondo", "ghast"),
        ("Skeleton Key", None),
        ("Araña vampiro", None),
        ("Chauve-souris vampire", None),
    ],
)
def test_a_names_noun_is_last_in_english_and_japanese_and_else_first(name, kind):
    assert facts_of(ose_monster(name)).kind == kind


@pytest.mark.parametrize(
    ("name", "abilities", "biography", "sign"),
    [
        ("Gnasher", [], "It is not undead.", (False, True, "description")),
        ("Gnasher", [], "It bites.", (False, True, "silence")),
        ("Gnasher", [], "Gnashers are undead.", (True, False, "description")),
        ("Gnasher", [], "Gnashers are undead. They hate undead.", (True, False, "description")),
        ("Gnasher", [], "It hates undead. An undead thing.", (None, False, "description")),
        ("Gnasher", [], "Pas un vrai grand mort-vivant.", (False, True, "description")),
        ("Gnasher", [], "Pas un très vrai grand mort-vivant.", (None, False, "description")),
        ("Gnasher", [], "アンデッドではない。", (False, True, "description")),
        ("Gnasher", [], "Ce mort-vivant, pas un mort-vivant.", (None, False, "description")),
        ("Gnasher", ["Bite", "Undead (lesser)"], "", (True, False, "features")),
        ("Ghoul", [], "Ghouls are undead.", (True, False, "name")),
        ("Bone Bat", ["Bite"], "", (None, False, "name")),
        ("", [], "S are undead.", (None, False, "description")),
    ],
)
def test_a_sign_says_where_it_was_found_and_whether_life_is_only_presumed(
    name, abilities, biography, sign
):
    facts = facts_of(ose_monster(name, abilities=abilities, biography=biography))
    assert (facts.undead, facts.presumed_living, facts.source_of("undead").word) == sign
