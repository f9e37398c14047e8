"""The command line. `serve` imports none of the other commands' code, so that it starts quickly."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from turn_undead import module_files
from turn_undead.rules.dice import plain_numbers
from turn_undead.rules.limits import MAX_SPEED
from turn_undead.server import DEFAULT_PORT
from turn_undead.terminal.errors import BadInput, printable


def between(lowest: int, highest: int, kind: type[float] = int) -> Callable[[str], float]:
    def number_in(text: str) -> float:
        with suppress(ValueError):
            if lowest <= (number := kind(plain_numbers(text))) <= highest:
                return number
        allowed = "a whole number" if kind is int else "a number"
        raise argparse.ArgumentTypeError(f"use {allowed} from {lowest} to {highest}")

    return number_in


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="turn-undead", description="Turn undead, in Foundry VTT or right here."
    )
    top.add_argument("--version", action="version", version=module_files.version())
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(
        name: str, summary: str, json: bool = True, dice: bool = False
    ) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=summary, description=summary)
        if json:
            added.add_argument("--json", action="store_true", help="print JSON instead of a table")
        if dice:
            added.add_argument("--seed", type=int, help="roll the same dice every time")
        return added

    serve = command("serve", "run the sidecar for Foundry", json=False)
    serve.add_argument(
        "--host", default="127.0.0.1", help="default: %(default)s, this computer only"
    )
    serve.add_argument(
        "--port", type=between(0, 65535), default=DEFAULT_PORT, help="default: %(default)s"
    )

    resolve = command("resolve", "resolve the turning in an encounter file", dice=True)
    resolve.add_argument("file", type=Path, metavar="FILE")

    odds = command("odds", "exact odds for an encounter file")
    odds.add_argument("file", type=Path, metavar="FILE")
    odds.add_argument("--compare", action="store_true", help="put the rule sets side by side")

    inspect = command("inspect", "show what is read from an actor exported by Foundry")
    inspect.add_argument("files", type=Path, nargs="+", metavar="ACTOR.json")

    distance = between(0, MAX_SPEED, float)
    flee = command("flee", "draw how the hostile tokens of a scene exported by Foundry would flee")
    flee.add_argument("file", type=Path, metavar="SCENE.json")
    flee.add_argument(
        "--cleric", required=True, metavar="NAME", help="the token that they flee from"
    )
    flee.add_argument(
        "--speed", type=distance, required=True, metavar="N", help="in the scene's units"
    )
    flee.add_argument("--incorporeal", action="store_true", help="they go through walls")
    flee.add_argument(
        "--open-doors", action="store_true", help="they open doors, if not locked or secret"
    )

    power = command("power-check", "a contest of level or hit dice, on 2d6", dice=True)
    power.add_argument("--power", required=True, help="level or hit dice of whoever acts")
    power.add_argument(
        "--against", required=True, help="level or hit dice of the defender, such as 4+1"
    )
    power.add_argument(
        "--steps", type=between(-100, 100), default=0, help="circumstances, added to power"
    )
    power.add_argument("--roll", type=between(2, 12), help="the 2d6, if rolled at the table")

    score = between(-5, 5)
    count = between(0, 100)
    potency = command("potency-roll", "one 2d10 roll against any number of targets", dice=True)
    potency.add_argument("--characteristic", type=score, required=True)
    potency.add_argument(
        "--against", type=score, action="append", required=True, help="once for each target"
    )
    potency.add_argument(
        "--dice", type=between(1, 10), nargs=2, metavar="D10", help="if rolled at the table"
    )
    potency.add_argument(
        "--highest", type=score, help="the highest characteristic, if not the one rolled"
    )
    potency.add_argument("--edges", type=count, default=0)
    potency.add_argument("--banes", type=count, default=0)
    potency.add_argument(
        "--weaker", action="store_true", help="weak potency is highest - 3, not highest - 2"
    )

    install = command("install", "install the module into Foundry on this computer", json=False)
    install.add_argument(
        "folder", type=Path, nargs="?", help="Foundry's user data folder, if not the usual one"
    )

    zip = command("zip", "write the module's zip, for a hosted Foundry", json=False)
    zip.add_argument(
        "file", type=Path, nargs="?", default=Path("turn-undead.zip"), help="default: %(default)s"
    )
    return top


def run(options: argparse.Namespace) -> None:
    if options.command == "serve":
        from turn_undead.terminal import serve

        return serve.run(options)
    from turn_undead.terminal import checks, flee, inspect, install, odds, resolve

    commands = {
        "resolve": resolve.run,
        "odds": odds.run,
        "inspect": inspect.run,
        "flee": flee.run,
        "power-check": checks.power,
        "potency-roll": checks.potency,
        "install": install.install,
        "zip": install.write_zip,
    }
    return commands[options.command](options)


def main(arguments: Sequence[str] | None = None) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        run(parser().parse_args(arguments))
        sys.stdout.flush()
    except BadInput as error:
        for line in error.args:
            print(f"turn-undead: {printable(line)}", file=sys.stderr)
        sys.exit(2)
    except BrokenPipeError:
        # The reader has had enough, as `head` does. Keep Python from complaining as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)
