// What stands beside the cells: the legend, the figures, a cell's reasons and the agents' payoffs.
import { fill, find, h } from "../lib/dom.js";
import { colorOf, textColorOn } from "./cells.js";
import { shorten } from "./renderer.js";

/** @import { Answer, Choice, Look } from "./connection.js" */

/** @param {string} color */
function swatch(color) {
  const element = h("span", { class: "swatch" });
  element.style.color = color;
  return element;
}

/** Whether the strategies are the classic two, and not the actions of a named game. @param {Look} look */
const isDilemma = (look) => look.strategies.join() === "cooperators,defectors";

/** Returns each colour's index and meaning. @param {Look} look @returns {[number, string][]} */
function legendOf(look) {
  if (look.named) return [...look.strategies.entries()];
  if (isDilemma(look)) return [[0, "Cooperator"], [3, "Defector"], [2, "New cooperator"], [1, "New defector"]];
  const [first, second] = look.strategies;
  return [[0, first], [3, second], [2, `turned to ${first}`], [1, `turned to ${second}`]];
}

/** @param {Look} look */
export function showLook(look) {
  fill(find("#legend"), legendOf(look).map(([i, name]) => h("li", {}, swatch(look.colors[i]), name, look.named && h("b"))));
  fill(find("#share-name"), isDilemma(look) ? "Cooperators" : look.strategies[0]);
  const brush = find("#brush", HTMLSelectElement);
  const chosen = Math.max(0, brush.selectedIndex);
  fill(brush, look.strategies.map((name) => h("option", {}, name)));
  brush.selectedIndex = Math.min(chosen, brush.length - 1);
  showPairings(look);
}

/** @param {Look} look @param {Answer} answer */
export function showCounts(look, { step, counts }) {
  const percent = (/** @type {number} */ count) => `${((100 * count) / look.width / look.height).toFixed(1)}%`;
  const goTo = find("#go-to", HTMLInputElement);
  if (document.activeElement !== goTo) goTo.value = String(step);
  fill(find("#share"), percent(counts[0]));
  document.querySelectorAll("#legend b").forEach((share, i) => fill(share, percent(counts[i])));
}

/** @param {Look} look */
function showPairings({ strategies, pairings }) {
  const card = find("#pairings");
  card.hidden = !pairings;
  if (!pairings) return;
  const rows = strategies.map((name, row) => h("tr", {}, h("th", { scope: "row" }, name), strategies.map((_, column) => {
    const { payoff, fraction, method, ci95 } = pairings[row * strategies.length + column];
    const text = Number(payoff.toFixed(3));
    return h("td", { class: "number", title: `${fraction}, ${method}` }, text === payoff || ci95 ? "" : "≈", method === "exact" ? text : payoff.toFixed(3), ci95 && h("small", {}, `± ${(ci95[1] - payoff).toFixed(3)}`));
  })));
  fill(card, h("h2", {}, "What the row earns a round"),
    h("div", { class: "scroll" }, h("table", {},
      h("thead", {}, h("tr", {}, h("td"), strategies.map((name) => h("th", { class: "number", scope: "col" }, name)))), h("tbody", {}, rows))),
    pairings.some(({ ci95 }) => ci95) && h("p", { class: "hint" }, "± marks a sampled mean, with its 95% interval."));
}

/**
 * @param {Look | undefined} look @param {Choice | undefined} choice
 * @param {boolean} later Whether the lattice shows later payoffs.
 * @param {() => void} close
 */
export function showChoice(look, choice, later, close) {
  const card = find("#why");
  if (!look || !choice) {
    if (card.querySelector(".block") || !card.firstChild) {
      fill(card, h("h2", {}, "Why did that cell change?"), h("p", { class: "hint" }, "Click any cell to find out. Zoom in to read what each one earns, and drag to move about."));
    }
    return;
  }
  const where = (/** @type {Choice} */ { block }) => block.find(({ offset }) => offset.join() === "0,0")?.cell.join();
  const account = (/** @type {Choice} */ c) => [blockOf(look, c), ...c.story.map((text) => h("p", {}, text))];
  fill(card,
    h("div", { class: "heading" }, h("h2", {}, `Cell ${where(choice)}, before step ${choice.step}`),
      h("button", { type: "button", class: "quiet", "aria-label": "Close", onclick: close }, "×")),
    account(choice),
    later && h("p", { class: "hint" }, "Payoffs on the lattice are those after the step."),
    choice.mirror && h("details", {}, h("summary", {}, `Its mirror image, ${where(choice.mirror)}, differs`), account(choice.mirror)));
}

/** Lays out a block as it lies on the lattice. @param {Look} look @param {Choice} choice */
function blockOf(look, { block }) {
  return h("div", { class: "block" }, block.map(({ cell, offset: [dx, dy], strategy, payoff, best, copied }) => {
    const background = look.colors[colorOf(look, strategy)];
    const letter = isDilemma(look) ? `${"CD"[strategy]} ` : "";
    const tile = h("div", { class: dx === 0 && dy === 0 && "own", title: `${cell}: ${look.strategies[strategy]}, ${payoff}` },
      letter + shorten(payoff, 5), (best || copied) && h("small", {}, copied ? "copied" : "best"));
    const column = 1 + dx + (look.hexagons ? dy / 2 : 0);
    Object.assign(tile.style, { background, color: textColorOn(background), left: `${(100 * column) / 3 + 0.8}%`, top: `${(100 * (dy + 1)) / 3 + 1}%` });
    return tile;
  }));
}
