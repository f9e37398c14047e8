"""The largest inputs that are accepted. Anything beyond them is refused before any work is done."""

MAX_LEVEL = 100
MAX_HIT_DICE = 1000
MAX_HIT_POINTS = 1_000_000
MAX_CREATURES = 2000
MAX_MODIFIER = 1000
MAX_BONUS_DICE = 20
MAX_FACES = 100
MAX_SPEED = 1000
MAX_TEXT = 200
MAX_MESSAGE_BYTES = 8 * 2**20


class BeyondLimit(ValueError):
    """Its message names the limit."""
