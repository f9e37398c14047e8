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
from turn_undead.server.rpc import Session

MAX_MESSAGE_BYTES = 8 * 2**20
MAX_UNPAIRED = 16
PAIRING_SECONDS = 5.0
TOO_SLOW, CROWDED_OUT = 4408, 4429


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

    async def _converse(self, connection: ServerConnection) -> None:
        session = Session(self._code, self._version)
        with suppress(ConnectionClosed):
            close_code = await self._pair(connection, session)
            while close_code is None:
                await _answer(connection, session)
                close_code = session.close_code
            await connection.close(close_code)

    async def _pair(self, connection: ServerConnection, session: Session) -> int | None:
        """None once paired, or else the code to close with."""
        # The oldest gives way, so that idle connections cannot keep the GM out.
        if len(self._unpaired) >= MAX_UNPAIRED and not (oldest := self._unpaired.pop(0)).expired():
            oldest.reschedule(0)
        deadline = asyncio.timeout(PAIRING_SECONDS)
        self._unpaired.append(deadline)
        try:
            async with deadline:
                while not session.paired and session.close_code is None:
                    await _answer(connection, session)
        except TimeoutError:
            return TOO_SLOW if deadline in self._unpaired else CROWDED_OUT
        finally:
            with suppress(ValueError):
                self._unpaired.remove(deadline)
        return session.close_code


async def _answer(connection: ServerConnection, session: Session) -> None:
    if reply := session.handle(await connection.recv()):
        await connection.send(reply, text=True)


def _serve_file(connection: ServerConnection, request: Request) -> Response | None:
    if "websocket" in map(str.lower, request.headers.get_all("Upgrade")):
        return None
    # Foundry must be able to come back by the address that it used, which may be a proxy's.
    host = "".join(request.headers.get_all("Host"))
    if not re.fullmatch(r"[\w.:\[\]-]+", host):
        return connection.respond(HTTPStatus.BAD_REQUEST, "The Host header is missing or malformed.\n")
    scheme = "https" if request.headers.get_all("X-Forwarded-Proto") == ["https"] else "http"
    match request.path.partition("?")[0]:
        case "/module.json":
            return _file("application/json", json.dumps(module_files.manifest(f"{scheme}://{host}")).encode())
        case "/module.zip":
            return _file("application/zip", module_files.archive(f"{scheme}://{host}"))
    return connection.respond(HTTPStatus.NOT_FOUND, "This is the Turn Undead sidecar. Try /module.json.\n")


def _file(content_type: str, body: bytes) -> Response:
    headers = {"Content-Type": content_type, "Content-Length": str(len(body)), "Connection": "close"}
    return Response(HTTPStatus.OK, "OK", Headers(headers), body)
