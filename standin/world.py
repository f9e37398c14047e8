"""The stand-in's world: documents kept flat by UUID, and what Foundry's server does with a write to them."""

import copy
import re
import secrets
import time

FIELDS = {
    "Actor": "name type system items ownership _stats",
    "Scene": "name active navigation grid walls width height padding tokenVision",
    "Token": "name actorId actorLink x y width height elevation hidden disposition displayName texture",
    "ActiveEffect": "name description img statuses disabled duration",
    "Combat": "scene round turn _stats",
    "Combatant": "tokenId sceneId defeated",
    "ChatMessage": "content speaker author whisper blind rolls",
    "JournalEntry": "name",
    "JournalEntryPage": "name",
}
VERSION_FIELDS = {
    13: {"ActiveEffect": "changes"},
    14: {"ActiveEffect": "start showIcon system", "Token": "level"},
}
DURATION_FIELDS = {13: {"seconds", "startTime"}, 14: {"value", "units", "expiry", "expired"}}
DEFAULTS = {
    "Actor": {"system": {}, "items": [], "ownership": {}, "_stats": {}},
    "Scene": {
        "grid": {"type": 1, "size": 50, "distance": 5, "units": "ft", "diagonals": 0},
        "walls": [],
        "width": 900,
        "height": 650,
        "padding": 0,
        "tokenVision": True,
    },
    "Token": {
        "actorLink": False,
        "width": 1,
        "height": 1,
        "elevation": 0,
        "hidden": False,
        "disposition": -1,
        "displayName": 0,
        "texture": {"src": "art/undead.svg"},
    },
    "ActiveEffect": {"statuses": [], "disabled": False, "duration": {}},
    "Combat": {"scene": None, "round": 0, "turn": 0},
    "Combatant": {"defeated": False},
    "ChatMessage": {"content": "", "whisper": [], "blind": False, "rolls": [], "speaker": {}},
}


class Refused(Exception):
    pass


def merge(target, changes):
    """As a Foundry update: dots in keys nest, objects merge, arrays are replaced."""
    for key, value in changes.items():
        if "." in key:
            key, rest = key.split(".", 1)
            value = {rest: value}
        if key.startswith("-="):
            target.pop(key[2:], None)
        elif isinstance(value, dict):
            if not isinstance(target.get(key), dict):
                target[key] = {}
            merge(target[key], value)
        else:
            target[key] = copy.deepcopy(value)
    return target


def known_to(schema, changes):
    """A game system's schema drops the keys that it does not have."""
    return {
        key: known_to(schema[key], value)
        if isinstance(value, dict) and isinstance(schema[key], dict)
        else value
        for key, value in changes.items()
        if key in schema
    }


class World:
    def __init__(self, generation=14, system="dnd5e", system_version="5.3.3"):
        self.generation = generation
        self.system = {"id": system, "version": system_version}
        self.users = {"gm": True, "gm2": True, "player": False, "player2": False}
        self.documents = {}
        self.settings = {}
        self.time = 1000
        self.refuse = lambda write: False
        self.clock = time.time

    def add(self, kind, data, parent=None):
        """Create a document, and give its UUID."""
        source = merge(merge({"flags": {}}, DEFAULTS.get(kind, {})), data)
        source.setdefault("_id", secrets.token_hex(8))
        if kind == "ActiveEffect":
            (source.setdefault("system", {}) if self.generation >= 14 else source).setdefault(
                "changes", []
            )
        if kind == "Combat":
            source.setdefault("_stats", {"createdTime": 1000 * self.clock()})
        self._check(kind, source)
        uuid = ".".join(filter(None, (parent, kind, source["_id"])))
        if parent and uuid in self.documents:
            raise Refused(f"The _id [{source['_id']}] already exists within the parent collection")
        self.documents[uuid] = source
        return uuid

    def children(self, parent, kind):
        start = ".".join(filter(None, (parent, kind, ""))) + "."
        items = list(self.documents.items())
        return [
            source
            for uuid, source in items
            if uuid.startswith(start) and "." not in uuid[len(start) :]
        ]

    def actor_source(self, uuid):
        """An unlinked token's actor is stored as its differences from the base actor."""
        token, _, id = uuid.rpartition(".Actor.")
        if not token:
            return self.documents.get(uuid)
        if token not in self.documents or f"Actor.{id}" not in self.documents:
            return None
        base, delta = self.documents[f"Actor.{id}"], self.documents.get(uuid)
        return merge(copy.deepcopy(base), delta) if delta else base

    def write(self, user, write):
        """Carry out a write, and give what every page is told of it. Raises Refused."""
        if not self._may_write(user, write):
            raise Refused(f"User {user} lacks permission")
        if self.refuse(write):
            raise Refused("the test refused this write")
        uuid = write.get("uuid")
        match write["action"]:
            case "setting":
                self.settings[write["key"]] = write["data"]
            case "time":
                self.time += write["data"]
            case "create":
                uuid = self.add(write["kind"], write["data"], write["parent"])
            case "update":
                self._update(
                    write["kind"],
                    uuid,
                    merge({}, write["data"]) if "item" in write else write["data"],
                    write,
                )
            case "delete":
                self._existing(uuid)
                for key in [key for key in self.documents if key.startswith(uuid)]:
                    del self.documents[key]
        return write | {
            "event": "write",
            "uuid": uuid,
            "source": self.documents.get(uuid),
            "user": user,
        }

    def _update(self, kind, uuid, data, write):
        if kind == "Actor" and (whole := self.actor_source(uuid)):
            self.documents.setdefault(uuid, {})
            if "item" in write:
                items = copy.deepcopy(whole["items"])
                merge(next(item for item in items if item["_id"] == write["item"]), data)
                data = {"items": items}
            legendary = merge({}, data).get("system", {}).get("resources", {})
            if self.system["id"] == "dnd5e" and legendary:
                data = {"system": {"resources": known_to(whole["system"]["resources"], legendary)}}
        updated = merge(copy.deepcopy(self._existing(uuid)), data)
        self._check(kind, updated)
        self.documents[uuid] = updated

    def _check(self, kind, source):
        known = {
            "_id",
            "flags",
            *FIELDS[kind].split(),
            *VERSION_FIELDS[self.generation].get(kind, "").split(),
        }
        if kind == "ActiveEffect" and (
            unknown := source["duration"].keys() - DURATION_FIELDS[self.generation]
        ):
            raise Refused(f"v{self.generation} has no duration.{unknown}")
        if unknown := source.keys() - known:
            raise Refused(f"the stand-in's {kind} has no {unknown}")
        if not re.fullmatch(r"[A-Za-z0-9]{16}", source.get("_id", "0" * 16)):
            raise Refused("an _id is 16 letters or digits")

    def _may_write(self, user, write):
        if self.users[user]:
            return True
        uuid = write.get("uuid") or write.get("parent") or ""
        if write.get("kind") == "ChatMessage":
            return (self.documents.get(uuid) or write["data"])["author"] == user
        if token := re.match(r"Scene\.\w+\.Token\.\w+", uuid):
            uuid = "Actor." + self.documents[token[0]]["actorId"]
        actor = re.match(r"Actor\.\w+", uuid)
        return bool(actor) and self.documents[actor[0]]["ownership"].get(user) == 3

    def _existing(self, uuid):
        if uuid not in self.documents:
            raise Refused(f"{uuid} does not exist")
        return self.documents[uuid]
