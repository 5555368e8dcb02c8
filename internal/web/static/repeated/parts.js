// Small things that several views show.
import { h, save } from "../lib/dom.js";

/** @import { Payoffs, Round } from "./types.js" */

export const roles = ["row", "column"];

/**
 * Returns the class that gives an action the colour that it has in diagrams.
 * @param {number} action
 */
export const tint = (action) => `tint tint-${action}`;

/**
 * @param {Payoffs} game
 * @param {number} role
 * @param {string} action
 */
export const chip = (game, role, action) => h("span", { class: `chip ${tint(game.players[role].actions.indexOf(action))}` }, action);

/**
 * @param {Payoffs} game
 * @param {number} role
 */
export const playerName = (game, role) => game.players[role].name || ["Row", "Column"][role];

/**
 * Writes a score without the dust that adding floats leaves.
 * @param {number} score
 */
export const brief = (score) => String(Number.isInteger(score) ? score : Number(score.toPrecision(6))).replace("-", "−");

/**
 * Returns the nearest float to "7/10" or "0.7", which is good only for drawing.
 * @param {string} fraction
 */
export function approximate(fraction) {
  const [top, bottom = "1"] = fraction.split("/");
  return Number(top) / Number(bottom);
}

/**
 * @param {number} n
 * @param {string} thing
 */
export const count = (n, thing) => `${n} ${thing}${n === 1 ? "" : "s"}`;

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
 * Words what a role did in a round.
 * @param {Payoffs} game
 * @param {Round} round
 * @param {number} role
 */
export function deed(game, round, role) {
  const [type, chosen, action] = [round.types[role], round.chosen[role], round.actions[role]];
  return [
    ...(type === null ? [] : ["as ", h("span", { class: "tag" }, type), " "]),
    ...(chosen === action ? ["played "] : ["chose ", chip(game, role, chosen), " but slipped to "]),
    chip(game, role, action), " for ", h("b", {}, brief(round.payoffs[role])),
  ];
}

/**
 * @param {string} text
 * @param {string} name
 */
export const saveText = (text, name) => save(new Blob([text], { type: "text/yaml" }), name);

/**
 * @param {Record<string, string>} values
 * @param {...string} names
 */
export const pick = (values, ...names) => Object.fromEntries(names.map((name) => [name, values[name]]));
