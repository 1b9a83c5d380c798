import { words } from "./words.js";

export function slug(text) {
  return words(text.toLowerCase().replace(/[^a-z0-9]/g, " ")).join("-");
}
