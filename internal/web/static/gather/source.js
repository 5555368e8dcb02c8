// Gets the game that the address describes: one to play, a replay, or a file that a database kept.
import { Problem, call, request } from "../lib/api.js";

/** @typedef {import("../lib/form.js").Values} Values */

/**
 * @typedef {object} Outcome
 * @property {number} max_turns
 * @property {string} seed
 * @property {boolean} finished
 * @property {number} bound
 * @property {{kind: string, turn: number, at_end?: boolean, detail: string, log?: string}} [fault]
 * @property {number} [culprit]
 * @property {string} replay
 * @property {string} command
 * @property {string[]} notes
 */

/** @typedef {import("../lib/gather/game.js").Moves & Outcome} Record the server's answer */

const settingKeys = ["n", "l", "w", "max-turns", "start", "seed"];

/** The values that say that no replay is open. */
export const noReplay = { replay: "", file: "", db: "", kept: "" };

/** The values that decide which game it is. */
export const gameKeys = ["players", ...settingKeys, ...Object.keys(noReplay)];

/** The longest replay that the address holds. */
const longestShared = 6000;

/** @type {Map<string, Record>} those that are longer, by their files' names */
const opened = new Map();

/**
 * Cuts at the commas that are not among a player's parameters.
 * @param {string} list
 */
export function splitTeam(list) {
  return list.split(/,(?![^,:]*=)/).map((name) => name.trim()).filter(Boolean);
}

/**
 * @param {Blob} file
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<Record>}
 */
function verify(file, name, signal) {
  return call(`/api/gather/replay?name=${encodeURIComponent(name)}`, file, signal);
}

/**
 * Verifies a file, and returns the values that lead back to it.
 * @param {File} file
 * @param {AbortSignal} signal
 * @returns {Promise<Values>}
 */
export async function openFile(file, signal) {
  const record = await verify(file, file.name, signal);
  const fits = record.replay.length <= longestShared;
  if (!fits) opened.set(file.name, record);
  return { ...noReplay, file: file.name, replay: fits ? record.replay : "" };
}

/**
 * @param {Values} values
 * @param {AbortSignal} signal
 * @returns {Promise<Record>}
 */
export async function fetchGame(values, signal) {
  const { replay, file, db, kept } = values;
  if (kept) {
    const response = await request(`/api/results/${encodeURIComponent(db)}/kept/${encodeURIComponent(kept)}`, undefined, signal);
    return verify(await response.blob(), file, signal);
  }
  if (replay) return verify(new Blob([replay]), file, signal);
  if (file) {
    const record = opened.get(file);
    if (!record) throw new Problem({ field: "replay", message: `${file} is too long for an address; open it again.` });
    return record;
  }
  const settings = Object.fromEntries(settingKeys.map((name) => [name, values[name]]));
  return call("/api/gather/play", { players: splitTeam(values.players), settings }, signal);
}

/**
 * Returns the settings of a replay, from which to go on to other games.
 * @param {Record} record
 * @returns {Values}
 */
export function settingsOf({ n, l, w, seed }) {
  return { n: String(n), l: String(l), w: String(w), seed, start: "", "max-turns": "" };
}
