"""Turn Undead: the rules sidecar for the Foundry VTT module of the same name."""
