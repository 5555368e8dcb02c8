// Small things that all the class's pages are made of.
import { Problem, wasCancelled } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { patch } from "../lib/patch.js";
import { capital } from "./words.js";

/** @import { Attributes, Child } from "../lib/dom.js" */
/** @import { Competition, Fault, Round } from "./types.js" */

/**
 * Shows a name in any script, cut short if it is too long.
 * @param {string} text
 */
export const name = (text) => h("bdi", { class: "name", title: text }, text);

/**
 * @param {string} text
 * @param {"" | "good" | "bad" | "plain"} [tone]
 */
export const tag = (text, tone = "") => h("span", { class: `tag ${tone}` }, text);

/**
 * Does what a control asks, once at a time, and shows a refusal in its card or dialog.
 * @param {HTMLElement} control
 * @param {() => unknown} work
 */
export async function attempt(control, work) {
  if (control.ariaBusy) return;
  const home = control.closest(".card, dialog, main");
  home?.querySelector(":scope > .problem")?.remove();
  control.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    if (wasCancelled(error)) return;
    if (!(error instanceof Problem)) throw error;
    const problem = h("p", { class: "notice error problem", role: "alert" }, error.line ? `Line ${error.line}: ` : "", error.message);
    home?.firstElementChild?.after(problem);
    problem.scrollIntoView({ block: "nearest" });
  } finally {
    control.ariaBusy = null;
  }
}

/**
 * Makes a control attempt some work when it is clicked, also after a patch.
 * @template {HTMLElement} E
 * @param {E} control
 * @param {() => unknown} work
 */
export function onClick(control, work) {
  control.onclick = ({ currentTarget }) => attempt(/** @type {HTMLElement} */ (currentTarget), work);
  return control;
}

/**
 * Returns a small button.
 * @param {string} act names it among its neighbours
 * @param {string} label
 * @param {() => unknown} work
 * @param {Attributes} [attributes]
 */
export const action = (act, label, work, attributes = {}) => onClick(h("button", { type: "button", class: "small", "data-act": act, ...attributes }, label), work);

/**
 * Returns a table, or a sentence if it would be empty.
 * @param {string[]} headings one that starts with "#" is over numbers, and one with "_" is only for screen readers
 * @param {HTMLElement[]} rows
 * @param {string} empty
 */
export function table(headings, rows, empty) {
  if (rows.length === 0) return h("p", { class: "empty" }, empty);
  const heading = (/** @type {string} */ text) =>
    h("th", { scope: "col", class: text[0] === "#" && "number" }, text[0] === "_" ? h("span", { class: "unseen" }, text.slice(1)) : text.replace(/^#/, ""));
  return h("table", {}, h("thead", {}, h("tr", {}, headings.map(heading))), h("tbody", {}, rows));
}

/** @param {...Child} buttons */
export const actionsCell = (...buttons) => h("td", { class: "actions" }, h("div", {}, buttons));

/**
 * Gives a menu its choices, and keeps the chosen one if it is among them.
 * @param {HTMLSelectElement} menu
 * @param {string[][]} choices each a value and a label
 */
export function setChoices(menu, choices) {
  const chosen = menu.value;
  patch(menu, choices.map(([value, label]) => h("option", { value, "data-key": value }, label)));
  const index = Math.max(0, choices.findIndex(([value]) => value === chosen));
  if (menu.selectedIndex !== index) menu.selectedIndex = index;
}

/**
 * Fills a menu of competitions, and returns the chosen one.
 * @param {HTMLSelectElement} menu
 * @param {Competition[]} competitions
 */
export function chooseCompetition(menu, competitions) {
  setChoices(menu, competitions.map((c) => [c.name, c.title]));
  return competitions[menu.selectedIndex];
}

/** @param {Round} round */
export const progressBar = ({ games, done }) => h("progress", { max: games || 1, value: games > 0 && done, "aria-label": "Games played" });

/**
 * Shows a fault, with all that the agent printed.
 * @param {Fault} fault
 * @param {string} [said] what is already on show
 */
export function faultReport({ kind, turn, at_end: atEnd, detail, log, sent }, said = "") {
  const text = (/** @type {string} */ title, /** @type {string} */ content) => [h("h3", {}, title), h("pre", { class: "log", tabindex: 0 }, content)];
  return h("div", { class: "fault stack" },
    !(detail && said.includes(detail)) && h("p", { class: "notice error" }, h("b", {}, `${capital(faultName(kind))} ${atEnd ? "at the end" : turn ? `at move ${turn}` : "at the start"}: `), detail),
    log ? text("Error log", log) : null,
    sent ? text("Sent to the agent, and not answered", sent) : null);
}

/** @param {string} kind */
export const faultName = (kind) => kind.replaceAll("-", " ");

/**
 * Returns a dialog's first line, with a button that closes it.
 * @param {string} id the dialog's
 * @param {...Child} title
 */
export const dialogHeading = (id, ...title) =>
  h("form", { method: "dialog", class: "heading" }, h("h2", { id: `${id}-title` }, title), h("button", { id: `${id}-close` }, "Close"));
