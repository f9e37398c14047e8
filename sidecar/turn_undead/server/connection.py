"""One connection to the sidecar: the service, once the peer has given the pairing code."""

import hmac
from contextlib import suppress
from typing import Any

import structlog

from turn_undead import service
from turn_undead.service import PROTOCOL, Code, RpcError

log = structlog.get_logger()


class Connection:
    def __init__(self, pairing_code: str, version: str) -> None:
        self._code = pairing_code.encode(errors="replace")
        self._version = version
        self.paired = False
        self.close_code: Code | None = None
        """Set when the socket should be closed, once the reply is sent."""

    def reply_to(self, frame: str | bytes) -> str | None:
        return service.reply_to(frame, self._call, _log)

    def _call(self, name: str, params: dict[str, Any]) -> object:
        if name == "hello":
            return self._hello(params)
        if not self.paired:
            raise RpcError(Code.NOT_PAIRED, "call hello first")
        return service.call(name, params)

    def _hello(self, params: dict[str, Any]) -> dict[str, object]:
        self.paired = False
        protocol = params.get("protocol")
        code = params.get("code")
        if type(protocol) is not int or protocol != PROTOCOL:
            self.close_code = Code.WRONG_PROTOCOL
            raise RpcError(Code.WRONG_PROTOCOL, f"this sidecar speaks protocol {PROTOCOL}")
        if not isinstance(code, str) or not hmac.compare_digest(code.strip().encode(), self._code):
            self.close_code = Code.WRONG_CODE
            raise RpcError(Code.WRONG_CODE, "wrong pairing code")
        self.paired = True
        return {"protocol": PROTOCOL, "version": self._version}


def _log(event: dict[str, object]) -> None:
    # A full disk or a closed terminal is no reason to stop the game.
    with suppress(OSError, ValueError):
        log.info("request", **event)
