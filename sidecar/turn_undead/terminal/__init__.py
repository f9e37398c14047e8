"""The `turn-undead` command."""
