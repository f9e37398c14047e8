"""D35E and ARS, and the kinds of sheet that every reader must get right."""

import copy

import pytest

from standin import actors
from standin.actors import facts_of, feature, item
from standin.world import merge
from turn_undead.rules.catalogue import catalogue
from turn_undead.rules.facts import Uses
from turn_undead.systems import SYSTEMS


@pytest.mark.parametrize(
    ("sheet", "level"),
    [
        ({"level": 4}, 4),
        ({"level": 4, "paladin": 1}, 4),
        ({"level": 2, "paladin": 5}, 4),
        ({"level": 0, "paladin": 3}, None),
        ({"level": 4, "feats": ["Improved Turning"]}, 5),
    ],
)
def test_a_d35e_turning_level_follows_the_book(sheet, level):
    facts = facts_of(actors.d35e_cleric(**sheet))
    assert catalogue()["d20"].turning.level_of(facts) == level


@pytest.mark.parametrize(
    ("written", "alignment"),
    [
        ("Lawful Good", "good"),
        ("neutral evil", "evil"),
        ("CE", "evil"),
        ("N", "neutral"),
        ("True Neutral", "neutral"),
        ("Any non-good", None),
        ("", None),
    ],
)
def test_a_d35e_alignment_is_free_text(written, alignment):
    assert facts_of(actors.d35e_cleric(alignment=written)).alignment == alignment


def test_ars_is_read_with_no_set_up_and_automatic_follows_its_edition():
    ghoul = facts_of(actors.ars_monster(hit_dice="4+3", movement="12, Fl 24 (B)"))
    assert (ghoul.undead, ghoul.hit_dice.number, ghoul.speed) == (True, 4, 240)
    assert facts_of(actors.ars_monster("Wolf", kind="animal", movement="30 ft")).speed == 30
    assert [
        facts_of(actors.ars_monster(name, kind="beast")).undead for name in ("Wolf", "Ghoul")
    ] == [False, None]
    assert [
        facts_of(actors.ars_cleric(5, calling)).level for calling in ("Cleric", "Paladin", "Thief")
    ] == [5, 3, None]
    editions = [SYSTEMS["ars"].automatic_rules({"systemVariant": each}) for each in "012"]
    assert editions == ["osric", "osric", "adnd-2e"]


@pytest.mark.parametrize(("axis", "alignment"), [("Evil", "evil"), ("g", "good"), ("", None)])
def test_a_d35e_alignment_by_axes_comes_before_the_text(axis, alignment):
    cleric = actors.d35e_cleric(alignment="True Neutral")
    paths = SYSTEMS["D35E"].wanted.values
    merge(cleric, {paths["alignment_mode"]: "axes", paths["alignment_axis"]: axis})
    assert facts_of(cleric).alignment == alignment


@pytest.mark.parametrize(("movement", "feet"), [("48", 480), ("49", 49), ("12 ft", 12)])
def test_a_small_bare_number_in_ars_counts_tens_of_feet(movement, feet):
    assert facts_of(actors.ars_monster(movement=movement)).speed == feet


def test_an_ars_character_has_the_hit_dice_of_its_class_or_else_of_its_sheet():
    cleric = actors.ars_cleric(5)
    assert [facts_of(each).hit_dice.number for each in (cleric, cleric | {"items": []})] == [5, 1]


def described(text, name="Skeleton"):
    return facts_of(actors.ose_monster(name, biography=text))


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Clerics may try, but it can be Turned (as a mummy).", "mummy"),
        ("It is turned as a 6 HD undead, and is immune to sleep.", "6 hd undead"),
        ("A cleric turns it as if it were a spectre.", "spectre"),
        ("Il est renvoyé comme une momie.", "mummy"),
        ("It can be Turned by a cleric, and is immune to sleep.", None),
        ("Il est renvoyé comme un mort, comme une momie.", "mummy"),
        ("It can be turned as normal.", None),
        ("Those slain by it rise as undead type 2.", None),
    ],
)
def test_a_description_can_give_a_column_and_asks_nothing(text, column):
    facts = described(text)
    assert (facts.turned_as, facts.is_immune) == (column, False)
    assert facts.unclear_feature is None


def test_a_description_that_forbids_turning_is_followed_if_plain_and_else_asked_about():
    assert described("It cannot be turned.").is_immune
    for text in (
        "It cannot be turned while the bell tolls.",
        "Its victims cannot be turned.",
        "It can be turned only at night.",
        "It can be turned, with a penalty.",
        "It is not immune to turning.",
        "It cannot be turned. It has advantage against being turned.",
        "Allies within 30 feet are immune to turning.",
    ):
        assert (described(text).is_immune, described(text).needs_a_ruling) == (False, True)


@pytest.mark.parametrize(
    ("name", "text", "undead"),
    [
        ("Mire Toad", "Statues and the undead are immune to its croak.", False),
        ("Tomb King", "Tomb Kings are old tyrants who have chosen to become undead.", True),
        ("Vampire", "By day it does not appear to be undead.", True),
        ("Goule", "Cette morte-vivante ne dort pas.", True),
        ("Gnasher", "Ce n'est pas un mort-vivant.", False),
        ("Gnasher", "Gnashers are undead. Their young are not undead.", None),
        ("Undead Vampire Bat", "It flaps.", None),
        ("Undead Gnasher", "It gnashes.", None),
        ("Ghost Moth", "A white moth.", False),
        ("Ghost Knight", "A white knight.", None),
    ],
)
def test_what_a_description_says_of_undeath(name, text, undead):
    assert described(text, name).undead is undead


def test_an_old_school_speed_in_metres():
    flier = actors.ose_monster("Spectre")
    flier["system"] |= {"movement": {"base": 18}, "details": {"movement": "36 m en vol"}}
    assert facts_of(flier).speed == pytest.approx(40)


@pytest.mark.parametrize(
    ("monster", "incorporeal"),
    [
        (actors.dnd5e_monster("Wisp") | {"items": [item("feat", "Körperlose Bewegung")]}, True),
        (actors.ose_monster("Wraith"), True),
        (actors.ose_monster("Banshee 2"), True),
        (actors.ose_monster("Allip"), True),
        (actors.ose_monster("Wraith of the Mill"), True),
        (actors.ose_monster("Ghost Crab"), False),
        (actors.d35e_monster("Ghost"), True),
        (actors.ars_monster("Ghost"), True),
        (actors.ars_monster("Wisp", kind="undead, incorporeal"), True),
        (actors.ars_monster("Wisp"), False),
    ],
)
def test_who_goes_through_walls(monster, incorporeal):
    assert facts_of(monster).incorporeal is incorporeal


@pytest.mark.parametrize(
    "clue",
    [
        {"system.requirements": "Paladin 3"},
        {"system.identifier": "channel-divinity-paladin"},
        {"flags.dnd5e.advancementOrigin": "oath.1"},
    ],
)
def test_a_cleric_who_is_also_a_paladin_has_two_channel_divinities(clue):
    paladins = actors.channel_divinity(1, "channel-divinity") | {"_id": "p"}
    merge(paladins, clue)
    cleric = actors.dnd5e_cleric()
    cleric["items"].append(item("class", "Paladin", "paladin", levels=3) | {"_id": "oath"})
    own = {"_id": "c", "flags": {"dnd5e": {"advancementOrigin": "faith.1"}}}
    cleric["items"] += [paladins, actors.channel_divinity(2, "channel-divinity") | own]
    uses = facts_of(cleric).resources
    assert (uses["channel_divinity"].item, uses["paladins_channel_divinity"].item) == ("c", "p")


@pytest.mark.parametrize(("value", "left"), [(1, 1), (None, 0), (-1, 0)])
def test_uses_kept_in_a_resource_box(value, left):
    cleric = actors.dnd5e_cleric()
    cleric["system"]["resources"] = {
        "primary": {"label": "Ki", "value": 3, "max": 3},
        "secondary": {"label": "Channel Divinity", "value": value, "max": 2},
    }
    assert facts_of(cleric).resources["channel_divinity"][:3] == (
        left,
        "system.resources.secondary.value",
        -1,
    )


def test_a_clerics_own_sheet_raises_no_question():
    cleric = actors.dnd5e_cleric(symbol=False)
    cleric["system"]["attributes"]["prof"] = 9
    cleric["items"] += [
        feature("Zeal", "Those who fail against your Turn Undead burn."),
        item("weapon", "Holy Symbol"),
    ]
    facts = facts_of(cleric)
    assert (facts.unclear_feature, facts.holy_symbol, facts.proficiency) == (None, True, 2)


@pytest.mark.parametrize(
    ("actor", "changes", "read"),
    [
        (
            actors.ars_cleric(),
            {},
            {"undead": False, "presumed_living": False, "unidentified": False},
        ),
        (actors.ars_monster("Wolf", kind="animal"), {}, {"undead": False, "presumed_living": True}),
        (actors.ars_monster("Ghoul", kind=""), {}, {"undead": True}),
        (actors.d35e_monster(), {"system.traits.incorporeal": True}, {"incorporeal": True}),
        (actors.dnd5e_monster(), {"system.attributes.hp.temp": 4}, {"temporary_hit_points": 4}),
        (actors.dnd5e_monster(cr=9), {}, {"proficiency": 4}),
        (actors.shadowdark_priest(), {}, {"undead": False}),
        (actors.ose_monster("Ghost Crab"), {}, {"undead": None}),
        (actors.ose_monster("Skeletal Hound", abilities=["Bite"]), {}, {"undead": None}),
        (actors.ose_monster("Skeletal Bat", abilities=["Bite"]), {}, {"undead": None}),
    ],
)
def test_single_fields_that_are_read(actor, changes, read):
    facts = facts_of(merge(copy.deepcopy(actor), changes))
    assert {fact: getattr(facts, fact) for fact in read} == read


def test_an_ars_class_that_is_not_active_gives_no_turning():
    cleric = actors.ars_cleric()
    cleric["items"][0]["system"]["active"] = False
    assert facts_of(cleric).level is None


def test_a_fifth_edition_sheet_rolls_charisma_where_the_rules_call_for_that():
    lich = merge(actors.dnd5e_monster(), {"system.abilities.cha.value": 16})
    assert facts_of(lich).save("charisma").bonus.flat == 3


@pytest.mark.parametrize(
    ("name", "kind", "text", "read"),
    [
        ("Wolf", "animal", "", (False, True)),
        ("Wolf", "animal", "It is not undead.", (False, True)),
        ("Wolf", "", "", (None, False)),
        ("Ghoul", "not undead", "", (False, False)),
    ],
)
def test_an_ars_type_settles_undeath_only_if_it_speaks_of_it(name, kind, text, read):
    facts = facts_of(merge(actors.ars_monster(name, kind=kind), {"system.details.biography": text}))
    assert (facts.undead, facts.presumed_living) == read


@pytest.mark.parametrize("identified", [True, False])
def test_an_ars_monster_keeps_its_name_until_it_is_identified(identified):
    ghoul = merge(actors.ars_monster(), {"system.attributes.identified": identified})
    assert facts_of(ghoul).unidentified is not identified


def test_of_several_ars_classes_the_highest_counts_and_a_monster_keeps_its_dice():
    classes = [actors.ars_cleric(*each)["items"][0] for each in [(2,), (4,), (5, "Paladin")]]
    facts = facts_of(actors.ars_cleric() | {"items": classes})
    assert (facts.level, facts.cleric_levels, facts.paladin_levels) == (4, 4, 5)
    assert facts.hit_dice.number == 5
    assert facts_of(actors.ars_monster(hit_dice="9") | {"items": classes}).hit_dice.number == 9
    classless = facts_of(merge(actors.ars_cleric(0), {"system.hitdice": "3"}) | {"items": []})
    assert (classless.hit_dice.number, classless.cleric_levels, classless.level) == (3, 0, None)


@pytest.mark.parametrize(("written", "left"), [(3, 3), (0, 0), (-1, 0), (None, 0)])
def test_a_d35e_turning_is_spent_on_the_sheet_and_on_its_feature(written, left):
    path = "system.attributes.turnUndeadUses"
    cleric = merge(actors.d35e_cleric(), {path: written})
    cleric["items"] += [
        item("attack", "Turn/Rebuke Undead", uniqueId="cleric-turn-undead") | {"_id": "turn"},
        item("attack", "Mace") | {"_id": "mace"},
    ]
    copies = (("turn", "system.uses.value"),)
    assert facts_of(cleric).resources == {"turnings": Uses(left, path, -1, None, 5, copies)}


@pytest.mark.parametrize(
    ("more", "read"),
    [
        ({"speed": 40, "final": {"speed": 30}}, (30, True)),
        ({"speed": 40, "movement": {"fly": 20}}, (40, True)),
        ({"movement": {"fly": 0.5}}, (0.5, True)),
        ({"movement": {"fly": 0}, "monsterType": "animal"}, (None, False)),
    ],
)
@pytest.mark.parametrize("kind", ["Creature", "Adventurer"])
def test_a_dolmenwood_sheet(kind, more, read):
    system = {"saves": {"doom": 12, "hold": 12}, "monsterType": "undead"} | more
    facts = facts_of({"name": "Odo", "type": kind, "system": system, "items": []})
    assert (facts.speed, facts.undead, facts.character) == (*read, kind == "Adventurer")
