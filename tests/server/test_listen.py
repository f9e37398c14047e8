"""The listening socket and the `serve` command, in this process and on loopback."""

import asyncio
import errno
import io
import json
import shutil
import sys
import zipfile

import platformdirs
import pytest
import structlog
from structlog.testing import capture_logs
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from tests.sidecars import CODE, HELLO, frame
from turn_undead import module_files
from turn_undead.server import listen
from turn_undead.server.listen import Sidecar
from turn_undead.server.pairing import pairing_code
from turn_undead.terminal.cli import main


def talking_to_a_sidecar(talk):
    """The result of `talk(port)`."""

    async def both():
        port = asyncio.get_running_loop().create_future()
        listening = asyncio.create_task(Sidecar(CODE).listen("127.0.0.1", 0, port.set_result))
        try:
            async with asyncio.timeout(20):
                return await talk(await port)
        finally:
            listening.cancel()

    return asyncio.run(both())


def get(path, headers="Host: here"):
    async def talk(port):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(f"GET {path} HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
        writer.close()
        return int(head.split()[1]), body

    return talking_to_a_sidecar(talk)


def socket_to(port):
    return connect(f"ws://127.0.0.1:{port}", proxy=None)


async def ask(socket, text):
    await socket.send(text)
    return json.loads(await socket.recv())


async def close_code(socket):
    with pytest.raises(ConnectionClosed) as closed:
        await socket.recv()
    return closed.value.rcvd.code


@pytest.fixture(autouse=True)
def light_module(monkeypatch):
    monkeypatch.setattr(module_files, "runtime", lambda: None)


@pytest.mark.parametrize(
    ("headers", "site"),
    [("Host: here:7", "http://here:7"), ("Host: a.b\r\nX-Forwarded-Proto: https", "https://a.b")],
)
def test_the_manifest_leads_back_by_the_address_that_was_used(headers, site):
    status, body = get("/module.json?t=1", headers)
    assert (status, json.loads(body)["download"]) == (200, f"{site}/module.zip")


@pytest.mark.parametrize("headers", ["Host: here/there", "Accept: */*"])
def test_no_link_is_made_from_a_bad_host(headers):
    assert get("/module.json", headers)[0] == 400


def test_the_zip_is_refused_while_a_translation_is_broken(tmp_path, monkeypatch):
    folder = shutil.copytree(module_files.FOLDER, tmp_path / "sources")
    monkeypatch.setattr(module_files, "FOLDER", folder)
    assert "lang/de.json" in zipfile.ZipFile(io.BytesIO(get("/module.zip")[1])).namelist()
    (folder / "lang/de.json").write_text("{,}")
    with capture_logs() as events:
        status, body = get("/module.zip")
    assert (status, b"translation" in body, tmp_path.name.encode() in body) == (500, True, False)
    assert "de.json is not valid JSON" in events[0]["problems"][0]


@pytest.mark.parametrize("frames", [[], [HELLO]])
def test_a_wrong_code_closes_the_socket_whether_or_not_it_was_paired(frames):
    async def talk(port):
        async with socket_to(port) as socket:
            await socket.send('{"jsonrpc": "2.0", "method": "a notification"}')
            assert (await ask(socket, frame("describe", {})))["error"]["code"] == 4400
            for text in (*frames, frame("hello", {"protocol": 4, "code": "x"})):
                await ask(socket, text)
            return await close_code(socket)

    assert talking_to_a_sidecar(talk) == 4401


def test_only_the_oldest_unpaired_socket_gives_way_and_at_once(monkeypatch):
    monkeypatch.setattr(listen, "MAX_UNPAIRED", 2)
    monkeypatch.setattr(listen, "PAIRING_SECONDS", 60)

    async def talk(port):
        async with socket_to(port) as oldest, socket_to(port) as idle, socket_to(port) as gm:
            await ask(gm, HELLO)
            async with socket_to(port) as last:
                are_served = ["result" in await ask(each, HELLO) for each in (idle, last)]
            return await close_code(oldest), are_served

    assert talking_to_a_sidecar(talk) == (4429, [True, True])


@pytest.fixture
def serve(monkeypatch, capsys):
    """Runs the command with no socket: it is greeted, logs one event, and then meets `error`."""
    monkeypatch.setenv("TURN_UNDEAD_PAIRING_CODE", CODE)

    def run(*arguments, error=KeyboardInterrupt):
        async def pretend(self, host, port, on_listening):
            on_listening(port)
            structlog.get_logger().info("request", ms=1)
            raise error

        monkeypatch.setattr(Sidecar, "listen", pretend)
        try:
            main(["serve", *arguments])
        except SystemExit as stopped:
            return stopped.code, *capsys.readouterr()
        return 0, *capsys.readouterr()

    yield run
    structlog.reset_defaults()


@pytest.mark.parametrize(
    ("arguments", "address", "is_unusual", "is_exposed"),
    [
        ([], "127.0.0.1:30666", False, False),
        (["--port", "65535"], "127.0.0.1:65535", True, False),
        (["--host", "::1", "--port", "0"], "[::1]:0", True, False),
        (["--host", "0.0.0.0"], "127.0.0.1:30666", False, True),
    ],
)
def test_the_greeting_has_the_address_and_warns_if_others_can_reach_it(
    serve, arguments, address, is_unusual, is_exposed
):
    status, said, _ = serve(*arguments)
    assert f"Pairing code:  {CODE}" in said
    assert (status, f"ws://{address}\n" in said, said.endswith("has stopped.\n")) == (0, True, True)
    assert ("not the usual one" in said, "not encrypted" in said) == (is_unusual, is_exposed)


@pytest.mark.parametrize(
    ("error", "message"),
    [
        (OSError(errno.EADDRINUSE, "in use"), "port 30666 is already in use"),
        (OSError(errno.EACCES, "denied"), "cannot listen on 127.0.0.1, port 30666"),
        (UnicodeError("label too long"), "cannot listen on 127.0.0.1, port 30666"),
    ],
)
def test_a_port_that_cannot_be_had_gets_a_plain_message(serve, error, message):
    status, _, complaint = serve(error=error)
    assert (status, message in complaint) == (2, True)


def test_the_log_is_plain_text_on_a_terminal_and_json_elsewhere(serve, monkeypatch):
    assert json.loads(serve()[2])["event"] == "request"
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    logged = serve()[2]
    assert ("ms=1" in logged, "\x1b" in logged) == (True, False)


@pytest.fixture
def code_file(tmp_path, monkeypatch, serve):
    def folder(name, appauthor, ensure_exists):
        made = tmp_path / (name if appauthor is False else "author")
        if ensure_exists:
            made.mkdir(exist_ok=True)
        return made

    monkeypatch.delenv("TURN_UNDEAD_PAIRING_CODE")
    monkeypatch.setattr(platformdirs, "user_config_path", folder)
    return tmp_path / "turn-undead/pairing-code"


def test_a_stored_code_is_kept_private_and_needs_sixteen_characters(code_file, serve):
    made = pairing_code()
    assert (len(made), code_file.read_text().strip()) == (32, made)
    code_file.write_text("x" * 16)
    code_file.chmod(0o644)
    assert pairing_code() == "x" * 16
    assert sys.platform == "win32" or code_file.stat().st_mode & 0o777 == 0o600
    code_file.write_text("x" * 15)
    status, _, complaint = serve()
    assert (status, "fewer than 16 characters" in complaint) == (2, True)
