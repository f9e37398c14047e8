"""Putting phrases into English as the module does. A missing text or blank is an error."""

import json

from turn_undead import module_files

TEXTS = json.loads((module_files.FOLDER / "lang/en.json").read_bytes())["TURNUNDEAD"]


def say(words):
    if isinstance(words, list):
        *most, last = map(say, words)
        return " and ".join([", ".join(most) + "," * (len(most) > 1), last]) if most else last
    if not isinstance(words, dict):
        return str(words)
    group, name = words["key"].split(".")
    text, args = TEXTS[group][name], words.get("args", {})
    if "count" in args:
        text = text["one" if args["count"] == 1 else "other"]
    return text.format_map({key: say(value) for key, value in args.items()})


def said(data):
    """The same data, with every phrase in it put into words."""
    if isinstance(data, list):
        return list(map(said, data))
    if not isinstance(data, dict):
        return data
    is_phrase = "key" in data and data.keys() <= {"key", "args"}
    return say(data) if is_phrase else {key: said(value) for key, value in data.items()}
