"""When an encounter outside combat lapses, and with it immunity and untimed flights."""

WORLD_SECONDS = 60 * 60
REAL_SECONDS = 12 * 60 * 60
