"""The baseline sidecar: it imports the three libraries, listens, and parses and dumps what it is sent."""

import asyncio
import json

import pydantic  # noqa: F401
import structlog  # noqa: F401
from websockets.asyncio.server import serve


async def echo(connection):
    async for frame in connection:
        await connection.send(json.dumps(json.loads(frame)))


async def main():
    async with serve(echo, "127.0.0.1", 0, compression=None, max_size=None) as server:
        print(f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}\nThen right-click", flush=True)
        await asyncio.Future()


asyncio.run(main())
