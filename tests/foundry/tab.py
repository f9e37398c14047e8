"""A GM's tab without a browser: it does to the stand-in's world what the module would, one step at a time.

It decides nothing. The browser tests show that the real module is wired the same way.
"""

import json
import secrets
from contextlib import suppress

from standin.table import STATUS, id_of
from standin.world import Refused, merge
from tests.texts import said
from turn_undead import service
from turn_undead.foundry.protocol.requests import World
from turn_undead.foundry.tools import set_up
from turn_undead.systems.export import at, sheet_of

ID = "turn-undead"
JOURNAL = "JournalEntry.turnUndeadRecord"


class Tab:
    def __init__(self, game, user="gm"):
        self.game, self.world, self.user, self.id = game, game.world, user, secrets.token_hex(8)
        game.tabs.append(self)

    def close(self):
        self.game.tabs.remove(self)

    def serve(self, event, sender, ended=None):
        """A generator that pauses wherever a real tab waits. It yields each question, and takes the answer."""
        given, places = {"rolls": {}}, []
        for _ in range(60):
            revision, record = self._read_record()
            readings = [self.read(place) for place in places]
            request = self._snapshot(event, ended) | {
                "event": event,
                "sender": sender,
                "record": record,
            }
            step = self.game.call(request | {"given": given | {"readings": readings}})
            yield "python"
            if "record" in step:
                stored = self._store(step["record"], revision)
                yield "stored"
                if not stored or self._read_record()[0] != revision + 1:
                    continue
            due = [each for each in step.get("writes", []) if self._is_due(each)]
            for write in due:
                with suppress(Refused):
                    self._write(write)
                yield "writing"
            self._show(step.get("posts", []), step.get("deletions", []))
            self.game.turned += [step["turned"]] if "turned" in step else []
            self.game.warnings += [said(step["warning"])] if "warning" in step else []
            if "answer" in step:
                return said(step["answer"])

            given = (
                {"rolls": {}}
                if "then" in step
                else given | {"follow_up": step.get("follow_up", {})}
            )
            event, places = step.get("then", event), step.get("read", places)
            if "throw" in step:
                given["rolls"] = given["rolls"] | self.game.roll(step["throw"])
                given["dice"] = (
                    [{"formula": "dice"}] if step["throw"]["public"] else given.get("dice", [])
                )
            if "question" in step:
                given["answer"] = yield said(step["question"])
        raise AssertionError("the conversation does not end")

    def _read_record(self):
        pages = self.world.children(JOURNAL, "JournalEntryPage")
        if pages:
            return max(int(page["_id"]) for page in pages), self.game.record
        scenes = {
            uuid: each
            for uuid, each in self.world.documents.items()
            if at(each, f"flags.{ID}.ledger")
        }
        ledgers = [
            each["flags"][ID]["ledger"] | {"scene": id_of(uuid), "uuid": uuid}
            for uuid, each in scenes.items()
        ]
        attempts = {
            each["_id"]: at(each, f"flags.{ID}.attempt") or {} for each in self.game.messages
        }
        cards = [
            each | {"message": id} for id, each in attempts.items() if each.get("version") == 1
        ]
        return 0, {"version": 1, "ledgers": ledgers, "cards": cards}

    def _store(self, record, revision):
        if self._read_record()[0] != revision:
            return False
        self.world.add(
            "JournalEntryPage",
            {"_id": f"{revision + 1:016}", "flags": {ID: {"record": json.dumps(record)}}},
            JOURNAL,
        )
        self.world.documents.pop(f"{JOURNAL}.JournalEntryPage.{revision:016}", None)
        return True

    def _snapshot(self, event, ended):
        world = self.world
        settings = {
            key.removeprefix(f"{ID}."): value
            for key, value in world.settings.items()
            if key.startswith(ID)
        }
        offered, _ = settings.pop("offered", ""), settings.pop("hint", None)
        basics = {
            "system": world.system["id"],
            "system_version": world.system["version"],
            "settings": settings,
        }
        wanted = set_up.describe(World(**basics)).wanted
        combats = [self.combat(f"Combat.{each['_id']}") for each in world.children(None, "Combat")]
        scene, actor = f"Scene.{event.get('scene')}", f"Actor.{event.get('actor')}"
        return basics | {
            "system_settings": {"rulesVersion": "modern"} if world.system["id"] == "dnd5e" else {},
            "gms": [user for user, is_gm in world.users.items() if is_gm],
            "tab": self.id,
            "tabs": [tab.id for tab in self.game.tabs if tab is not self],
            "offered": offered,
            "world_time": world.time,
            "real_time": world.clock(),
            "round_time": 6 if world.system["id"] == "dnd5e" else 0,
            "combats": combats + ([ended | {"ended": True}] if ended else []),
            "flights": [
                {
                    "actor": actor,
                    "creature": id_of(actor.partition(".Actor.")[0]),
                    "flight": flight,
                    "active": not flight["disabled"] and not self.game.is_over(flight),
                }
                for actor, flight in self.game.all_flights()
            ],
            "cards": [
                {"id": each["_id"], "attempt": flag["id"], "state": flag["state"]}
                for each in self.game.messages
                if world.users[each["author"]] and (flag := at(each, f"flags.{ID}.attempt"))
            ],
            "scene": self._scene(scene, wanted) if scene in world.documents else None,
            "actor": {"uuid": actor, "sheet": sheet_of(world.documents[actor], wanted)}
            if actor in world.documents
            else None,
        }

    def combat(self, uuid):
        source, combatants = self.world.documents[uuid], []
        for turn, each in enumerate(self.world.children(uuid, "Combatant")):
            token = self.world.documents.get(f"Scene.{each['sceneId']}.Token.{each['tokenId']}", {})
            combatants.append(
                {
                    "uuid": f"{uuid}.Combatant.{each['_id']}",
                    "scene": each["sceneId"],
                    "token": each["tokenId"],
                    "creature": token["actorId"] if token.get("actorLink") else each["tokenId"],
                    "defeated": each["defeated"],
                    "acting": turn == source["turn"],
                }
            )
        created = source["_stats"]["createdTime"] / 1000
        return {
            "id": id_of(uuid),
            "round": source["round"],
            "created": created,
            "combatants": combatants,
        }

    def _scene(self, uuid, wanted):
        source, sheets, tokens = self.world.documents[uuid], {}, []
        for token in self.world.children(uuid, "Token"):
            own = f"{uuid}.Token.{token['_id']}"
            actor, effects = (
                self.world.actor_source(self.game.actor_uuid(own)),
                self.game.effects(own),
            )
            sheet = sheet_of(actor | {"effects": effects}, wanted)
            sheet["token_overrides"] = at(token, f"flags.{ID}.overrides") or {}
            tokens.append(
                {
                    key: token[key]
                    for key in ("name", "disposition", "x", "y", "elevation", "hidden", "level")
                    if key in token
                }
                | {side: token[side] * source["grid"]["size"] for side in ("width", "height")}
                | {
                    "id": token["_id"],
                    "uuid": own,
                    "actor": self.game.actor_uuid(own),
                    "base": f"Actor.{token['actorId']}",
                    "sheet": sheets.setdefault(json.dumps(sheet), len(sheets)),
                    "linked_actor": token["actorId"] if token["actorLink"] else None,
                    "named": token["displayName"] in (30, 50),
                    "owners": list(actor["ownership"]),
                    "statuses": [
                        status
                        for effect in effects
                        if not effect["disabled"]
                        for status in effect["statuses"]
                    ],
                }
            )
        return {
            "id": source["_id"],
            "uuid": uuid,
            "name": source["name"],
            "grid": source["grid"],
            "modifier": at(source, f"flags.{ID}.modifier.value"),
            "tokens": tokens,
            "sheets": list(map(json.loads, sheets)),
            "bounds": [0, 0, source["width"], source["height"]],
            "walls": [
                {key: wall[key] for key in wall.keys() - {"sight", "sound"}}
                for wall in source["walls"]
            ],
        }

    def read(self, place):
        kind, uuid, key = place["kind"], place["uuid"], place["key"]
        source = (
            self.world.actor_source(uuid) if "Actor" in uuid else self.world.documents.get(uuid)
        )
        if source and place["item"]:
            source = next((item for item in source["items"] if item["_id"] == place["item"]), None)
        if source is None:
            return {"place": place, "missing": True}
        holder, _, last = key.rpartition(".")
        if kind == "value" and (
            last not in ((at(source, holder) if holder else source) or {})
            or isinstance(at(source, key), dict)
        ):
            return {"place": place, "missing": True}
        values = {
            "value": lambda: at(source, key),
            "status": lambda: any(
                key in each["statuses"] for each in self.world.children(uuid, "ActiveEffect")
            ),
            "flight": lambda: next(
                (
                    each
                    for actor, each in self.game.all_flights()
                    if (actor, each["cleric"]) == (uuid, key)
                ),
                None,
            ),
            "flag": lambda: at(source, f"flags.{ID}.{key}"),
            "position": lambda: [source["x"], source["y"]],
        }
        return {"place": place, "value": values[kind]()}

    def _is_due(self, write):
        def essence(value):
            return value.get("attempt") if isinstance(value, dict) else value

        return "before" not in write or essence(self.read(write["place"]).get("value")) == essence(
            write["before"]
        )

    def _write(self, write):
        place, value, game = write["place"], write["value"], self.game
        uuid, key = place["uuid"], place["key"]
        match place["kind"]:
            case "value":
                game.update(
                    uuid,
                    {key: value},
                    ours=True,
                    **({"item": place["item"]} if place["item"] else {}),
                )
            case "status":
                game.set_status(uuid, key, value)
            case "flight" if value is None:
                game.delete(f"{uuid}.ActiveEffect.{key}")
            case "flight":
                data = {
                    "statuses": [STATUS, *value.get("conditions", [])],
                    "disabled": value.get("disabled", False),
                }
                data["flags"] = {ID: {"flight": value}}
                if f"{uuid}.ActiveEffect.{key}" in self.world.documents:
                    game.update(f"{uuid}.ActiveEffect.{key}", data)
                else:
                    game.create("ActiveEffect", data | {"_id": key}, uuid)
            case "flag":
                game.update(
                    uuid,
                    {f"flags.{ID}.{key}": value} if value else {f"flags.{ID}.-={key}": None},
                    ours=True,
                )
            case "position":
                game.walks.append(write.get("route"))
                x, y = game.stop_at(write["route"]) if "route" in write else value
                game.update(uuid, {"x": x, "y": y})
            case "setting":
                self.world.settings[f"{ID}.{key}"] = value

    def _show(self, posts, deletions):
        for post in posts:
            uuid = f"ChatMessage.{post['id']}"
            data = {
                "content": json.dumps(said(post.get("card"))),
                "flags": {ID: {"attempt": post["flag"]}},
            }
            with suppress(Refused):
                if uuid in self.world.documents:
                    merge(self.world.documents[uuid], data)
                elif not post.get("only_if_there"):
                    more = {
                        "_id": post["id"],
                        "author": post.get("author", self.user),
                        "whisper": post["whisper"],
                    }
                    self.game.create("ChatMessage", data | more | {"rolls": post.get("rolls", [])})
        for id in deletions:
            self.world.documents.pop(f"ChatMessage.{id}", None)


def call(params):
    """Through the same text as on a socket."""
    bugs = []
    text = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "play", "params": params})
    reply = json.loads(service.reply_to(text, log=lambda event: bugs.append(event.get("exc_info"))))
    if bugs[0]:
        raise bugs[0]
    assert "error" not in reply, reply
    return reply["result"]
