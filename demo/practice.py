"""Serving the practice table, with a sidecar of its own, both on loopback."""

import asyncio
import queue
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import structlog
from websockets.asyncio.server import ServerConnection
from websockets.http11 import Request, Response

from demo.crypt import set_the_table
from standin.server import Server
from standin.world import World
from turn_undead.rules.catalogue import catalogue
from turn_undead.server.listen import Sidecar


class PracticeServer(Server):
    """The page sets the table afresh by asking for /reset/RULE-SET."""

    def serve_file(self, connection: ServerConnection, request: Request) -> Response | None:
        if (rules := request.path.removeprefix("/reset/")) in catalogue():
            if not self.is_from_its_own_page(request):
                return connection.respond(403, "Forbidden")
            set_the_table(self.world, rules)
            return connection.respond(200, "The table is set.")
        return super().serve_file(connection, request)


@contextmanager
def practice_table(port: int = 0) -> Iterator[str]:
    """Gives the address of its page."""
    structlog.configure(logger_factory=structlog.ReturnLoggerFactory())
    code = secrets.token_hex(16)
    ports = queue.Queue[int]()
    sidecar = Sidecar(code).listen("127.0.0.1", 0, ports.put)
    threading.Thread(target=asyncio.run, args=(sidecar,), daemon=True).start()
    world = World()
    set_the_table(world, "save")
    with PracticeServer(world, port=port) as server:
        server.folders["/demo/"] = Path(__file__).with_name("page")
        pairing = urlencode({"address": f"ws://127.0.0.1:{ports.get()}", "code": code})
        yield f"{server.origin}/demo/#{pairing}"
