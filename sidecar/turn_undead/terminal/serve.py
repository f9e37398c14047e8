"""`turn-undead serve`"""

import asyncio
import errno
import sys
from argparse import Namespace

import structlog
from structlog.typing import Processor

from turn_undead.server import DEFAULT_ADDRESS
from turn_undead.server.listen import Sidecar
from turn_undead.server.pairing import pairing_code
from turn_undead.terminal.errors import BadInput

LOOPBACK = ("127.0.0.1", "localhost", "::1")
GREETING = """\
The Turn Undead sidecar is running. Keep this window open while you play; Ctrl-C stops it.

  Manifest URL:  http://{address}/module.json
  Address:       ws://{address}
  Pairing code:  {code}

The first time:
  1. In Foundry's setup, choose Add-on Modules, Install Module, and paste the manifest URL.
     (If Foundry is hosted elsewhere, run the zip command and upload that file instead.)
  2. In your world, enable Turn Undead under Manage Modules.
  3. Open Configure Settings, Turn Undead, Sidecar connection,
     and paste the pairing code{and_address}.
Then right-click a cleric's token and click Turn Undead.
"""
EXPOSED = "Other computers can reach this port, which is not encrypted: put a wss:// proxy first.\n"


def run(options: Namespace) -> None:
    _configure_log()
    try:
        code = pairing_code()
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot use the pairing code: {error}") from None

    def greet(port: int) -> None:
        host = "127.0.0.1" if options.host in ("", "0.0.0.0") else options.host
        address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        and_address = ""
        if f"ws://{address}" != DEFAULT_ADDRESS:
            and_address = ".\n     Enter the address above there too, as it is not the usual one"
        greeting = GREETING.format(address=address, code=code, and_address=and_address)
        print(greeting + ("" if options.host in LOOPBACK else EXPOSED), flush=True)

    try:
        asyncio.run(Sidecar(code).listen(options.host, options.port, greet))
    except KeyboardInterrupt:
        print("The sidecar has stopped.")
    except (OSError, UnicodeError) as error:
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise BadInput(
                f"port {options.port} is already in use. Is the sidecar running in another window? "
                "If not, choose another port with --port."
            ) from None
        raise BadInput(f"cannot listen on {options.host}, port {options.port}: {error}") from None


def _configure_log() -> None:
    renderer: Processor = structlog.processors.JSONRenderer()
    if sys.stderr.isatty():
        # Plain tracebacks: the colourful ones print local variables, the pairing code among them.
        plain = structlog.dev.plain_traceback
        renderer = structlog.dev.ConsoleRenderer(colors=False, exception_formatter=plain)
    structlog.configure(
        processors=[
            structlog.processors.TimeStamper(fmt="iso"),
            structlog.processors.format_exc_info,
            renderer,
        ],
        logger_factory=structlog.WriteLoggerFactory(sys.stderr),
        cache_logger_on_first_use=True,
    )
