export const ID = "turn-undead";

/** Our own status, since many undead are immune to Frightened. */
export const STATUS = "turn-undead-turned";
export const ICON = `modules/${ID}/icons/turned.svg`;

/** The format version of everything that we store in a world. */
export const FORMAT = 1;
