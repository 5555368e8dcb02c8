// Chooses a tournament's entrants. The address lists them, or is blank for the usual ones.
import { fill, find, h } from "../lib/dom.js";
import { caption } from "./seats.js";

/** @import { Game, Page } from "./types.js" */

/** Parameters hold commas, but never this. */
const separator = ";";

/** Past this many, a heat map has no room for its numbers. */
export const maxWithNumbers = 16;

/** The usual entrants where there are too many agents for all to enter. */
const classics = ["tit-for-tat", "generous-tit-for-tat", "tit-for-two-tats", "win-stay-lose-shift", "gradual", "grudger", "detective", "joss", "zd-extort-2", "cooperator", "defector", "random"];

/**
 * Returns the list with one more. A blank one stays so if the usual entrants are sure to include it.
 * @param {Game} game
 * @param {string} list
 * @param {string} spec
 */
export function withEntrant(game, list, spec) {
  const specs = entrants(game, list);
  return specs.includes(spec) || (!list && spec === "@mine") ? list : [...specs, spec].join(separator);
}

/**
 * @param {Game} game
 * @param {string} list
 */
export function entrants(game, list) {
  if (list) return [...new Set(list.split(separator).filter(Boolean))];
  const all = game.agents.filter((agent) => !agent.outside).map((agent) => agent.spec).filter((spec) => spec !== "@reply");
  return all.length <= maxWithNumbers ? all : all.filter((spec) => spec === "@mine" || classics.includes(spec));
}

/**
 * Shows a box to tick for each agent.
 * @param {Page} page
 * @param {Game} game
 * @param {string[]} specs
 */
export function showEntrants(page, game, specs) {
  const box = find("#entrants");
  const others = specs.filter((spec) => !game.agents.some((agent) => agent.spec === spec));
  const all = [...others.map((spec) => [spec, spec, ""]), ...game.agents.map((agent) => [agent.spec, caption(agent), agent.description])];
  const boxes = () => [...box.querySelectorAll("input")];
  const enter = (/** @type {HTMLInputElement[]} */ some) => page.go({ agents: some.map((input) => input.value).join(separator) || separator });
  // Making them anew would lose the focus and the scroll.
  if (box.dataset.listed !== JSON.stringify(all)) {
    box.dataset.listed = JSON.stringify(all);
    fill(box, all.map(([value, name, title]) => h("label", { class: "check", title }, h("input", { type: "checkbox", value }), name)));
  }
  for (const input of boxes()) input.checked = specs.includes(input.value);
  box.onchange = () => enter(boxes().filter((input) => input.checked));
  find("#enter-all").onclick = () => enter(boxes());
  find("#enter-none").onclick = () => enter([]);
  find("#enter-usual").onclick = () => page.go({ agents: "" });
}
