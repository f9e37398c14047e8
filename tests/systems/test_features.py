"""Features that bear on turning, by any name and in any language. The texts are our own."""

import pytest

from standin.actors import (
    dnd5e_cleric,
    dnd5e_monster,
    facts_of,
    feature,
    item,
    ose_cleric,
    ose_monster,
)
from turn_undead.rules.traits import defies_for


def monster_with(name, text, called="Bone Lord"):
    return facts_of(dnd5e_monster(called) | {"items": [feature(name, text)]})


@pytest.mark.parametrize(
    ("text", "trait"),
    [
        (
            "It has advantage on saving throws against any effect that turns undead.",
            "turn_resistance",
        ),
        ("It has <em>advantage</em> on saves against being turned.", "turn_resistance"),
        ("It is immune to effects that turn undead.", "turn_immunity"),
        ("It can't be turned.", "turn_immunity"),
        (
            "It and any zombies within 30 ft. of it have advantage on saves "
            "against effects that turn undead.",
            "turning_defiance",
        ),
        ("Er ist immun gegen Effekte, die Untote vertreiben.", "turn_immunity"),
        (
            "Il a l'avantage aux jets de sauvegarde contre le renvoi des morts-vivants.",
            "turn_resistance",
        ),
        (
            "Tiene ventaja contra los efectos que expulsan a los muertos vivientes.",
            "turn_resistance",
        ),
        ("Ha vantaggio contro gli effetti che scacciano i non morti.", "turn_resistance"),
        ("É imune a efeitos de expulsar mortos-vivos.", "turn_immunity"),
        ("アンデッドを退散させる効果に対するセーヴィング・スローに有利を得る。", "turn_resistance"),
    ],
)
def test_a_feature_counts_by_its_text(text, trait):
    facts = monster_with("Grave Will", text)
    assert (facts.traits, facts.unclear_feature) == ({trait}, None)


@pytest.mark.parametrize(
    "text",
    [
        "While it wears the crown, it is immune to effects that turn undead.",
        "It has disadvantage on saves against effects that turn undead.",
        "It is immune to effects that turn undead, except those of its maker.",
        "It adds 4 to its saves against effects that turn undead.",
    ],
)
def test_an_unclear_feature_is_left_to_the_gm(text):
    facts = monster_with("Grave Will", text)
    assert (facts.traits, facts.unclear_feature) == (set(), "Grave Will")


@pytest.mark.parametrize(
    "text",
    [
        "At the start of its turn, undead within 10 feet regain 5 hit points.",
        "A creature that fails is turned to stone.",
        "While it possesses a body, nothing can target it except effects that turn undead.",
        "It can't be turned into another form.",
        "The priest can turn undead as a level 3 cleric.",
    ],
)
def test_other_turns_are_not_turning(text):
    facts = monster_with("Grave Will", text)
    assert (facts.traits, facts.unclear_feature) == (set(), None)


@pytest.mark.parametrize(
    ("whom", "helped"),
    [
        ("any skeletons", ["Skeleton", "Minotaur Skeleton"]),
        ("any ghouls", ["Ghoul"]),
        ("any skeletons and zombies", ["Skeleton", "Minotaur Skeleton", "Zombie"]),
        ("all undead", ["Skeleton", "Minotaur Skeleton", "Zombie", "Ghoul"]),
    ],
)
def test_turn_defiance_helps_the_kin_that_it_names(whom, helped):
    text = f"The lord and {whom} within 30 feet of it have advantage on saves "
    text += "against effects that turn undead."
    lord = monster_with("Turn Defiance", text)
    names = ["Skeleton", "Minotaur Skeleton", "Zombie", "Ghoul"]
    assert [name for name in names if defies_for(lord, facts_of(dnd5e_monster(name)))] == helped


@pytest.mark.parametrize(
    ("cleric", "symbol", "trait", "skeleton"),
    [
        ("Klerikerin", "Heiliges Symbol (Amulett)", "Magieresistenz", "Skelett"),
        ("Clerc", "Symbole sacré", "Résistance à la magie", "Squelette géant"),
        ("CLÉRIGO", "Simbolo sagrado", "Resistencia a la magia", "Esqueleto"),
        ("Chierico", "Simbolo Sacro", "Resistenza alla Magia", "Scheletro 2"),
        ("Clérigo", "Símbolo Sagrado", "Resistência à Magia", "Esqueleto"),
        ("クレリック", "聖印", "魔法抵抗", "スケルトン"),
    ],
)
def test_translated_sheets(cleric, symbol, trait, skeleton):
    priest = facts_of(
        dnd5e_cleric() | {"items": [item("class", cleric, levels=4), item("loot", symbol)]}
    )
    assert (priest.level, priest.holy_symbol) == (4, True)
    old_school = ose_cleric()
    old_school["system"]["details"]["class"] = cleric
    assert facts_of(old_school).level == 3
    assert monster_with(trait, "").traits == {"magic_resistance"}
    assert (facts_of(ose_monster(skeleton)).kind, facts_of(ose_monster(skeleton)).undead) == (
        "skeleton",
        True,
    )


@pytest.mark.parametrize(
    "name", ["Murciélago vampiro", "Chauve-souris vampire", "Vampirfledermaus"]
)
def test_a_vampire_bat_is_a_bat_in_any_language(name):
    assert facts_of(ose_monster(name)).undead is not True
