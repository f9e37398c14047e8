"""Playing a rule set through with given dice."""

from turn_undead.rules.options import Options
from turn_undead.rules.sets import RULE_SETS
from turn_undead.rules.verdict import RollsNeeded, SoFar

SIGNS = {"destroyed": "d", "turned": "t", "resisted": "r", "unaffected": "-", "untargeted": "."}


def play(rules, cleric, creatures, totals, pick=None, legendary=None, **options):
    """Answer each roll with the next total. Gives the last step, and the dice asked for at each step."""
    answers, totals, asked = SoFar(pick=pick, legendary=legendary or {}), iter(totals), []
    while isinstance(
        step := RULE_SETS[rules].resolve(cleric, creatures, answers, Options(**options)),
        RollsNeeded,
    ):
        asked.append([str(roll.dice) for roll in step.rolls])
        answers.rolls |= {roll.key: next(totals) for roll in step.rolls}
    return step, asked


def initials(verdict):
    return "".join(SIGNS[result.outcome] for result in verdict.results)
