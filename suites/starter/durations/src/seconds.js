import { UNITS } from "./units.js";

/** The seconds in a text such as "1h30m". */
export function seconds(text) {
  let sum = 0;
  for (const [, amount, unit] of text.matchAll(/(\d)([a-z])/g)) sum += amount * UNITS[unit];
  return sum;
}
