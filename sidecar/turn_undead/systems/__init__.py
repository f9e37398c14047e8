"""Game systems: each turns an actor's data into facts."""

from turn_undead.systems import basicfantasyrpg, dnd5e, ose, shadowdark
from turn_undead.systems.system import System

SYSTEMS: dict[str, System] = {
    id: system
    for system in (shadowdark.SYSTEM, dnd5e.SYSTEM, ose.SYSTEM, basicfantasyrpg.SYSTEM)
    for id in system.ids
}
