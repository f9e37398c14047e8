"""The notes on what an encounter file has no way to settle by itself."""

import json

import pytest

from standin import actors

CLERIC = "[cleric]\nlevel = 3\ndc = 13\ncharisma_modifier = 0\n"
LICH = actors.dnd5e_monster("Lich", "18d8", legendary=3)
GHAST = actors.dnd5e_monster("Ghast", traits=["turning-defiance"])
GHOUL = "[[undead]]\nname = 'Ghoul'\nhit_dice = 2\ncount = 2\n"


def notes(terminal, actor, keys="", rules="save", cleric=""):
    terminal.file(json.dumps(actor), "actor.json")
    text = f"rules = '{rules}'\n{CLERIC}{cleric}\n[[undead]]\nactor = 'actor.json'\n{keys}"
    return terminal.json("odds", terminal.file(text))["notes"]


def test_legendary_resistance_is_named_once_for_a_kind(terminal):
    assert notes(terminal, LICH, "count = 2") == [
        "Lich has Legendary Resistance: to use it, set spend_legendary = true."
    ]


@pytest.mark.parametrize(
    ("keys", "rules"),
    [
        ("spend_legendary = true", "save"),
        ("immune = true", "save"),
        ("undead = false", "save"),
        ("", "potency"),
    ],
)
def test_legendary_resistance_is_not_named_where_it_is_settled_or_useless(terminal, keys, rules):
    assert notes(terminal, LICH, keys, rules) == []


def test_those_whom_a_leader_would_help_are_named(terminal):
    assert notes(terminal, GHAST, GHOUL + "[[undead]]\nname = 'Zombie'\nhit_dice = 2") == [
        "A file has no map: give Ghoul advantage = true if it is within 30 feet of Ghast."
    ]
    assert notes(terminal, GHAST, GHOUL + "advantage = false") == []
    assert notes(terminal, GHAST, GHOUL + "advantage = true") == []
    assert notes(terminal, GHAST, GHOUL, "potency") == []


def test_a_creature_of_an_unknown_system_is_named_with_what_to_give(terminal):
    stranger = actors.dnd5e_monster("Thing") | {"_stats": {"systemId": "pf2e"}}
    assert notes(terminal, stranger) == [
        "Thing is from a game system that we do not know (pf2e): no number was read.",
        "Thing may or may not be undead: say so with undead = true or false.",
    ]


def test_a_pool_bonus_is_named_where_it_does_not_count(terminal):
    ghoul = actors.dnd5e_monster()
    assert notes(terminal, ghoul, cleric="pool_bonus = 2") == [
        "Not applied: pool_bonus, which counts only in d20."
    ]
    assert notes(terminal, ghoul, rules="d20", cleric="pool_bonus = 2") == [
        "Pool +2: your ruling +2."
    ]
