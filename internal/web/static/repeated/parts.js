// Small things that several views show.
import { save } from "../lib/dom.js";

/** @import { Payoffs } from "./types.js" */

export const roles = ["row", "column"];

/**
 * @param {Payoffs} game
 * @param {number} role
 */
export const playerName = (game, role) => game.players[role].name || ["Row", "Column"][role];

/**
 * Returns the nearest float to "7/10" or "0.7", which is good only for drawing.
 * @param {string} fraction
 */
export function approximate(fraction) {
  const [top, bottom = "1"] = fraction.split("/");
  return Number(top) / Number(bottom);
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
