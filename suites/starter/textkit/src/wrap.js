import { words } from "./words.js";

export function wrap(text, width) {
  const lines = [];
  for (const word of words(text)) {
    const fits = lines.length > 0 && lines.at(-1).length + 1 + word.length <= width;
    lines.push(fits ? `${lines.pop()} ${word}` : word);
  }
  return lines;
}
