// The form: its menus, which fields apply, and what they ask of the server.
import { Problem, call, library } from "../lib/api.js";
import { find, h } from "../lib/dom.js";
import { approximate } from "../lib/numbers.js";

/** @import { Listing } from "../lib/api.js" */
/** @import { Values } from "../lib/form.js" */
/** @import { Start } from "./connection.js" */

/** Keys of the address that say what is on show, and are no part of the run. */
export const viewKeys = ["step", "delay", "view", "cell"];
/** Settings that decide step 0. */
export const startKeys = ["init", "size", "p", "shares", "seed", "game", "agents"];

const formulas = ["", "payoffs", "donation", "snowdrift", "public-goods"];
const shorthands = ["temperature", "selection"];

export class ModelForm {
  /** @type {Listing[]} */
  #rules = [];
  /** @type {{name: string, description: string, rows: number[][]}[]} */
  stamps = [];

  /** @param {HTMLFormElement} form */
  constructor(form) {
    this.form = form;
  }

  /** @param {string} name */
  control(name) {
    return /** @type {HTMLInputElement | HTMLSelectElement} */ (find(`[name=${name}]`, HTMLElement, this.form));
  }

  async fillMenus() {
    const [{ games, patterns, rules, agents }, menus] = await Promise.all([library(), call("/api/lattice/menus")]);
    const options = (/** @type {Listing[]} */ list) => list.map(({ name, description }) => h("option", { value: name, title: description }, name));
    this.control("game").append(h("optgroup", { label: "Played by actions or by agents" }, options(games.filter(({ name }) => menus.games.includes(name)))));
    this.control("init").append(h("optgroup", { label: "Patterns" }, options(patterns)));
    this.control("rule").append(...options(rules));
    find("#add-agent").append(...options(agents));
    this.#rules = rules;
    this.stamps = menus.stamps.map((/** @type {{name: string}} */ stamp) => ({ ...patterns.find(({ name }) => name === stamp.name), ...stamp }));
  }

  /** Shows the fields that have a part in the model. The others leave the address too. */
  showFields() {
    const [game, rule, init, agents] = ["game", "rule", "init", "agents"].map((name) => this.control(name).value.trim());
    const formula = formulas.includes(game);
    const defaults = this.#rules.find(({ name }) => name === rule)?.defaults ?? [];
    const takes = defaults.map((pair) => pair.split("=")[0]);
    const applies = {
      b: game === "" || game === "donation",
      payoffs: game === "payoffs",
      c: game === "donation",
      r: game === "snowdrift" || game === "public-goods",
      self: game !== "public-goods",
      agents: !formula,
      rounds: !formula && agents !== "",
      noise: !formula && agents !== "",
      p: init === "random" && formula,
      shares: init === "random" && !formula,
      cells: init === "own",
      ties: rule === "best",
      temperature: takes.includes("temperature"),
      selection: takes.includes("selection"),
      parameters: takes.some((name) => !shorthands.includes(name)),
    };
    for (const [name, holds] of Object.entries(applies)) this.control(name).disabled = !holds;
    this.control("parameters").setAttribute("placeholder", defaults.join(","));
    find("#b-name").textContent = game === "donation" ? "Benefit, b" : "Temptation to defect, b";
    find("#r-name").textContent = game === "snowdrift" ? "Cost over benefit, r" : "Factor of the pot, r";
    for (const slider of this.sliders()) {
      const value = approximate(this.control(slider.dataset.for ?? "").value);
      if (Number.isFinite(value)) slider.value = String(value);
    }
  }

  sliders() {
    return /** @type {NodeListOf<HTMLInputElement>} */ (this.form.querySelectorAll("[data-for]"));
  }

  /**
   * Returns the other values that a change of one calls for.
   * @param {string} name
   * @returns {Values}
   */
  dependentValues(name) {
    const value = name && this.control(name).value;
    if (name === "game") return { agents: "", shares: "", self: String(value === ""), r: value === "public-goods" ? "5" : "0.3" };
    if (name === "agents") return { shares: "" };
    if (name === "rule") return value === "birth-death" ? { parameters: "", update: "async" } : { parameters: "" };
    return {};
  }

  /**
   * Returns what the form asks of the server, or throws a Problem.
   * @param {Values} values @param {Values} defaults
   * @returns {Start}
   */
  start({ cells, parameters, ...settings }, defaults) {
    if (settings.init === "own" && !cells) {
      throw new Problem({ field: "init", message: "These cells did not fit in the address. Open their file, or choose another start." });
    }
    if (settings.game === "payoffs") delete settings.game;
    // Left out, update would be async under birth-death, whatever the form shows.
    const needed = settings.rule === "birth-death" ? "update" : "";
    if (parameters) settings.rule += `:${parameters}`;
    for (const name of Object.keys(settings)) {
      // Settings that few runs use would only lengthen the command.
      const usual = "minor" in this.control(name).dataset && settings[name] === defaults[name] && name !== needed;
      if (usual || viewKeys.includes(name)) delete settings[name];
    }
    return { settings, cells };
  }
}

/** Lets an address leave out the game, self-play and the update where a command could. */
export function completeAddress() {
  const query = new URLSearchParams(location.search);
  const game = (query.get("agents") && "ipd") || (query.get("payoffs") && "payoffs");
  if (game && !query.has("game")) history.replaceState(null, "", `${location.search}&game=${game}`);
  if ((game || query.get("game")) && !query.has("self")) history.replaceState(null, "", `${location.search}&self=false`);
  if (query.get("rule") === "birth-death" && !query.has("update")) history.replaceState(null, "", `${location.search}&update=async`);
}
