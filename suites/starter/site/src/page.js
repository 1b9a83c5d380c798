export function page(heading) {
  const text = heading.replaceAll("<", "&lt;").replaceAll("&", "&amp;");
  return `<h1>${text}</h1>\n`;
}
