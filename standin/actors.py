"""Small actors of our own, as each game system would export them."""

from turn_undead.systems.export import read_export


def facts_of(export):
    return read_export(export).facts


def item(kind, name, identifier="", **system):
    return {"type": kind, "name": name, "system": {"identifier": identifier, **system}}


def channel_divinity(uses, identifier="channel-divinity-cleric"):
    return item("feat", "Channel Divinity", identifier, uses={"max": uses, "spent": 0})


def feature(name, text):
    return item("feat", name, description={"value": f"<p>{text}</p>"})


def dnd5e_paladin(charisma=18):
    """Level 3, with Turn the Unholy at DC 8 + 2 + Charisma."""
    paladin = dnd5e_cleric("Paladin", level=0, wisdom=8, other_levels=3)
    paladin["system"]["abilities"]["cha"] = {"value": charisma}
    unholy = item("feat", "Channel Divinity: Turn the Unholy", "channel-divinity-turn-the-unholy")
    return paladin | {"items": [*paladin["items"], channel_divinity(1, "channel-divinity"), unholy]}


def dnd5e_cleric(name="Gadriel", level=3, wisdom=16, symbol=True, other_levels=0, uses=0):
    """By default DC 13: proficiency +2, Wisdom +3. `uses` are of Channel Divinity."""
    items = [item("class", "Cleric", "cleric", levels=level)] if level else []
    items += [item("class", "Fighter", "fighter", levels=other_levels)] if other_levels else []
    items += [item("loot", "Holy Symbol", "holy-symbol")] if symbol else []
    items += [channel_divinity(uses)] if uses else []
    system = {
        "abilities": {"wis": {"value": wisdom}},
        "attributes": {"hp": {"value": 20}},
        "details": {},
    }
    return {"name": name, "type": "character", "system": system, "items": items}


def dnd5e_monster(
    name="Ghoul",
    formula="2d8",
    kind="undead",
    wisdom=10,
    traits=(),
    legendary=0,
    hp=9,
    cr=1,
    **more,
):
    """`more` are further parts of `system`, such as its `traits`, given as `system_traits`."""
    system = {
        "abilities": {"wis": {"value": wisdom, "proficient": 0}},
        "attributes": {"hp": {"value": hp, "max": hp, "formula": formula}},
        "details": {"type": {"value": kind}, "cr": cr},
        "resources": {"legres": {"max": legendary, "spent": 0}},
    } | {name.removeprefix("system_"): part for name, part in more.items()}
    return {
        "name": name,
        "type": "npc",
        "system": system,
        "items": [item("feat", "?", each) for each in traits],
    }


def ose_cleric(name="Gadriel", level=3):
    system = {
        "thac0": {},
        "hp": {"hd": "1d6", "value": 9},
        "details": {"class": "Cleric", "level": level},
    }
    return {"name": name, "type": "character", "system": system, "items": []}


def ose_monster(name, hit_dice="2d8", abilities=(), biography=""):
    system = {
        "thac0": {},
        "hp": {"hd": hit_dice, "value": 9, "max": 9},
        "details": {"biography": biography},
    }
    return {
        "name": name,
        "type": "monster",
        "system": system,
        "items": [item("ability", each) for each in abilities],
    }


def basic_fantasy_cleric(level=2):
    system = {
        "class": {"value": "Cleric"},
        "level": {"value": level},
        "hitPoints": {"value": 9, "max": 9},
    }
    return {"name": "Gadriel", "type": "character", "system": system, "items": []}


def basic_fantasy_monster(name, hit_dice=2, hp=9, move=30):
    system = {
        "hitDice": {"number": hit_dice},
        "hitPoints": {"value": hp, "max": hp},
        "move": {"value": move},
    }
    return {"name": name, "type": "monster", "system": system, "items": []}


def shadowdark_priest(level=2, wisdom=14):
    system = {
        "abilities": {"wis": {"value": wisdom}, "cha": {"value": 10}},
        "attributes": {"hp": {"value": 6, "max": 6}},
        "alignment": "lawful",
        "level": {"value": level},
    }
    return {
        "name": "Gadriel",
        "type": "Player",
        "system": system,
        "items": [item("Spell", "Turn Undead", lost=False)],
    }


def shadowdark_monster(name="Bone Thrall", level=2, charisma=-1, features=("Undead",), move="near"):
    system = {
        "abilities": {"wis": {"mod": 3}, "cha": {"mod": charisma}},
        "attributes": {"hp": {"value": 11, "max": 11}},
        "alignment": "chaotic",
        "level": {"value": level},
        "move": move,
    }
    return {
        "name": name,
        "type": "NPC",
        "system": system,
        "items": [item("NPC Feature", each) for each in features],
    }


def d35e_cleric(name="Gadriel", level=4, charisma=2, alignment="Lawful Good", paladin=0, feats=()):
    """As the game system adds it up, with three turnings a day and one for each point of Charisma."""
    classes = [("Cleric", level, "(@level)"), ("Paladin", paladin, "(@level)-3")]
    items = [
        item("class", calling, levels=levels, turnUndeadLevelFormula=formula)
        for calling, levels, formula in classes
        if levels
    ]
    items += [item("loot", "Holy symbol, wooden"), *(item("feat", feat) for feat in feats)]
    cleric = d35e_monster(name, level + paladin, kind="humanoid") | {"type": "character"}
    cleric["system"]["attributes"] |= {
        "turnUndeadHdTotal": level + (paladin - 3 if paladin else 0),
        "turnUndeadUses": 3 + charisma,
        "turnUndeadUsesTotal": 3 + charisma,
    }
    cleric["system"] |= {
        "abilities": {"cha": {"mod": charisma}},
        "details": {"alignment": alignment},
    }
    return cleric | {"items": items}


def d35e_monster(name="Skeleton", hit_dice=1, kind="undead"):
    attributes = {
        "creatureType": kind,
        "hd": {"total": hit_dice},
        "hp": {"value": 9, "max": 9},
        "speed": {"land": {"total": 30}},
        "turnUndeadHdTotal": 0,
    }
    return {"name": name, "type": "npc", "system": {"attributes": attributes}, "items": []}


def ars_cleric(level=3, calling="Cleric"):
    advancement = [{"level": number} for number in range(1, level + 1)]
    items = [item("class", calling, active=True, advancement=advancement)]
    return ars_monster("Gadriel", "1", kind="") | {"type": "character", "items": items}


def ars_monster(name="Ghoul", hit_dice="2", kind="undead, humanoid", movement="9"):
    system = {
        "attributes": {"thaco": {"value": 20}, "hp": {"value": 9, "max": 9}},
        "saves": {"paralyzation": {"value": 16}},
        "details": {"type": kind},
        "hitdice": hit_dice,
        "movement": movement,
    }
    return {"name": name, "type": "npc", "system": system, "items": []}
