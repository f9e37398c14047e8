"""Sheets that give a column or turn resistance in prose. The texts are our own."""

# ruff: noqa: RUF001  (full-width digits are what is tested)

import json

import pytest

from standin import actors
from standin.actors import facts_of
from tests import shared
from turn_undead.systems.speeds import best_speed
from turn_undead.terminal.cli import main


def described(text, name="Fen Shambler"):
    monster = actors.ars_monster(name)
    monster["system"]["details"]["biography"] = {"value": f"<p>{text}</p>"}
    return facts_of(monster)


def with_feat(text, name="Rime aura"):
    return facts_of(actors.d35e_monster("Rime Horror") | {"items": [actors.feature(name, text)]})


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("Turns as a spectre.", "spectre"),
        ("Turn as: Wight", "wight"),
        ("AC 5, SD silver to hit, turns like ghouls, ML 12", "ghouls"),
        ("Shamblers turn as 4 HD undead.", "4 hd undead"),
        ("It turns as a bodak.", "bodak"),
        ("It is turned as type 9.", "type 9"),
        ("It is turned as type ９.", "type 9"),
        ("Turned as Undead: shamblers are turned as type 10 Undead.", "type 10 undead"),
        ("Turned as a mummy.", "mummy"),
        ("They are turned as if they are wights.", "wights"),
        ("It is turned as if a vampire.", "vampire"),
        ("Undead Type 6: immune to cold.", "type 6"),
        ("The young are turned as ghouls. The old are turned as wights.", "ghouls or wights"),
    ],
)
def test_the_words_that_name_a_column_are_kept(text, column):
    facts = described(text)
    assert (facts.turned_as, facts.unclear_feature) == (column, None)


def test_a_column_can_be_all_there_is_of_an_ability():
    monster = actors.ose_monster("Fen Shambler", abilities=["Turns as a wraith"])
    assert facts_of(monster).turned_as == "wraith"


@pytest.mark.parametrize(
    "text",
    [
        "It can hide on its turn as a bonus action.",
        "Its victim returns as a wight.",
        "Victims flee for 2 turns as if they had seen a ghost.",
        "Its head turns like an owl's.",
        "It turns like a top.",
        "Son bouclier renvoie les flèches.",
        "The wheel turns as a warning.",
        "Wheels turn as a warning.",
        "Son bouclier renvoie les flèches comme un miroir.",
        "It turns as soon as a ghoul is near.",
        "Its priests turn as a cleric of level 3.",
        "They strike in turn as ghouls do.",
    ],
)
def test_other_turns_name_no_column(text):
    facts = described(text)
    assert (facts.turned_as, facts.unclear_feature) == (None, None)


def test_a_column_that_holds_only_sometimes_is_left_to_the_gm():
    facts = described("It turns as a spectre while the moon is full.")
    assert (facts.turned_as, facts.unclear_feature) == (None, "Fen Shambler")


@pytest.mark.parametrize(
    ("name", "text", "resistance"),
    [
        ("Cold heart", "It has +4 turn resistance.", 4),
        ("Cold heart", "SQ darkvision 60 ft., +2 turn resistance, undead traits", 2),
        ("Cold heart", "It has a turn resistance of +3.", 3),
        ("Aura", "All undead near it, itself too, are treated as if having turn resistance +6.", 6),
        ("Turn Resistance (Ex)", "A horror has +5 turn resistance.", 5),
        ("Turn Resistance +2", "A lich, for one, has +4 turn resistance.", 2),
        ("Turn Resistance ＋２", "", 2),
        ("Kaltes Herz", "Er hat Resistenz gegen Vertreibung +2.", 2),
        ("Cold heart", "It has turn resistance.", None),
    ],
)
def test_turn_resistance_is_read_where_it_is_plain(name, text, resistance):
    facts = with_feat(text, name)
    assert (facts.turn_resistance, facts.unclear_feature) == (resistance, None)
    assert facts.traits == {"turn_resistance"}


@pytest.mark.parametrize(
    "text",
    [
        "It has +4 turn resistance while it holds the crown.",
        "It has +4 turn resistance if it has fed.",
        "It grants +2 turn resistance to its spawn.",
        "Allies within 10 feet have turn resistance +2.",
        "It has no turn resistance.",
        "It loses its +2 turn resistance by day.",
        "Those slain by it have +2 turn resistance.",
        "It has turn resistance -2.",
        "It counts as having 4 more hit dice for the purpose of turning.",
    ],
)
def test_other_turn_resistance_is_left_to_the_gm(text):
    facts = with_feat(text)
    assert (facts.turn_resistance, facts.unclear_feature) == (None, "Rime aura")


@pytest.mark.parametrize(
    ("text", "kin"),
    [
        ("It and its fellow undead have advantage against effects that turn undead.", {"*"}),
        ("It and its pack have advantage against effects that turn undead.", {"ghoul"}),
        ("It and any ogres within 30 feet have advantage against being turned.", {"ogre"}),
        ("It and its allies within 30 feet have advantage against being turned.", {"*"}),
        ("It and its wights have advantage against effects that turn undead.", {"wight"}),
    ],
)
def test_turn_defiance_helps_those_that_it_names_and_else_ghouls(text, kin):
    defiance = actors.feature("Turning Defiance", text)
    assert facts_of(actors.dnd5e_monster("Marshal") | {"items": [defiance]}).kin == kin


def test_a_feature_of_any_name_can_help_kin_but_a_creatures_own_turning_is_not_read():
    text = "It and any ogres within 30 feet have advantage against being turned."
    assert with_feat(text).kin == {"ogre"}
    assert with_feat("It has advantage against being turned.").kin == set()
    assert with_feat(text, "Channel Divinity").traits == set()


def test_a_d35e_monsters_notes_are_read_beside_its_biography():
    horror = actors.d35e_monster("Rime Horror")
    horror["system"]["details"] = {
        "biography": {"value": "<p>It haunts the pass</p>"},
        "notes": {"value": "<p>It has turn resistance +20.</p>"},
    }
    assert facts_of(horror).turn_resistance == 20


@pytest.mark.parametrize(
    ("name", "subtypes", "attack", "incorporeal"),
    [
        ("Ghost", "", "Slam", True),
        ("Horror", "Cold, Incorporeal", "Slam", True),
        ("Horror", "", "Incorporeal touch", True),
        ("Horror", "Cold", "Slam", False),
    ],
)
def test_an_unticked_box_does_not_make_it_solid(name, subtypes, attack, incorporeal):
    monster = actors.d35e_monster(name) | {"items": [actors.item("attack", attack)]}
    monster["system"]["details"] = {"type": subtypes}
    assert facts_of(monster).incorporeal is incorporeal


@pytest.mark.parametrize(
    ("written", "feet"),
    [
        ("9 (fly 24)", 24),
        ("18/35 (flying)", 35),
        ("6 (swim 18)", 6),
        ("40' (10')", 40),
        ("３０ 飛行 ６０", 60),
    ],
)
def test_a_speed_in_brackets_counts_if_it_is_flying(written, feet):
    assert best_speed(written) == feet


@pytest.mark.parametrize("formula", ["3W8 + 3", "３ｄ８＋３"])
def test_dice_are_read_as_other_languages_write_them(formula):
    monster = actors.dnd5e_monster(formula=formula, wisdom="１４", hp="１２")
    monster["system"]["bonuses"] = {"abilities": {"save": "－１ + 1W4"}}
    facts = facts_of(monster)
    assert (facts.hit_dice.number, facts.hit_points) == (3, 12)
    assert str(facts.save("wisdom").bonus) == "+1 + 1d4"


@pytest.mark.parametrize(
    "feature",
    [
        "Größerer Untoter",
        "Höherer Untoter",
        "No muerto mayor",
        "Gran muerto viviente",
        "Mort-vivant supérieur",
        "Grand mort-vivant",
        "Non morto maggiore",
        "Morto-vivo maior",
        "上級アンデッド",
        "グレーター・アンデッド",
        "グレーターアンデッド",
    ],
)
def test_greater_undead_in_each_language(feature):
    assert facts_of(actors.shadowdark_monster("Xul", features=[feature])).undead is True


@shared.needed
def test_the_sheets_that_speak_of_turning(capsys):
    for name, expected in shared.read("turning-sheets/expected").items():
        command = "resolve" if name.endswith(".toml") else "inspect"
        main([command, str(shared.FOLDER / "turning-sheets" / name), "--json"])
        printed = capsys.readouterr().out
        if command == "resolve":
            assert f'"outcome": "{expected}"' in printed, name
        else:
            assert {key: json.loads(printed)[key] for key in expected} == expected, name
