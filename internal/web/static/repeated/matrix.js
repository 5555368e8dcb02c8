// A game's payoffs as tables: one for each pair of types.
import { h } from "../lib/dom.js";
import { chip } from "../lib/match/rounds.js";
import { playerName } from "./parts.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Payoffs, Round } from "./types.js" */

/**
 * Returns an outcome's place among a game's payoffs.
 * @param {Payoffs} game
 * @param {number[]} types
 * @param {number[]} actions
 */
export function outcomeIndex({ players: [row, column] }, types, actions) {
  return ((types[0] * Math.max(1, column.types.length) + types[1]) * row.actions.length + actions[0]) * column.actions.length + actions[1];
}

/**
 * @param {Payoffs} game
 * @param {object} [parts] what to show in place of plain text
 * @param {(role: number, action: number) => Child} [parts.action]
 * @param {(role: number, outcome: number) => Child} [parts.payoff]
 */
export function matrices(game, {
  action = (role, i) => chip(game, role, game.players[role].actions[i]),
  payoff = (role, outcome) => game.payoffs[outcome][role],
} = {}) {
  const [row, column] = game.players;
  const indexes = (/** @type {string[]} */ types) => (types.length > 0 ? [...types.keys()] : [0]);
  const cell = (/** @type {number} */ outcome) =>
    h("td", { "data-outcome": outcome }, h("div", {}, [0, 1].map((role) => h("span", { class: `seat-${role}` }, payoff(role, outcome)))));
  return indexes(row.types).flatMap((r) => indexes(column.types).map((c) => {
    const when = game.players.flatMap(({ types, probabilities }, role) =>
      types.length > 0 ? `${playerName(game, role)} is ${types[[r, c][role]]} (${probabilities[[r, c][role]]})` : []);
    const corner = h("td", { class: "corner" }, h("span", { class: "seat-0" }, playerName(game, 0)), " ", h("span", { class: "seat-1" }, playerName(game, 1)));
    return h("div", { class: "scroll" }, h("table", { class: "matrix" },
      when.length > 0 && h("caption", {}, `If ${when.join(" and ")}`),
      h("thead", {}, h("tr", {}, corner, column.actions.map((_, j) => h("th", { scope: "col" }, action(1, j))))),
      h("tbody", {}, row.actions.map((_, i) =>
        h("tr", {}, h("th", { scope: "row" }, action(0, i)), column.actions.map((_, j) => cell(outcomeIndex(game, [r, c], [i, j]))))))));
  }));
}

/**
 * Marks a round's outcome, or none.
 * @param {HTMLElement} box
 * @param {Payoffs} game
 * @param {Round} [round]
 */
export function lightOutcome(box, game, round) {
  box.querySelector(".lit")?.classList.remove("lit");
  if (!round) return;
  const types = game.players.map((player, role) => Math.max(0, player.types.indexOf(round.types[role] ?? "")));
  const actions = game.players.map((player, role) => player.actions.indexOf(round.actions[role]));
  box.querySelector(`[data-outcome="${outcomeIndex(game, types, actions)}"]`)?.classList.add("lit");
}
