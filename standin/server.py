"""The stand-in's server: it shares one world between pages, and relays the module's socket with the sender named."""

import asyncio
import json
import mimetypes
import threading
from contextlib import suppress
from pathlib import Path
from urllib.parse import parse_qs, urlparse

from websockets.asyncio.server import broadcast, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Response

from standin.world import Refused

ROOT = Path(__file__).parents[1]
MODULE = "/modules/turn-undead/"
TYPES = {".mjs": "text/javascript", ".wasm": "application/wasm"}


class Server:
    """`module` is the folder that Foundry would have installed. `prefix` is its route prefix."""

    def __init__(self, world, module=ROOT / "foundry-module", prefix="", port=0) -> None:
        self.world, self.prefix, self._port = world, prefix, port
        self.folders = {
            MODULE: module,
            "/handlebars/": ROOT / "node_modules/handlebars/dist",
            "/": Path(__file__).parent / "browser",
        }
        self.module_origin = ""
        """Where the module's scripts come from, if not from here. The Forge does that."""
        self.fetched = []
        self.missing = None
        """The name of a file that is not served."""
        self.writes = []
        """Each write asked for by a page, with its depth: how many round trips in sequence led up to it."""
        self.delay = 0
        self.swallow = lambda write: False
        """Writes that get no answer at all."""
        self._pages = {}

    async def _handle_write(self, page, user, write):
        self.writes.append(write)
        if self.swallow(write):
            return
        await asyncio.sleep(self.delay)
        try:
            done = self.world.write(user, write)
        except Refused as error:
            broadcast(
                [page],
                json.dumps({"event": "refused", "ticket": write["ticket"], "error": str(error)}),
            )
        else:
            broadcast(self._pages, json.dumps(done))

    async def _converse(self, page):
        user = parse_qs(urlparse(page.request.path).query)["user"][0]
        self._pages[page] = user
        names = ("generation", "system", "users", "documents", "settings", "time")
        state = {name: getattr(self.world, name) for name in names} | {
            "moduleOrigin": self.module_origin
        }
        broadcast(
            [page], json.dumps({"event": "world", **state, "online": list(self._pages.values())})
        )
        self._tell_who_is_online()
        async with asyncio.TaskGroup() as writing:
            with suppress(ConnectionClosed):
                async for frame in page:
                    message = json.loads(frame)
                    if message["action"] == "ping":
                        broadcast(
                            [page], json.dumps({"event": "pong", "ticket": message["ticket"]})
                        )
                        continue
                    if message["action"] != "emit":
                        writing.create_task(self._handle_write(page, user, message))
                        continue
                    wanted = message["recipients"] or self.world.users
                    others = [
                        other
                        for other, name in self._pages.items()
                        if other is not page and name in wanted
                    ]
                    broadcast(others, json.dumps(message | {"event": "socket", "sender": user}))
            del self._pages[page]
            self._tell_who_is_online()

    def _tell_who_is_online(self):
        broadcast(
            self._pages, json.dumps({"event": "online", "online": list(self._pages.values())})
        )

    def serve_file(self, connection, request) -> Response | None:
        path = urlparse(request.path).path
        if path == "/socket":
            return None
        self.fetched.append(path)
        if not path.startswith(f"{self.prefix}/"):
            return connection.respond(404, "Not found")
        path = path.removeprefix(self.prefix)
        start = max((start for start in self.folders if path.startswith(start)), key=len)
        file = (self.folders[start] / (path.removeprefix(start) or "index.html")).resolve()
        if (
            file.name == self.missing
            or not file.is_file()
            or not file.is_relative_to(self.folders[start].resolve())
        ):
            return connection.respond(404, "Not found")
        body = file.read_bytes()
        headers = {
            "Content-Type": TYPES.get(file.suffix) or mimetypes.guess_type(file)[0] or "text/plain",
            "Content-Length": str(len(body)),
            "Connection": "close",
        }
        if start == MODULE:
            headers["Access-Control-Allow-Origin"] = "*"
        return Response(200, "OK", Headers(headers), body)

    def __enter__(self):
        listening = threading.Event()

        async def run():
            self._loop, self._stop = asyncio.get_running_loop(), asyncio.Event()
            options = {
                "process_request": self.serve_file,
                "max_size": None,
                "compression": None,
                "ping_interval": None,
            }
            async with serve(
                self._converse, "127.0.0.1", self._port, close_timeout=0.1, **options
            ) as server:
                self.origin = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
                listening.set()
                await self._stop.wait()

        threading.Thread(target=asyncio.run, args=(run(),), daemon=True).start()
        listening.wait()
        return self

    def __exit__(self, *_):
        self._loop.call_soon_threadsafe(self._stop.set)
