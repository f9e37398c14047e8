"""The websocket server."""

DEFAULT_PORT = 30666
DEFAULT_ADDRESS = f"ws://127.0.0.1:{DEFAULT_PORT}"
