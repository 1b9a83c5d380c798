// The chart in docs/performance.md: one group of bars for each measure, one bar for each host.
const MEASURES = [
  ["start", "Start to first request, ms"],
  ["step", "Reply to next request, ms"],
  ["memory", "Peak memory, MB"],
  ["tokens", "First request, tokens"],
];
const [PANEL, NAMES, BARS, ROW] = [380, 70, 230, 22];

/** `figures` maps each host's name to its measures. Gives an SVG document. */
export function chart(figures) {
  const hosts = Object.entries(figures);
  const height = 44 + ROW * hosts.length;
  const groups = MEASURES.map(([key, title], at) => {
    const most = Math.max(...hosts.map(([, measures]) => measures[key]));
    const bars = hosts.map(([name, { [key]: value }], row) => {
      const [y, width] = [30 + ROW * row, Math.max(1, Math.round((BARS * value) / most))];
      const label = value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 1 : 0 });
      return `<text y="${y + 12}">${name}</text><text x="${NAMES + width + 6}" y="${y + 12}">${label}</text>
<rect x="${NAMES}" y="${y}" width="${width}" height="15" rx="2" fill="${name === "foregone" ? "#0f9d6b" : "#a8b0ba"}"/>`;
    });
    return `<g transform="translate(${16 + PANEL * (at % 2)} ${8 + height * (at >> 1)})">
<text y="18" font-weight="bold">${title}</text>\n${bars.join("\n")}</g>`;
  });
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${2 * PANEL}" height="${2 * height + 8}" font-family="sans-serif" font-size="13" fill="#1f2328">
<rect width="100%" height="100%" rx="6" fill="#fff"/>\n${groups.join("\n")}\n</svg>\n`;
}
