"""Any other game system, read through the data paths that the GM has given in the settings."""

from collections.abc import Mapping
from functools import lru_cache

from turn_undead.rules.facts import Facts, Source
from turn_undead.systems.features import words_for
from turn_undead.systems.sheet import Sheet, Value, hit_dice, hit_points, is_corpse, level
from turn_undead.systems.system import System, Wanted
from turn_undead.systems.undead_signs import classic_named, undead_sign


@lru_cache(maxsize=8)  # readings are cached by reader, so the same paths must give the same one
def generic_system(
    hit_dice_path: str = "", level_path: str = "", hit_points_path: str = ""
) -> System:
    given = {"hit_dice": hit_dice_path, "level": level_path, "hp": hit_points_path}
    paths = {
        key: f"system.{path.strip().removeprefix('system.')}"
        for key, path in given.items()
        if path.strip()
    }
    wanted = paths | ({"max_hp": paths["hp"].rpartition(".")[0] + ".max"} if "hp" in paths else {})

    def read(sheet: Sheet, settings: Mapping[str, Value]) -> Facts:
        name, values = sheet.get("name", ""), sheet.get("values", {})
        kind = classic_named(name)
        return Facts(
            name=name,
            undead=undead_sign(name).undead,
            kind=kind,
            words=words_for(name, kind),
            dead=is_corpse(values.get("hp"), values.get("max_hp")),
            hit_dice=hit_dice(values.get("hit_dice")),
            hit_points=hit_points(values.get("hp")),
            level=level(values.get("level")),
            sources={"undead": Source("name")}
            | {key: Source("path", path) for key, path in paths.items()},
        )

    return System(ids=(), wanted=Wanted(wanted), read=read, hit_points=paths.get("hp"))
