// A round robin: its standings, and a heat map whose cells open their matches.
import { fill, find, h } from "../lib/dom.js";
import { intervalPlot } from "../lib/interval.js";
import { formatter } from "../lib/numbers.js";
import { entrants, maxWithNumbers, showEntrants } from "./entrants.js";
import { pick } from "./parts.js";
import { candidate } from "./seats.js";

/** @import { Page, View } from "./types.js" */
/** @typedef {{agent: string, mean: number, ci95: number[], wins: number, draws: number, losses: number}} Score */
/** @typedef {Score & {rank: number, role: string, faults: number}} Standing */
/** @typedef {Score & {opponent: string}} Pairing */

/**
 * @param {Standing[]} standings
 * @param {string | undefined} own the name of the user's machine
 */
function standingsTable(standings, own) {
  const ends = standings.flatMap((s) => s.ci95);
  const [low, high, write] = [Math.min(...ends), Math.max(...ends), formatter(ends, 3)];
  const rows = standings.flatMap((s, i) => {
    const apart = s.role !== "both" && s.role !== standings[i - 1]?.role;
    return [
      apart && h("tr", { class: "apart" }, h("th", { colspan: 6 }, `Only as ${s.role}, ranked apart`)),
      h("tr", { class: s.agent === own && "own" },
        h("td", { class: "number muted" }, s.rank),
        h("th", { scope: "row" }, s.agent, s.faults > 0 && h("span", { class: "error" }, ` faults: ${s.faults}`)),
        h("td", { class: "number" }, h("b", {}, write(s.mean))),
        h("td", { class: "plot" }, intervalPlot(s.mean, s.ci95, [low, high])),
        h("td", { class: "number hint" }, s.ci95.map(write).join(" to ")),
        h("td", { class: "number hint record" }, `${s.wins}–${s.draws}–${s.losses}`)),
    ];
  });
  const head = h("tr", {}, h("th", { class: "number" }, "#"), h("th", {}, "Agent"), h("th", { class: "number" }, "Mean"), h("td", { class: "plot" }),
    h("th", { class: "number" }, "95% interval"), h("th", { class: "number record" }, h("abbr", { title: "Wins, draws and losses" }, "W–D–L")));
  return h("table", {}, h("thead", {}, head), h("tbody", {}, rows));
}

/**
 * Moves the focus among a table's buttons with the arrows, so that all are one stop for Tab.
 * @param {HTMLTableElement} table
 */
function bindArrowKeys(table) {
  table.querySelector("button")?.setAttribute("tabindex", "0");
  table.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
    const from = event.target instanceof HTMLButtonElement && event.target.closest("td");
    if (!step || !from) return;
    event.preventDefault();
    for (let n = 1; n < table.rows.length; n++) {
      const to = table.rows[(from.closest("tr")?.rowIndex ?? 0) + n * step[0]]?.cells[from.cellIndex + n * step[1]]?.querySelector("button");
      if (!to) continue;
      from.querySelector("button")?.setAttribute("tabindex", "-1");
      to.tabIndex = 0;
      return to.focus();
    }
  });
}

/**
 * @param {Standing[]} standings
 * @param {Pairing[]} pairings
 * @param {(row: string, column: string) => void} open
 */
function showHeat(standings, pairings, open) {
  const means = pairings.map((m) => m.mean);
  const [low, high, short, long] = [Math.min(...means), Math.max(...means), formatter(means, 2), formatter(means, 3)];
  const byPair = new Map(pairings.map((m) => [JSON.stringify([m.agent, m.opponent]), m]));
  const [dense, reading] = [standings.length > maxWithNumbers, h("span", { id: "reading" })];
  const cell = (/** @type {Standing} */ a, /** @type {Standing} */ b) => {
    const m = byPair.get(JSON.stringify([a.agent, b.agent]));
    if (!m) return h("td");
    const label = `${a.agent} against ${b.agent}: ${long(m.mean)} (${m.ci95.map(long).join(" to ")})`;
    const [heat, read] = [high > low ? (m.mean - low) / (high - low) : 0.5, () => fill(reading, label)];
    const watch = () => (a.role === "column" || b.role === "row" ? open(b.agent, a.agent) : open(a.agent, b.agent));
    const button = h("button", { type: "button", tabindex: -1, class: heat > 0.55 && "hot", "aria-label": label, onclick: watch, onfocus: read, onpointerenter: read }, !dense && short(m.mean));
    button.style.setProperty("--heat", String(heat));
    return h("td", {}, button);
  };
  const table = h("table", { class: dense ? "heat dense" : "heat" },
    h("thead", {}, h("tr", {}, h("td"), standings.map((s) => h("th", { scope: "col" }, h("span", {}, s.agent))))),
    h("tbody", {}, standings.map((a) => h("tr", {}, h("th", { scope: "row" }, h("span", {}, a.agent)), standings.map((b) => cell(a, b))))));
  table.style.setProperty("--entrants", String(standings.length));
  bindArrowKeys(table);
  fill(find("#heat"), table);
  fill(find("#heat-key"), h("span", { class: "row" }, short(low), h("i", { class: "ramp" }), short(high)), reading);
  find("#tournament").classList.toggle("crowded", dense);
}

/**
 * @param {Page} page
 * @returns {View}
 */
export function tournamentView(page) {
  return {
    async show(game, ask) {
      const values = page.values();
      const agents = entrants(game, values.agents);
      showEntrants(page, game, agents);
      const settings = { ...pick(values, "rounds", "noise", "seed", "repeats"), "self-play": values["self-play"] === "true" ? "" : "false" };
      const answer = await ask("tournament", { agents, settings });
      const spec = (/** @type {string} */ name) => agents[answer.names.indexOf(name)];
      fill(find("#standings"), standingsTable(answer.result.standings, answer.names[agents.indexOf("@mine")]));
      showHeat(answer.result.standings, answer.result.head_to_head, (row, column) => {
        page.go({ view: "match", row: spec(row), column: spec(column), repeat: "1", round: "" });
        scrollTo(0, 0);
      });
      if (values.mine && !candidate(game, "@mine")) answer.notes.push("Your machine is left out, since it has an error or is for another game.");
      return answer;
    },
  };
}
