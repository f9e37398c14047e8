"""The practice table: the stand-in for Foundry, with a crypt to play in."""
