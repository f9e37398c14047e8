"""Game systems: each turns an actor's data into facts."""

from turn_undead.systems import ars, basicfantasyrpg, d35e, dnd5e, ose, shadowdark
from turn_undead.systems.system import System

_EVERY = (shadowdark, d35e, ars, dnd5e, ose, basicfantasyrpg)
SYSTEMS: dict[str, System] = {id: each.SYSTEM for each in _EVERY for id in each.SYSTEM.ids}
