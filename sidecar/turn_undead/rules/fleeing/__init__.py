"""Where the turned run to: a pure function of the grid, walls, tokens and speeds."""
