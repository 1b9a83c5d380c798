export function indent(text, spaces) {
  return text.replace(/^(?=.)/gm, " ".repeat(spaces));
}
