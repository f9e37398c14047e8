"""The stand-in's server: it shares one world between pages, and relays the module's socket."""

import asyncio
import json
import mimetypes
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Self
from urllib.parse import parse_qs, urlparse

from websockets.asyncio.server import ServerConnection, broadcast, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from standin.world import Json, Refused, RefusedOnPurpose, World

ROOT = Path(__file__).parents[1]
MODULE = "/modules/turn-undead/"
TYPES = {".mjs": "text/javascript", ".wasm": "application/wasm"}
SHARED_STATE = (
    "generation",
    "system",
    "users",
    "viewing",
    "modules",
    "is_module_on",
    "documents",
    "settings",
    "time",
)


class Server:
    """`module` is the folder that Foundry would have installed. `prefix` is its route prefix."""

    def __init__(
        self, world: World, module: Path = ROOT / "foundry-module", prefix: str = "", port: int = 0
    ) -> None:
        self.world = world
        self.prefix = prefix
        self.origin = ""
        self.hosts = ["127.0.0.1", "localhost"]
        """The names that it answers to."""
        self.folders = {
            MODULE: module,
            "/handlebars/": ROOT / "node_modules/handlebars/dist",
            "/": Path(__file__).parent / "browser",
        }
        self.module_origin = ""
        """Where the module's scripts come from, if not from here. The Forge does that."""
        self.fetched: list[str] = []
        self.missing: str | None = None
        """The name of a file that is not served."""
        self.writes: list[Json] = []
        """Each that a page asked for, with its depth: how many round trips led up to it."""
        self.banners: list[str] = []
        """The refusals that nobody arranged."""
        self.bytes_to_each = 0
        """Of the writes that every page has been told of."""
        self.delay: float = 0
        self.swallow: Callable[[Json], bool] = lambda write: False
        """Writes that get no answer at all."""
        self._port = port
        self._pages: dict[ServerConnection, str] = {}

    def is_from_its_own_page(self, request: Request) -> bool:
        """Any other page in the browser can reach loopback too, and could sit down as the GM."""
        own = [f"http://{host}:{self._port}" for host in self.hosts]
        source = request.headers.get("Origin") or request.headers.get("Referer", "")
        return any(source == each or source.startswith(f"{each}/") for each in own)

    def serve_file(self, connection: ServerConnection, request: Request) -> Response | None:
        path = urlparse(request.path).path
        if path == "/socket":
            return (
                None if self.is_from_its_own_page(request) else connection.respond(403, "Forbidden")
            )
        self.fetched.append(path)
        if not path.startswith(f"{self.prefix}/"):
            return connection.respond(404, "Not found")
        path = path.removeprefix(self.prefix)
        start = max((start for start in self.folders if path.startswith(start)), key=len)
        folder = self.folders[start].resolve()
        file = (folder / (path.removeprefix(start) or "index.html")).resolve()
        if file.name == self.missing or not file.is_file() or not file.is_relative_to(folder):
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

    async def _converse(self, page: ServerConnection) -> None:
        assert page.request
        user = parse_qs(urlparse(page.request.path).query)["user"][0]
        self._pages[page] = user
        state = {name: getattr(self.world, name) for name in SHARED_STATE}
        online = list(self._pages.values())
        _tell([page], "world", **state, moduleOrigin=self.module_origin, online=online)
        _tell(self._pages, "online", online=online)
        async with asyncio.TaskGroup() as writing:
            with suppress(ConnectionClosed):
                async for frame in page:
                    self._receive(page, user, json.loads(frame), writing)
            del self._pages[page]
            _tell(self._pages, "online", online=list(self._pages.values()))

    def _receive(
        self, page: ServerConnection, user: str, message: Json, writing: asyncio.TaskGroup
    ) -> None:
        match message["action"]:
            case "ping":
                _tell([page], "pong", ticket=message["ticket"])
            case "view":
                self.world.viewing[user] = message["scene"]
                _tell(self._pages, "viewing", viewing=self.world.viewing)
            case "emit":
                wanted = message["recipients"] or self.world.users
                others = [
                    other
                    for other, name in self._pages.items()
                    if other is not page and name in wanted
                ]
                _tell(others, "socket", **message, sender=user)
            case _:
                writing.create_task(self._write(page, user, message))

    async def _write(self, page: ServerConnection, user: str, write: Json) -> None:
        self.writes.append(write)
        if self.swallow(write):
            return
        await asyncio.sleep(self.delay)
        try:
            done = json.dumps(self.world.write(user, write), separators=(",", ":"))
        except Refused as error:
            if not isinstance(error, RefusedOnPurpose):
                self.banners.append(f"{write.get('kind')}: {error}")
            _tell([page], "refused", ticket=write["ticket"], error=str(error))
        else:
            self.bytes_to_each += len(done)
            broadcast(self._pages, done)

    def __enter__(self) -> Self:
        listening = threading.Event()
        threading.Thread(target=asyncio.run, args=(self._listen(listening),), daemon=True).start()
        listening.wait()
        return self

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._stop.set)

    async def _listen(self, listening: threading.Event) -> None:
        self._loop = asyncio.get_running_loop()
        self._stop = asyncio.Event()
        async with serve(
            self._converse,
            "127.0.0.1",
            self._port,
            close_timeout=0.1,
            process_request=self.serve_file,
            max_size=None,
            compression=None,
            ping_interval=None,
        ) as server:
            self._port = next(iter(server.sockets)).getsockname()[1]
            self.origin = f"http://127.0.0.1:{self._port}"
            listening.set()
            await self._stop.wait()


def _tell(pages: Iterable[ServerConnection], event: str, **content: object) -> None:
    broadcast(pages, json.dumps({"event": event, **content}))
