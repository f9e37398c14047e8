"""The stand-in's server: one world, shared by any number of browser pages.

It does what Foundry's server does for the module: checks permissions and fields, merges updates, tells every
page, and relays the module's socket with the sender named. Documents are kept flat, by UUID.
"""

import asyncio
import copy
import json
import mimetypes
import re
import secrets
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs, urlparse

from websockets.asyncio.server import broadcast, serve
from websockets.exceptions import ConnectionClosed

ROOT = Path(__file__).parents[2]
FOLDERS = {
    "/modules/turn-undead/": ROOT / "foundry-module",
    "/handlebars/": ROOT / "node_modules/handlebars/dist",
    "/": Path(__file__).parent / "browser",
}
FIELDS = {
    "Actor": "name type system items ownership _stats",
    "Scene": "name active navigation grid walls",
    "Token": "name actorId actorLink x y elevation hidden disposition displayName texture",
    "ActiveEffect": "name description img statuses disabled duration changes",
    "Combat": "scene round turn",
    "Combatant": "tokenId sceneId defeated",
    "ChatMessage": "content speaker author whisper blind rolls",
}
EFFECT_FIELDS = {13: set(), 14: {"start", "showIcon"}}
DURATION_FIELDS = {13: {"seconds", "startTime"}, 14: {"value", "units", "expiry", "expired"}}
DEFAULTS = {
    "Actor": {"system": {}, "items": [], "ownership": {}, "_stats": {}},
    "Scene": {"grid": {"size": 50, "distance": 5, "units": "ft"}, "walls": []},
    "Token": {
        "actorLink": False,
        "elevation": 0,
        "hidden": False,
        "disposition": -1,
        "displayName": 0,
        "texture": {"src": "art/undead.svg"},
    },
    "ActiveEffect": {"statuses": [], "disabled": False, "duration": {}, "changes": []},
    "Combat": {"scene": None, "round": 0, "turn": 0},
    "Combatant": {"defeated": False},
    "ChatMessage": {"whisper": [], "blind": False, "rolls": [], "speaker": {}},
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


class World:
    def __init__(self, generation=13, system="dnd5e", system_version="5.3.3"):
        self.generation = generation
        self.system = {"id": system, "version": system_version}
        self.users = {"gm": True, "gm2": True, "player": False, "player2": False}
        self.documents = {}
        self.settings = {}
        self.time = 1000
        self.writes = []
        """Each write asked for by a page, with its depth: how many round trips in sequence led up to it."""
        self.delay = 0
        self.lag = {}
        """By user, the seconds that their socket messages take."""
        self.refuse = lambda write: False
        self._pages = {}

    def add(self, kind, data, parent=None):
        """Create a document, and give its UUID."""
        source = merge(merge({"flags": {}}, DEFAULTS[kind]), data)
        source.setdefault("_id", secrets.token_hex(8))
        self._check(kind, source)
        uuid = ".".join(filter(None, (parent, kind, source["_id"])))
        if parent and uuid in self.documents:
            raise Refused(f"The _id [{source['_id']}] already exists within the parent collection")
        self.documents[uuid] = source
        return uuid

    def children(self, parent, kind):
        pattern = re.compile(re.escape(".".join(filter(None, (parent, kind)))) + r"\.\w+")
        return [source for uuid, source in list(self.documents.items()) if pattern.fullmatch(uuid)]

    def _check(self, kind, source):
        known = {"_id", "flags", *FIELDS[kind].split()}
        if kind == "ActiveEffect":
            known |= EFFECT_FIELDS[self.generation]
            if unknown := source["duration"].keys() - DURATION_FIELDS[self.generation]:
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

    def _write(self, user, write):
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
                # An unlinked token's actor is stored as its differences from the base actor.
                if write["kind"] == "Actor" and uuid.rpartition(".Actor.")[0] in self.documents:
                    self.documents.setdefault(uuid, {})
                updated = merge(copy.deepcopy(self._existing(uuid)), write["data"])
                self._check(write["kind"], updated)
                self.documents[uuid] = updated
            case "delete":
                self._existing(uuid)
                self.documents = {
                    key: each for key, each in self.documents.items() if not key.startswith(uuid)
                }
        return write | {"event": "write", "uuid": uuid, "source": self.documents.get(uuid), "user": user}

    def _existing(self, uuid):
        if uuid not in self.documents:
            raise Refused(f"{uuid} does not exist")
        return self.documents[uuid]

    async def _handle_write(self, page, write):
        self.writes.append(write)
        await asyncio.sleep(self.delay)
        try:
            done = self._write(self._pages[page], write)
        except Refused as error:
            broadcast(
                [page], json.dumps({"event": "refused", "ticket": write["ticket"], "error": str(error)})
            )
        except KeyError:
            pass  # The page has gone.
        else:
            broadcast(self._pages, json.dumps(done))

    async def _converse(self, page):
        user = parse_qs(urlparse(page.request.path).query)["user"][0]
        self._pages[page] = user
        state = {
            key: getattr(self, key)
            for key in ("generation", "system", "users", "documents", "settings", "time")
        }
        broadcast([page], json.dumps({"event": "world", **state, "online": list(self._pages.values())}))
        self._tell_who_is_online()
        async with asyncio.TaskGroup() as writing:
            with suppress(ConnectionClosed):
                async for frame in page:
                    message = json.loads(frame)
                    if message["action"] != "emit":
                        writing.create_task(self._handle_write(page, message))
                        continue
                    await asyncio.sleep(self.lag.get(user, 0))
                    wanted = message["recipients"] or self.users
                    others = [
                        other for other, name in self._pages.items() if other is not page and name in wanted
                    ]
                    broadcast(others, json.dumps(message | {"event": "socket", "sender": user}))
            del self._pages[page]
        self._tell_who_is_online()

    def _tell_who_is_online(self):
        broadcast(self._pages, json.dumps({"event": "online", "online": list(self._pages.values())}))

    def _serve_file(self, connection, request):
        path = urlparse(request.path).path
        if path == "/socket":
            return None
        prefix = next(prefix for prefix in FOLDERS if path.startswith(prefix))
        file = (FOLDERS[prefix] / (path.removeprefix(prefix) or "index.html")).resolve()
        if not file.is_file() or not file.is_relative_to(FOLDERS[prefix].resolve()):
            return connection.respond(404, "Not found")
        response = connection.respond(200, file.read_text(encoding="utf-8"))
        del response.headers["Content-Type"]
        kind = "text/javascript" if file.suffix == ".mjs" else mimetypes.guess_type(file)[0] or "text/plain"
        response.headers["Content-Type"] = f"{kind}; charset=utf-8"
        return response

    def __enter__(self):
        listening = threading.Event()

        async def run():
            self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
            options = {"process_request": self._serve_file, "max_size": None, "compression": None}
            async with serve(
                self._converse, "127.0.0.1", 0, open_timeout=2, close_timeout=0.1, **options
            ) as server:
                self.url = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
                listening.set()
                await self._stop.wait()

        threading.Thread(target=asyncio.run, args=(run(),), daemon=True).start()
        listening.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
