// Chooses the agents for a match, for play by hand and for a best reply.
import { fill, find, h } from "../lib/dom.js";
import { playerName, roles } from "./parts.js";

/** @import { Candidate, Game, Page, Values } from "./types.js" */

/** Agents that make a good first match, in the order of preference for each role. */
const favourites = [
  ["reluctant-moods", "reluctant", "tit-for-tat", "exponential-weights"],
  ["mood-swinger", "punitive", "detective", "fictitious-play", "equilibrium"],
];

/**
 * @param {Game} game
 * @param {string} spec with or without parameters
 */
export const candidate = (game, spec) => game.agents.find((agent) => agent.spec === spec.split(":")[0]);

/**
 * @param {Candidate[]} agents
 * @param {number} role
 */
export function favourite(agents, role) {
  return favourites[role].find((spec) => agents.some((agent) => agent.spec === spec)) ?? agents[0]?.spec ?? "";
}

/**
 * Returns the role that a field fills, and the agents that can fill it.
 * @param {Game} game
 * @param {Values} values
 * @param {string} field
 */
function seat(game, values, field) {
  const isOpponent = field === "opponent";
  const role = isOpponent ? Number(values.role !== "column") : roles.indexOf(field);
  return { role, able: game.agents.filter((agent) => agent.plays[role] && (agent.machine || !isOpponent || values.view !== "reply")) };
}

const fields = ["row", "column", "opponent"];

/**
 * Returns an agent for each field that is blank or, if asked, that names one which does not fit.
 * @param {Game} game
 * @param {Values} values
 * @param {boolean} replace
 */
export function chooseAgents(game, values, replace) {
  return Object.fromEntries(fields.map((field) => {
    const { role, able } = seat(game, values, field);
    const named = candidate(game, values[field]);
    const hasNoReply = field === "opponent" && values.view === "reply" && named?.machine === false;
    const stays = values[field] && !hasNoReply && (!replace || able.some((agent) => agent === named));
    return [field, stays ? values[field] : favourite(able, role)];
  }));
}

/**
 * Shows each field as a menu, with the parameters of an agent that has any.
 * @param {Page} page
 * @param {Game} game
 */
export function showPickers(page, game) {
  const values = page.values();
  for (const field of fields) {
    const { role, able } = seat(game, values, field);
    const [menu, parameters] = picker(page, field);
    const [spec, ...rest] = values[field].split(":");
    const chosen = able.find((agent) => agent.spec === spec);
    fill(menu, !chosen && h("option", { value: spec }, spec), able.map((agent) => h("option", { value: agent.spec, title: agent.description }, caption(agent))));
    menu.value = spec;
    parameters.hidden = !chosen?.defaults && rest.length === 0;
    parameters.placeholder = chosen?.defaults?.join(",") ?? "";
    parameters.value = rest.join(":");
    if (field !== "opponent") fill(find(`[for=pick-${field}]`), game.players[role].name ? `${playerName(game, role)}, the ${field} player` : `${playerName(game, role)} player`);
  }
}

/** @param {Candidate} agent */
export const caption = (agent) => (agent.spec === "@mine" ? `${agent.name} (your machine)` : agent.name);

/**
 * Returns a field's controls, which are made once so that they keep the focus.
 * @param {Page} page
 * @param {string} field
 * @returns {[HTMLSelectElement, HTMLInputElement]}
 */
function picker(page, field) {
  const id = `pick-${field}`;
  if (!document.getElementById(id)) {
    const menu = h("select", { id });
    const parameters = h("input", { "aria-label": `Parameters of the ${field} agent`, spellcheck: "false" });
    menu.addEventListener("change", () => page.go({ [field]: menu.value }));
    parameters.addEventListener("change", () => page.go({ [field]: [menu.value, parameters.value.trim()].filter(Boolean).join(":") }));
    find(`[name=${field}]`).after(menu, parameters);
  }
  return [find(`#${id}`, HTMLSelectElement), find(`#${id} + input`, HTMLInputElement)];
}
