"""`turn-undead power-check` and `turn-undead potency-roll`"""

import random
from argparse import Namespace

from turn_undead.rules.checks import potency_roll, power_check
from turn_undead.rules.dice import TWO_D6
from turn_undead.rules.hit_dice import parse_hit_dice
from turn_undead.rules.verdict import Cell
from turn_undead.terminal.errors import BadInput
from turn_undead.terminal.output import print_json, print_lines, print_table

NEEDED: dict[Cell, str] = {"D": "any roll", "T": "any roll", "-": "out of reach"}


def power(options: Namespace) -> None:
    own = _power("--power", options.power) + options.steps
    against = _power("--against", options.against)
    roll = options.roll or TWO_D6.rolled(random.Random(options.seed))
    report = {
        "power": own,
        "against": against,
        "roll": roll,
        "chance": str(power_check.chance(own, against)),
        "outcome": power_check.power_check(own, against, roll),
    }
    if options.json:
        print_json(report)
        return
    needed = power_check.needed(own, against)
    row = [own, against, NEEDED.get(needed, f"{needed} or more"), roll, report["outcome"]]
    print_table(["Power", "Against", "Needed", "Roll", "Outcome"], [row])


def potency(options: Namespace) -> None:
    if options.dice:
        natural = sum(options.dice)
    else:
        natural = potency_roll.DICE.rolled(random.Random(options.seed))
    try:
        rolled = potency_roll.potency_roll(
            natural,
            options.characteristic,
            options.highest,
            options.edges,
            options.banes,
            options.weaker,
        )
    except ValueError as error:
        raise BadInput(f"--highest: {error}") from None
    if options.json:
        affected = [rolled.affects(score) for score in options.against]
        print_json({"natural": natural, **rolled._asdict(), "affected": affected})
        return
    print_lines(
        f"Dice {natural}, total {rolled.total}: tier {rolled.tier}, potency {rolled.potency}"
    )
    rows = [
        [number, score, "affected" if rolled.affects(score) else "resisted"]
        for number, score in enumerate(options.against, start=1)
    ]
    print_table(["Target", "Score", "Result"], rows)


def _power(option: str, written: str) -> int:
    try:
        return parse_hit_dice(written).number
    except ValueError as error:
        raise BadInput(f"{option}: {error}") from None
