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
 * @param {string} text
 * @param {string} name
 */
export const saveText = (text, name) => save(new Blob([text], { type: "text/yaml" }), name);

/**
 * @param {Record<string, string>} values
 * @param {...string} names
 */
export const pick = (values, ...names) => Object.fromEntries(names.map((name) => [name, values[name]]));
