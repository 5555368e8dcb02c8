// The controls whose values are lists.
import { fill, find, h } from "../lib/dom.js";
import { coloured } from "../lib/gather/chips.js";

/**
 * Redraws a picker, and keeps the keyboard's place in it.
 * @param {HTMLElement} box
 * @param {import("../lib/dom.js").Child[]} children
 */
function refill(box, children) {
  const controls = () => [...box.querySelectorAll("button, select")];
  const at = controls().findIndex((control) => control === document.activeElement);
  fill(box, children);
  const next = controls()[at] ?? controls().at(-1);
  if (at >= 0 && next instanceof HTMLElement) next.focus();
}

/**
 * @param {string[]} team
 * @param {import("../lib/api.js").Listing[]} known
 * @param {(team: string[]) => void} choose
 */
export function showTeam(team, known, choose) {
  const rows = team.map((name, i) => {
    const names = new Set([...known.map((player) => player.name), name]);
    const menu = h("select", { "aria-label": `Team member ${i + 1}`, onchange: (event) => choose(team.with(i, event.target.value)) },
      [...names].map((other) => h("option", { value: other, selected: other === name }, other)));
    const remove = h("button", { type: "button", class: "quiet", "aria-label": `Remove team member ${i + 1}`, onclick: () => choose(team.toSpliced(i, 1)) }, "✕");
    return h("div", {}, h("div", { class: "joined" }, menu, team.length > 1 && remove), h("p", { class: "hint" }, known.find((player) => player.name === name)?.description));
  });
  refill(find("#team"), [...rows, h("button", { type: "button", class: "quiet", onclick: () => choose([...team, known[0].name]) }, "+ Add a teammate")]);
}

/**
 * @param {number[]} units
 * @param {number[]} chosen
 * @param {(chosen: number[]) => void} choose
 */
export function showUnits(units, chosen, choose) {
  const toggle = (/** @type {number} */ unit) => choose(units.filter((other) => chosen.includes(other) !== (other === unit)));
  const all = chosen.length === units.length;
  refill(find("#units"), [
    h("button", { type: "button", onclick: () => choose(all ? [] : units) }, all ? "None" : "All"),
    ...units.map((unit) =>
      coloured(h("button", { type: "button", value: unit, "aria-label": `Unit ${unit}`, "aria-pressed": String(chosen.includes(unit)), onclick: () => toggle(unit) }, unit), unit)),
  ]);
}
