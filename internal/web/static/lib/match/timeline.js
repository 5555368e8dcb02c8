// A match's actions as two strips of colour.
import { fill, h } from "../dom.js";
import { brief } from "../numbers.js";
import { chip, tint } from "./rounds.js";

/** @import { Game, Round } from "./rounds.js" */

/**
 * Shows the stretch of a match around a round.
 * @param {HTMLElement} box
 * @param {Game} game
 * @param {{names: string[], rounds: Round[], length: number}} match length may be more than have been played
 * @param {number} now counts from 0
 * @param {(round: number) => void} [choose]
 */
export function showTimeline(box, game, { names, rounds, length }, now, choose) {
  const stretch = matchMedia("(max-width: 36rem)").matches ? 20 : 50; // rounds
  const width = Math.min(length, stretch);
  const first = Math.min(now - (now % stretch), length - width);
  const shown = Array.from({ length: width }, (_, i) => first + i);
  const cell = (/** @type {number} */ i, /** @type {number} */ role) => {
    const round = rounds[i];
    if (!round) return h("i");
    const [type, action] = [round.types[role], round.actions[role]];
    return h("i", {
      class: `${tint(game.players[role].actions.indexOf(action))}${action === round.chosen[role] ? "" : " slip"}`,
      title: `Round ${i + 1}: ${type === null ? "" : `${type}, `}${action}, for ${brief(round.payoffs[role])}`,
    }, type !== null && [...type][0]);
  };
  const columns = shown.map((i) => h("div", { class: i === now ? "now" : i > now && "later", onclick: () => choose?.(i) }, cell(i, 0), cell(i, 1)));
  const alike = String(game.players[0].actions) === String(game.players[1].actions);
  const key = (alike ? [0] : [0, 1]).flatMap((role) => game.players[role].actions.map((action) => chip(game, role, action)));
  fill(box,
    h("div", { class: "timeline", role: "img", "aria-label": "Both players' actions, round by round" },
      h("div", { class: "names" }, names.map((name, role) => h("b", { class: `seat-${role}`, dir: "auto" }, name))),
      h("div", { class: `strip${choose ? " clickable" : ""}` }, columns)),
    h("div", { class: "row hint timeline-key" }, key,
      shown.some((i) => rounds[i]?.actions.some((action, role) => action !== rounds[i].chosen[role])) && h("span", {}, "A dot is a slip, caused by noise."),
      game.players.some((player) => player.types.length > 0) && h("span", {}, "A letter is a type."),
      length > width && h("span", {}, `Rounds ${first + 1} to ${first + width}.`)));
}
