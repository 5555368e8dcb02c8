// The lines of a leaderboard.
import { name, tag } from "../class/parts.js";
import { grouped } from "../class/words.js";
import { h } from "../lib/dom.js";
import { intervalPlot } from "../lib/interval.js";
import { count, formatter } from "../lib/numbers.js";

/** @import { Standing } from "../class/types.js" */

/**
 * @typedef {object} Layout
 * @property {(x: number) => string} write
 * @property {number[]} axis
 * @property {boolean} ranges whether there is a column for ranks that are in doubt
 * @property {boolean} owners
 * @property {boolean} compact for a projector
 */

/** @param {Standing} standing */
export const inDoubt = ({ ranks }) => ranks[0] !== ranks[1];

/**
 * @param {Standing[]} all
 * @param {Standing[]} shown those that share the axis
 * @param {{owners: boolean, compact: boolean}} options
 * @returns {Layout}
 */
export function layoutOf(all, shown, options) {
  const ends = shown.flatMap((s) => (s.score === null ? [] : [s.score, ...(s.ci95 ?? [])]));
  // Figures go by the middle score, since one agent that always faults may score a thousand times as much.
  const sizes = all.flatMap((s) => (s.score ? Math.abs(s.score) : []));
  return { ...options, write: formatter([sizes[sizes.length >> 1] ?? 1], 4), axis: ends.length > 0 ? [Math.min(...ends), Math.max(...ends)] : [], ranges: all.some(inDoubt) };
}

/**
 * @param {Standing} s
 * @param {Layout} layout
 */
function line(s, { write, axis, ranges, owners, compact }) {
  const interval = s.ci95 && `${write(s.ci95[0])} to ${write(s.ci95[1])}`;
  const mark = (/** @type {string} */ sign, /** @type {string} */ words) => h("span", { class: "mark", role: "img", "aria-label": words }, sign);
  const [faults, missed] = [count(s.faults, "fault"), `${s.missed} missed`];
  return h("tr", { class: `${s.house ? "house" : "student"}${s.mine ? " mine" : ""}` },
    h("td", { class: "rank number" }, s.rank > 0 ? s.rank : s.house ? compact && "house" : "–"),
    ranges && h("td", { class: "ranks" }, inDoubt(s) && `${s.ranks[0]}–${s.ranks[1]}`),
    h("th", { scope: "row" }, h("div", { class: "agent" },
      name(s.agent),
      s.mine && tag("you"),
      s.house && !compact && tag("house", "plain"),
      owners && s.owner ? h("span", { class: "owner" }, name(s.owner)) : null,
      s.faults > 0 && (compact ? mark(`✕${s.faults}`, faults) : tag(faults, "bad")),
      s.missed > 0 && (compact ? mark(`○${s.missed}`, missed) : tag(missed, "plain")))),
    h("td", { class: "score number" }, s.score === null ? "–" : write(s.score)),
    h("td", { class: "plot", title: interval }, s.score !== null && intervalPlot(s.score, s.ci95 ?? [s.score, s.score], axis)),
    !compact && [h("td", { class: "bounds number muted" }, interval), h("td", { class: "games number muted" }, grouped(s.games))]);
}

/**
 * @param {Standing[]} standings
 * @param {Layout} layout
 */
export function standingsTable(standings, layout) {
  const heading = (/** @type {string} */ kind, /** @type {string} */ text) => h("th", { scope: "col", class: kind }, text);
  const widest = Math.max(4, ...layout.axis.map((x) => layout.write(x).length));
  const table = h("table", {},
    h("thead", {}, h("tr", {},
      heading("rank number", "Rank"), layout.ranges && heading("ranks", "Could be"), heading("", "Agent"), heading("score number", "Score"),
      h("th", { scope: "col", class: "plot", "aria-label": "The score and its interval, drawn" }, h("div", { class: "axis" }, layout.axis.map((x) => h("span", {}, layout.write(x))))),
      !layout.compact && [heading("bounds number", "95% interval"), heading("games number", "Games")])),
    h("tbody", {}, standings.map((s) => line(s, layout))));
  table.style.setProperty("--figures", String(widest));
  return table;
}
