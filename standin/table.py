"""Setting a stand-in table and looking at it, with or without a browser."""

import copy
import json
import secrets

from standin import actors

GADRIEL_DICE = [17, 4, 12, 7, 9, 5, 2, 13, 20, 21, 18, 6, 36, 25]
"""The worked example: the pool, eight saves, five durations."""
STATUS = "turn-undead-turned"
OPENINGS = {
    "window": {"sight": 30},
    "curtain": {"move": 0, "sound": 0},
    "bars": {"sight": 0, "sound": 0},
    "open door": {"door": 1, "ds": 1},
}


def id_of(uuid):
    return uuid.rpartition(".")[2]


class Table:
    """Tokens and actors are known by UUID. Set the table before anyone joins."""

    def __init__(self, world):
        self.world = world
        self.scene = next(
            (uuid for uuid in world.documents if uuid.startswith("Scene.")), None
        ) or world.add("Scene", {"name": "Crypt"})
        world.settings.setdefault("turn-undead.offered", "rules feature")

    def actor(self, export, owner=None, **overrides):
        """Import an actor, with the migrations that Foundry and its game system would make."""
        export = copy.deepcopy(export)
        for document in (export, *export["items"]):
            document["system"] = document.get("system") or document.pop("data", {})
        for item in export["items"]:
            item.setdefault("_id", secrets.token_hex(8))
        legendary = export["system"].get("resources", {}).get("legres", {})
        if "value" in legendary and not self.world.system["version"].startswith("5.0"):
            legendary.setdefault("spent", (legendary["max"] or 0) - (legendary.pop("value") or 0))
        data = {
            key: export[key]
            for key in ("name", "type", "system", "items", "_stats")
            if key in export
        }
        flags = {"turn-undead": {"overrides": overrides}} if overrides else {}
        return self.world.add(
            "Actor", data | {"ownership": {owner: 3} if owner else {}, "flags": flags}
        )

    def token(self, actor, at=None, scene=None, **data):
        scene = scene or self.scene
        placed = len(self.world.children(scene, "Token"))
        column, row = at or (3 + placed % 4, 1 + placed // 4)
        name = self.world.documents[actor]["name"]
        return self.world.add(
            "Token",
            {"name": name, "actorId": id_of(actor), "x": 50 * column, "y": 50 * row} | data,
            scene,
        )

    def cleric(self, export=None, owner="player", at=(1, 2), scene=None, **overrides):
        actor = self.actor(export or actors.dnd5e_cleric(), owner, **overrides)
        return self.token(
            actor, at, scene, actorLink=True, disposition=1, texture={"src": "art/cleric.svg"}
        )

    def monsters(self, count, export=None, **data):
        actor = self.actor(export or actors.dnd5e_monster())
        return [self.token(actor, **data) for _ in range(count)]

    def row(self, count, export=None, **data):
        """In a line from the cleric's usual place, so that the order given is also the order of nearness."""
        actor = self.actor(export or actors.dnd5e_monster())
        start = 1 + len(self.world.children(self.scene, "Token"))
        return [self.token(actor, at=(start + n, 2), **data) for n in range(count)]

    def wall(self, start, end, kind=None, **data):
        solid = {
            "c": [50 * each for each in (*start, *end)],
            "move": 20,
            "sight": 20,
            "sound": 20,
            "door": 0,
            "ds": 0,
        }
        self.world.documents[self.scene]["walls"].append(solid | OPENINGS.get(kind, {}) | data)

    def combat(self, *tokens, round=1):
        combat = self.world.add("Combat", {"round": round})
        for token in tokens:
            self.world.add(
                "Combatant", {"tokenId": id_of(token), "sceneId": token.split(".")[1]}, combat
            )
        return combat

    def configure(self, **settings):
        self.world.settings |= {f"turn-undead.{key}": value for key, value in settings.items()}

    def actor_uuid(self, token):
        source = self.world.documents[token]
        return (
            f"Actor.{source['actorId']}"
            if source["actorLink"]
            else f"{token}.Actor.{source['actorId']}"
        )

    def effects(self, token):
        return self.world.children(self.actor_uuid(token), "ActiveEffect")

    def flights(self, token):
        return [
            effect["flags"]["turn-undead"]["flight"]
            for effect in self.effects(token)
            if STATUS in effect["statuses"]
        ]

    def seconds_left(self, token):
        return [flight["end"] and flight["end"] - self.world.time for flight in self.flights(token)]

    def states(self, tokens):
        """For each token, "dead", "turned" or "" (and both, if it wrongly has both)."""
        statuses = [
            [status for effect in self.effects(token) for status in effect["statuses"]]
            for token in tokens
        ]
        return [" ".join(each).replace(STATUS, "turned") for each in statuses]

    def system(self, token):
        return self.world.actor_source(self.actor_uuid(token))["system"]

    def hit_points(self, token):
        return self.system(token)["attributes"]["hp"]["value"]

    def item(self, token, name):
        return next(
            item
            for item in self.world.actor_source(self.actor_uuid(token))["items"]
            if item["name"] == name
        )

    def place_of(self, token):
        return tuple(self.world.documents[token][axis] // 50 for axis in "xy")

    @property
    def record(self):
        pages = self.world.children("JournalEntry.turnUndeadRecord", "JournalEntryPage")
        return (
            json.loads(max(pages, key=lambda page: page["_id"])["flags"]["turn-undead"]["record"])
            if pages
            else None
        )

    @property
    def messages(self):
        return self.world.children(None, "ChatMessage")

    def snapshot(self):
        """All but the chat and the record."""
        items = self.world.documents.items()
        return copy.deepcopy(
            {uuid: each for uuid, each in items if not uuid.startswith(("Journal", "Chat"))}
        )
