"""Moving the turned, and taking a move back."""
