"""Any other game system, read through the data paths that the GM has given in the settings."""

from collections.abc import Mapping
from functools import lru_cache

from turn_undead.rules.facts import Facts
from turn_undead.systems.sheet import Sheet, Value, hit_dice, is_corpse, level
from turn_undead.systems.system import System, Wanted
from turn_undead.systems.undead_signs import undead_sign


@lru_cache(maxsize=8)  # readings are cached by reader, so the same paths must give the same one
def generic_system(hit_dice_path: str = "", level_path: str = "", hit_points_path: str = "") -> System:
    given = {"hit_dice": hit_dice_path, "level": level_path, "hp": hit_points_path}
    paths = {
        key: f"system.{path.strip().removeprefix('system.')}" for key, path in given.items() if path.strip()
    }

    def read(sheet: Sheet, settings: Mapping[str, Value]) -> Facts:
        name, values = sheet.get("name", ""), sheet.get("values", {})
        # A player character called Ghost is not one.
        undead = None if sheet.get("type") == "character" else undead_sign(name).undead
        return Facts(
            name=name,
            undead=undead,
            dead=is_corpse(values.get("hp"), maximum=None),
            hit_dice=hit_dice(values.get("hit_dice")),
            level=level(values.get("level")),
            sources={"undead": "name", **paths},
        )

    return System(ids=(), wanted=Wanted(paths), read=read, hit_points=paths.get("hp"))
