// The rounds of a match, in words and colours. Pairs are by seat. It needs style/match.css.
import { h } from "../dom.js";
import { brief } from "../numbers.js";

/** @typedef {{players: {actions: string[], types: string[]}[]}} Game */
/** @typedef {{actions: string[], chosen: string[], payoffs: number[], types: (string | null)[]}} Round */

/**
 * Returns the class that gives an action the colour that it has in diagrams.
 * @param {number} action
 */
export const tint = (action) => `tint tint-${action}`;

/**
 * @param {Game} game
 * @param {number} role
 * @param {string} action
 */
export const chip = (game, role, action) => h("span", { class: `chip ${tint(game.players[role].actions.indexOf(action))}` }, action);

/**
 * Returns both totals before each round, and after the last.
 * @param {Round[]} rounds
 */
export function runningTotals(rounds) {
  const totals = [[0, 0]];
  rounds.forEach((round, i) => totals.push(totals[i].map((total, role) => total + round.payoffs[role])));
  return totals;
}

/**
 * Says what a role did in a round.
 * @param {Game} game
 * @param {Round} round
 * @param {number} role
 */
export function describeMove(game, round, role) {
  const [type, chosen, action] = [round.types[role], round.chosen[role], round.actions[role]];
  return [
    ...(type === null ? [] : ["as ", h("span", { class: "tag" }, type), " "]),
    ...(chosen === action ? ["played "] : ["chose ", chip(game, role, chosen), " but slipped to "]),
    chip(game, role, action), " for ", h("b", {}, brief(round.payoffs[role])),
  ];
}
