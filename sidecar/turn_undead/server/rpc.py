"""One connection's JSON-RPC: a frame in, a frame out, and no socket."""

import hmac
import time
from enum import IntEnum
from typing import Any

import pydantic_core
import structlog

PROTOCOL = 1
MAX_ID = 2**53
log = structlog.get_logger()


class Code(IntEnum):
    PARSE_ERROR = -32700
    INVALID_REQUEST = -32600
    UNKNOWN_METHOD = -32601
    INVALID_PARAMS = -32602
    INTERNAL_ERROR = -32603
    NOT_PAIRED = 4400
    WRONG_CODE = 4401
    BEYOND_LIMIT = 4413
    WRONG_PROTOCOL = 4426


class RpcError(Exception):
    """Its message goes to the peer. It may name a field, but never repeats a value."""

    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code = code


class Session:
    def __init__(self, pairing_code: str, version: str) -> None:
        self._code = pairing_code.encode(errors="replace")
        self._version = version
        self.paired = False
        self.close_code: Code | None = None
        """Set when the connection should be closed once the reply is sent."""

    def handle(self, frame: str | bytes) -> bytes | None:
        """The reply as UTF-8, or None for a notification, which is not acted on."""
        started = time.perf_counter()
        event: dict[str, object] = {}
        reply: dict[str, object] = {"jsonrpc": "2.0", "id": None}
        try:
            request = _parse(frame)
            if "id" not in request:
                log.info("request", ignored="no id")
                return None
            reply["id"] = request["id"]
            encoded = pydantic_core.to_json(reply | {"result": self._call(request, event)})
        except Exception as exception:
            error = (
                exception
                if isinstance(exception, RpcError)
                else RpcError(Code.INTERNAL_ERROR, "internal error")
            )
            event |= {"error": error.code.name.lower()} | (
                {} if error is exception else {"exc_info": exception}
            )
            encoded = pydantic_core.to_json(reply | {"error": {"code": error.code, "message": str(error)}})
        log.info("request", **event, ms=round(1000 * (time.perf_counter() - started), 1))
        return encoded

    def _call(self, request: dict[str, Any], event: dict[str, object]) -> object:
        name, params = request["method"], request.get("params", {})
        if name == "hello":
            event["method"] = name
            return self._hello(params)
        if not self.paired:
            raise RpcError(Code.NOT_PAIRED, "call hello first")

        # Loaded on first use: the sidecar is listening sooner.
        from turn_undead.server.methods import METHODS

        if name not in METHODS:
            raise RpcError(Code.UNKNOWN_METHOD, f"the methods are hello, {', '.join(METHODS)}")
        event["method"] = name
        try:
            checked = METHODS[name].params.model_validate(params)
        except pydantic_core.ValidationError as error:
            problem = error.errors(include_input=False, include_url=False)[0]
            code = Code.BEYOND_LIMIT if problem["type"] == "too_long" else Code.INVALID_PARAMS
            raise RpcError(code, f"{'.'.join(map(str, problem['loc']))[:100]}: {problem['msg']}") from None
        result = METHODS[name].call(checked)
        if isinstance(result, dict):
            event["step"] = result["step"]
        return result

    def _hello(self, params: dict[str, Any]) -> dict[str, object]:
        self.paired = False
        protocol, code = params.get("protocol"), params.get("code")
        if type(protocol) is not int or protocol != PROTOCOL:
            self.close_code = Code.WRONG_PROTOCOL
            raise RpcError(Code.WRONG_PROTOCOL, f"this sidecar speaks protocol {PROTOCOL}")
        if not isinstance(code, str) or not hmac.compare_digest(code.strip().encode(), self._code):
            self.close_code = Code.WRONG_CODE
            raise RpcError(Code.WRONG_CODE, "wrong pairing code")
        self.paired = True
        return {"protocol": PROTOCOL, "version": self._version}


def _parse(frame: str | bytes) -> dict[str, Any]:
    if not isinstance(frame, str):
        raise RpcError(Code.INVALID_REQUEST, "send text frames")
    try:
        request = pydantic_core.from_json(frame, allow_inf_nan=False)
    except ValueError as error:
        raise RpcError(Code.PARSE_ERROR, f"not JSON: {error}") from None
    match request:
        case {"jsonrpc": "2.0", "method": str(), **rest} if isinstance(rest.get("params", {}), dict):
            id = rest.get("id", 0)
            if id is None or (type(id) is int and abs(id) <= MAX_ID) or (type(id) is str and len(id) <= 100):
                return dict(request)
    raise RpcError(Code.INVALID_REQUEST, "send one JSON-RPC 2.0 request, with a short id and named params")
