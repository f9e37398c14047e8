export const ID = "turn-undead";
export const SKULL_ICON = `modules/${ID}/icons/skull.svg`;

/** Our own statuses, since many undead are immune to Frightened. @param {Kind} kind */
export const statusOf = ({ status }) => `${ID}-${status}`;

/** @param {Kind} kind */
export const iconOf = ({ status }) => `modules/${ID}/icons/${status}.svg`;
