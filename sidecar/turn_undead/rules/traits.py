"""How a creature's traits, and the GM's rulings, change its save."""

from turn_undead.rules.dice import Save
from turn_undead.rules.facts import Facts, Trait
from turn_undead.rules.options import Options

DEFIANCE_FEET = 30


def defies_for(leader: Facts, creature: Facts) -> bool:
    """Whether the leader's Turn Defiance helps this creature, if it is near enough."""
    return (
        "turning_defiance" in leader.traits
        and not leader.dead
        and bool(leader.kin & creature.nouns)
    )


def helping_traits(facts: Facts, options: Options, near_leader: bool) -> list[Trait]:
    if facts.advantage is False:
        return []
    helping: list[Trait] = ["turn_resistance", "turning_defiance"]
    if options.magic_resistance:
        helping += ["magic_resistance", "greater_magic_resistance"]
    traits = facts.traits | {"turning_defiance"} if near_leader else facts.traits
    return [trait for trait in helping if trait in traits]


def modified(save: Save, facts: Facts, helping: list[Trait]) -> Save:
    return save._replace(
        advantage=save.advantage or bool(helping) if facts.advantage is None else facts.advantage,
        disadvantage=save.disadvantage if facts.disadvantage is None else facts.disadvantage,
        certain="greater_magic_resistance" in helping,
    )
