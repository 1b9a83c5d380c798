export const UNITS = { s: 1, m: 60, h: 360, d: 86400 };
