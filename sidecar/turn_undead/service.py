"""JSON-RPC, from request text to reply text. The socket and the worker both call `reply_to`."""

import time
from collections.abc import Callable
from enum import IntEnum
from typing import Any

import pydantic_core

from turn_undead.rules.limits import MAX_MESSAGE_BYTES

PROTOCOL = 4
MAX_ID = 2**53
MAX_PROBLEMS = 1000
MAX_VALUES = 600_000
"""Commas and brackets in one request. Each value costs far more as a Python object than as text."""

Method = Callable[[str, dict[str, Any]], object]
Log = Callable[[dict[str, object]], None]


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


def call(name: str, params: dict[str, Any]) -> object:
    """Raises RpcError."""
    # Loaded on first use: the sidecar is listening sooner.
    from turn_undead.foundry import play
    from turn_undead.foundry.protocol import requests
    from turn_undead.foundry.tools import set_up

    try:
        if name == "describe":
            return set_up.describe(requests.World.model_validate(params))
        if name == "play":
            return play.next_step(requests.Request.model_validate(params))
    except pydantic_core.ValidationError as error:
        raise _first_problem(error) from None
    raise RpcError(Code.UNKNOWN_METHOD, "the methods are hello, describe and play")


def _first_problem(error: pydantic_core.ValidationError) -> RpcError:
    if error.error_count() > MAX_PROBLEMS:
        return RpcError(Code.INVALID_PARAMS, f"{error.error_count():,} fields are wrong")
    problem = error.errors()[0]
    code = Code.BEYOND_LIMIT if problem["type"] == "too_long" else Code.INVALID_PARAMS
    return RpcError(code, f"{'.'.join(map(str, problem['loc']))[:100]}: {problem['msg']}")


def reply_to(
    frame: str | bytes, method: Method = call, log: Log = lambda event: None
) -> str | None:
    """None for a notification, which is ignored. `log` is told nothing that was sent."""
    started = time.perf_counter()
    event: dict[str, object] = {}
    id = None
    try:
        request = _parse(frame)
        if "id" not in request:
            log({"ignored": "no id"})
            return None
        id = request["id"]
        if request["method"] in ("hello", "describe", "play"):
            event["method"] = request["method"]
        reply = _reply(id, result=method(request["method"], request.get("params", {})))
    except RpcError as error:
        event["error"] = error.code.name.lower()
        reply = _reply(id, error={"code": error.code, "message": str(error)})
    except Exception as bug:
        event |= {"error": "internal_error", "exc_info": bug}
        reply = _reply(id, error={"code": Code.INTERNAL_ERROR, "message": "internal error"})
    log(event | {"ms": round(1000 * (time.perf_counter() - started), 1)})
    return reply


def _reply(id: object, **outcome: object) -> str:
    return pydantic_core.to_json({"jsonrpc": "2.0", "id": id} | outcome).decode()


def _parse(frame: str | bytes) -> dict[str, Any]:
    if not isinstance(frame, str):
        raise RpcError(Code.INVALID_REQUEST, "send text frames")
    if len(frame) > MAX_MESSAGE_BYTES or sum(map(frame.count, ",[{")) > MAX_VALUES:
        raise RpcError(
            Code.BEYOND_LIMIT, f"a request is limited to 8 MiB and {MAX_VALUES:,} values"
        )
    try:
        request = pydantic_core.from_json(frame, allow_inf_nan=False, cache_strings="keys")
    except ValueError as error:
        raise RpcError(Code.PARSE_ERROR, f"not JSON: {error}") from None
    match request:
        case {"jsonrpc": "2.0", "method": str()}:
            has_named_params = isinstance(request.get("params", {}), dict)
            if has_named_params and _is_a_short_id(request.get("id")):
                return dict(request)
    raise RpcError(
        Code.INVALID_REQUEST, "send one JSON-RPC 2.0 request, with a short id and named params"
    )


def _is_a_short_id(id: object) -> bool:
    if type(id) is int:
        return abs(id) <= MAX_ID
    if type(id) is str:
        return len(id) <= 100
    return id is None
