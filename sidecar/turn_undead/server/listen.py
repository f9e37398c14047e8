"""The listening socket: websocket calls, and the module's two files over plain HTTP."""

import asyncio
import json
import logging
import re
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus

from websockets.asyncio.server import ServerConnection, serve
from websockets.datastructures import Headers
from websockets.exceptions import ConnectionClosed
from websockets.http11 import Request, Response

from turn_undead import module_files
from turn_undead.rules.limits import MAX_MESSAGE_BYTES
from turn_undead.server.connection import Connection, log

MAX_UNPAIRED = 16
PAIRING_SECONDS = 5.0
TOO_SLOW = 4408
CROWDED_OUT = 4429
BROKEN_TRANSLATION = "A translation cannot be read. The sidecar's window says which.\n"


class Sidecar:
    def __init__(self, pairing_code: str) -> None:
        self._code = pairing_code
        self._version = module_files.version()
        self._unpaired: list[asyncio.Timeout] = []

    async def listen(self, host: str, port: int, on_listening: Callable[[int], None]) -> None:
        """Serve until cancelled. Raises OSError if the port cannot be had."""
        # The library's own log quotes whatever a peer sends.
        silent = logging.Logger("websockets", level=logging.CRITICAL + 1)
        async with serve(
            self._converse,
            host,
            port,
            process_request=_serve_file,
            compression=None,  # on loopback it only costs time
            max_size=MAX_MESSAGE_BYTES,
            max_queue=2,
            open_timeout=PAIRING_SECONDS,
            close_timeout=1,
            server_header=None,
            logger=silent,
        ) as server:
            on_listening(next(iter(server.sockets)).getsockname()[1])
            await asyncio.Future()

    async def _converse(self, socket: ServerConnection) -> None:
        connection = Connection(self._code, self._version)
        with suppress(ConnectionClosed):
            close_code = await self._pair(socket, connection)
            while close_code is None:
                await _answer(socket, connection)
                close_code = connection.close_code
            await socket.close(close_code)

    async def _pair(self, socket: ServerConnection, connection: Connection) -> int | None:
        """None once paired, or else the code to close with."""
        # The oldest gives way, so that idle connections cannot keep the GM out.
        if len(self._unpaired) >= MAX_UNPAIRED and not (oldest := self._unpaired.pop(0)).expired():
            oldest.reschedule(0)
        deadline = asyncio.timeout(PAIRING_SECONDS)
        self._unpaired.append(deadline)
        try:
            async with deadline:
                while not connection.paired and connection.close_code is None:
                    await _answer(socket, connection)
        except TimeoutError:
            return TOO_SLOW if deadline in self._unpaired else CROWDED_OUT
        finally:
            with suppress(ValueError):
                self._unpaired.remove(deadline)
        return connection.close_code


async def _answer(socket: ServerConnection, connection: Connection) -> None:
    if reply := connection.reply_to(await socket.recv()):
        await socket.send(reply)


async def _serve_file(socket: ServerConnection, request: Request) -> Response | None:
    if "websocket" in map(str.lower, request.headers.get_all("Upgrade")):
        return None
    # Foundry must be able to come back by the address that it used, which may be a proxy's.
    host = "".join(request.headers.get_all("Host"))
    if not re.fullmatch(r"[\w.:\[\]-]+", host):
        return socket.respond(HTTPStatus.BAD_REQUEST, "The Host header is missing or malformed.\n")
    scheme = "https" if request.headers.get_all("X-Forwarded-Proto") == ["https"] else "http"
    links = {
        "manifest": f"{scheme}://{host}/module.json",
        "download": f"{scheme}://{host}/module.zip",
    }
    match request.path.partition("?")[0]:
        case "/module.json":
            return _file("application/json", json.dumps(module_files.manifest(links)).encode())
        case "/module.zip":
            languages = module_files.manifest()["languages"]
            if broken := module_files.broken_translations(module_files.FOLDER, languages):
                # The messages name folders on this computer, which are not for the peer.
                log.error("module.zip is refused", problems=broken)
                return socket.respond(HTTPStatus.INTERNAL_SERVER_ERROR, BROKEN_TRANSLATION)
            return _file("application/zip", await asyncio.to_thread(module_files.archive, links))
    return socket.respond(
        HTTPStatus.NOT_FOUND, "This is the Turn Undead sidecar. Try /module.json.\n"
    )


def _file(content_type: str, body: bytes) -> Response:
    headers = {
        "Content-Type": content_type,
        "Content-Length": str(len(body)),
        "Connection": "close",
    }
    return Response(HTTPStatus.OK, "OK", Headers(headers), body)
