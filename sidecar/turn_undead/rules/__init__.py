"""The rules, as pure functions: no socket, clock, logger or source of randomness."""
