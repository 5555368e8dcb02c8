// How the class's pages word things.
import { count } from "../lib/numbers.js";

/** @import { Competition, Round } from "./types.js" */

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {Round} round */
export const roundName = ({ number, kind }) => (number === 0 ? "Practice" : `Round ${number} (${kind})`);

/** @param {Round} round */
export const isRunning = ({ state }) => state === "playing" || state === "waiting";

/** @param {number} n */
export const grouped = (n) => n.toLocaleString("en");

/** @param {Round} round */
export const played = ({ done, games }) => (done === games ? `${grouped(games)} game${games === 1 ? "" : "s"}` : `${grouped(done)} of ${grouped(games)} games`);

/** @param {string} language */
export const languageName = (language) => (language === "machine" ? "Machine file" : capital(language));

const brief = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit" });
const full = new Intl.DateTimeFormat("en-GB", { weekday: "short", day: "numeric", month: "short", year: "numeric", hour: "2-digit", minute: "2-digit", timeZoneName: "short" });

/** @param {string} time */
export const when = (time) => brief.format(new Date(time));

/**
 * Says whether submissions are open, and until when. The time left is rounded down.
 * @param {Competition} competition
 */
export function deadlineOf({ open, deadline }) {
  if (!deadline) return open ? "Submissions are open, with no deadline" : "Submissions are closed";
  const [time, minutes] = [full.format(new Date(deadline)), Math.floor((Date.parse(deadline) - Date.now()) / 60_000)];
  if (!open) return minutes < 0 ? `Submissions are closed; the deadline was ${time}` : "Submissions are closed";
  if (minutes < 0) return `Submissions are open, past the deadline of ${time}`;
  const left = minutes < 1 ? "under a minute" : minutes < 120 ? count(minutes, "minute") : minutes < 48 * 60 ? count(Math.floor(minutes / 60), "hour") : count(Math.floor(minutes / 1440), "day");
  return `Deadline ${time}, in ${left}`;
}

/** @param {number} size */
export function bytes(size) {
  if (size < 1024) return count(size, "byte");
  return size < 2 ** 20 ? `${Number((size / 1024).toFixed(1))} KiB` : `${Number((size / 2 ** 20).toFixed(1))} MiB`;
}

/** @param {string} text */
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/**
 * Reports whether each word of a filter is somewhere in the texts, whatever the case and the accents.
 * @param {string} filter
 * @param {(string | undefined)[]} texts
 */
export function matches(filter, texts) {
  const all = folded(texts.join(" "));
  return folded(filter).split(/\s+/).every((word) => all.includes(word));
}
