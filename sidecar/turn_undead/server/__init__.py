"""The websocket server."""

DEFAULT_PORT = 30666
