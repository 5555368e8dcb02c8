// The progress of an experiment, and the menus that depend on it.
import { fill, find, h } from "../lib/dom.js";
import { patch } from "../lib/patch.js";
import { grouped } from "./views.js";

/** @typedef {import("./views.js").Status} Status */

/**
 * @param {Status} status
 * @param {boolean} moving whether it has changed lately
 */
export function showOverview(status, moving) {
  const { title, kind, seed, jobs, done, kept, failed, axes, unreadable } = status;
  const finished = !unreadable && done >= jobs;
  const state = unreadable ? "Waiting" : finished ? "Complete" : moving ? "Running" : "Incomplete";
  patch(find("#state"), state);
  fill(find("#title"), title);
  const facts = [
    ["Experiment", kind],
    ["Jobs", finished ? grouped(done) : `${grouped(done)} of ${grouped(jobs)}`],
    ["Failed", failed ? grouped(failed) : ""],
    ["Swept", axes.map((axis) => axis.name).join(", ")],
    ["Kept files", kept ? grouped(kept) : ""],
    ["Seed", seed],
  ];
  fill(find("#facts"), !unreadable && facts.filter(([, value]) => value).map(([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, value))));
  Object.assign(find("#progress"), { hidden: finished || Boolean(unreadable), max: jobs || 1, value: done });
  // The bar already says how many jobs are missing.
  const warnings = unreadable ? [unreadable, "This page will show the experiment as soon as it can be read."] : status.warnings.filter((w) => !w.endsWith(" done"));
  find("#warnings").hidden = warnings.length === 0;
  fill(find("#warnings"), warnings.join("\n"));
}

/**
 * Gives a menu its choices after the first, unless it has them: to replace them would close it.
 * @param {string} selector
 * @param {string[]} choices
 */
export function setChoices(selector, choices) {
  const menu = find(selector, HTMLSelectElement);
  const [chosen, [usual, ...old]] = [menu.value, menu.options];
  const all = [...new Set([...choices, chosen])].filter(Boolean);
  if (String(all) === String(old.map((option) => option.value))) return;
  fill(menu, usual, all.map((value) => h("option", { value }, value.replaceAll("_", " "))));
  menu.value = chosen;
}

/**
 * Reads the filters of the address, such as "b=1.85|ties=stay". A value may hold commas and semicolons.
 * @param {string} at
 */
export function filtersOf(at) {
  return at.split("|").filter(Boolean);
}

let axesShown = "";

/**
 * @param {Status["axes"]} axes
 * @param {string} at
 * @param {(at: string) => void} choose
 */
export function showFilters(axes, at, choose) {
  const box = find("#filters");
  const menus = () => [...box.querySelectorAll("select")];
  if (axesShown !== JSON.stringify(axes)) {
    axesShown = JSON.stringify(axes);
    const onchange = () => choose(menus().map((menu) => menu.value).filter(Boolean).join("|"));
    fill(box, axes.map(({ name, values }) =>
      h("label", { class: "field" }, h("span", {}, name),
        h("select", { onchange }, h("option", { value: "" }, "all"), values.map((value) => h("option", { value: `${name}=${value}` }, value))))));
  }
  for (const menu of menus()) menu.selectedIndex = Math.max(0, [...menu.options].findIndex((option) => filtersOf(at).includes(option.value)));
  find("#only").hidden = axes.length === 0 && !at;
  find("#axes").hidden = axes.length === 0;
  for (const selector of ["#x", "#y"]) setChoices(selector, axes.map((axis) => axis.name));
}
