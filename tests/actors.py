"""Small actors of our own, and the real ones in ../shared/actors where that folder exists."""

import json
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SHARED = ROOT.parent / "shared" / "actors"
needs_real_actors = pytest.mark.skipif(
    not SHARED.is_dir(), reason="the real actors are not beside the checkout"
)


def real(path):
    return json.loads((SHARED / f"{path}.json").read_bytes())


def item(kind, name, identifier="", **system):
    return {"type": kind, "name": name, "system": {"identifier": identifier, **system}}


def dnd5e_cleric(name="Gadriel", level=3, wisdom=16, symbol=True, other_levels=0):
    """By default DC 13: proficiency +2, Wisdom +3."""
    items = [item("class", "Cleric", "cleric", levels=level)] if level else []
    items += [item("class", "Fighter", "fighter", levels=other_levels)] if other_levels else []
    items += [item("loot", "Holy Symbol", "holy-symbol")] if symbol else []
    system = {"abilities": {"wis": {"value": wisdom}}, "attributes": {"hp": {"value": 20}}, "details": {}}
    return {"name": name, "type": "character", "system": system, "items": items}


def dnd5e_monster(name="Ghoul", formula="2d8", kind="undead", wisdom=10, traits=(), legendary=0, hp=9):
    system = {
        "abilities": {"wis": {"value": wisdom, "proficient": 0}},
        "attributes": {"hp": {"value": hp, "max": hp, "formula": formula}},
        "details": {"type": {"value": kind}, "cr": 1},
        "resources": {"legres": {"max": legendary, "spent": 0}},
    }
    return {
        "name": name,
        "type": "npc",
        "system": system,
        "items": [item("feat", "?", each) for each in traits],
    }


def ose_cleric(name="Gadriel", level=3):
    system = {"thac0": {}, "hp": {"hd": "1d6", "value": 9}, "details": {"class": "Cleric", "level": level}}
    return {"name": name, "type": "character", "system": system, "items": []}


def ose_monster(name, hit_dice="2d8", abilities=(), biography=""):
    system = {"thac0": {}, "hp": {"hd": hit_dice, "value": 9, "max": 9}, "details": {"biography": biography}}
    return {
        "name": name,
        "type": "monster",
        "system": system,
        "items": [item("ability", each) for each in abilities],
    }
