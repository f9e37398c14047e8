"""Opening the worlds that earlier formats saved."""

import json
import re
from pathlib import Path

from standin.world import DEFAULTS, World, merge


def saved_world(format, name, now):
    """The world as if it had been saved at `now`, and the UUIDs of its cast."""
    text = (Path(__file__).parent / f"format_{format}/{name}.json").read_text(encoding="utf-8")
    shift = now - json.loads(text)["saved_at"]
    real_times = r'(real_time\\?": ?)([\d.]+)'
    saved = json.loads(
        re.sub(real_times, lambda found: f"{found[1]}{float(found[2]) + shift}", text)
    )
    world = World(saved["generation"], saved["system"]["id"], saved["system"]["version"])
    world.settings, world.time = saved["settings"], saved["time"]
    for uuid, source in saved["documents"].items():
        kind = uuid.split(".")[-2]
        # The stand-in has since learnt more of Foundry's own fields. Ours are left as they were.
        if kind in ("Scene", "Token"):
            source = merge(merge({}, DEFAULTS[kind]), source)
        if kind == "Combat":
            source["_stats"] = {"createdTime": 1000 * now}
        if kind == "ActiveEffect" and world.generation >= 14 and format == 1:
            source["system"] = {"changes": source.pop("changes")}
        for number, item in enumerate(source.get("items", [])):
            item.setdefault("_id", f"{number:016}")
        world.documents[uuid] = source
    return world, saved["names"]
