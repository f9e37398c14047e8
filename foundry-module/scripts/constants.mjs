export const ID = "turn-undead";

/** Our own status, since many undead are immune to Frightened. */
export const STATUS = "turn-undead-turned";
export const ICON = `modules/${ID}/icons/turned.svg`;
export const SKULL_ICON = `modules/${ID}/icons/skull.svg`;
