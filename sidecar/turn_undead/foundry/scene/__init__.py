"""The scene as it is read, and its secrets."""
