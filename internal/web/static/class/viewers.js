// How the class's pages show each family's games.
import { fill, h } from "../lib/dom.js";
import { Board } from "../lib/gather/board.js";
import { playerChip, unitChip } from "../lib/gather/chips.js";
import { Game, members } from "../lib/gather/game.js";
import { describeMove, runningTotals } from "../lib/match/rounds.js";
import { showTimeline } from "../lib/match/timeline.js";
import { brief, count } from "../lib/numbers.js";
import { patch } from "../lib/patch.js";
import { withMeetings } from "./meetings.js";
import { name } from "./parts.js";

/** @import { Replay } from "./types.js" */

/** @typedef {{clock: import("../lib/clock.js").Clock, now: HTMLElement, players: HTMLElement}} Controls the parts of the dialog that every viewer uses */

/**
 * @typedef {object} Viewer
 * @property {string} key under which a replay has the family's moves
 * @property {string[]} columns the headings over a list of games: the others, the seat and the score
 * @property {HTMLElement} element shows the moves
 * @property {(replay: Replay) => string} outcome
 * @property {(agent: string, replay: Replay, controls: Controls) => ((isNewTurn: boolean) => void) | undefined} open
 * sets the clock's last turn, and returns a function that draws the clock's present one, or nothing if there are no moves
 */

/** The most units that are shown one by one, and with their trails. */
const mostUnits = 10;

const timeline = h("div", { id: "replay-timeline" });
const canvas = h("canvas", { id: "replay-board", role: "img", "aria-label": "The board, with the players and the trails of their units" });
const frame = h("div", { id: "replay-frame" }, canvas);
const board = new Board(canvas);
/** @type {string[]} Every action seen so far, so that each keeps its colour from one match to the next. */
let actions = [];

/** @type {Viewer["open"]} */
function openMatch(agent, { others, rounds = [] }, { clock, now, players }) {
  if (rounds.length === 0) return undefined;
  const names = [agent, others?.[0] ?? "itself"];
  const used = new Set(rounds.flatMap((round) => [...round.actions, ...round.chosen]));
  actions = [...new Set([...actions, ...[...used].sort()])];
  const game = { players: names.map((_, seat) => ({ actions, types: [...new Set(rounds.flatMap((round) => round.types[seat] ?? []))] })) };
  const totals = runningTotals(rounds);
  clock.last = rounds.length - 1;
  return (isNewTurn) => {
    if (!isNewTurn) return;
    const { turn } = clock;
    fill(now, `Round ${turn + 1} of ${rounds.length}`);
    showTimeline(timeline, game, { names, rounds, length: rounds.length }, turn, (round) => clock.seek(round));
    patch(players, names.map((player, seat) =>
      h("div", {}, h("h3", { class: `seat-${seat}` }, name(player)), h("b", { class: "total" }, brief(totals[turn + 1][seat])), h("p", {}, describeMove(game, rounds[turn], seat)))));
  };
}

/** @type {Viewer["open"]} */
function openGather(agent, { gather }, { clock, now, players }) {
  if (!gather) return undefined;
  const game = new Game(withMeetings(gather));
  const few = game.n <= mostUnits;
  const watch = Math.max(1, gather.players.indexOf(agent) + 1);
  const show = { trails: few ? game.ids : [watch], watch, fog: false, meetings: true };
  clock.last = game.last;
  return (isNewTurn) => {
    board.draw(game, clock.time, show);
    if (!isNewTurn) return;
    fill(now, `Turn ${clock.turn} of ${game.last}`);
    patch(players, game.ids.map((id) => {
      const units = members(game.units(clock.turn, id));
      return h("div", {}, playerChip(id), name(gather.players[id - 1]), h("span", { class: "held" }, few ? units.map(unitChip) : count(units.length, "unit")));
    }));
  };
}

/** @param {Replay} replay */
const scored = ({ score, theirs, seat }) => `It scored ${brief(score)}${theirs === null ? "" : ` to ${brief(theirs)}`}${seat === "both" ? "" : `, as ${seat}`}.`;

/** @type {Record<string, Viewer>} by family */
export const viewers = {
  repeated: { key: "rounds", columns: ["Against", "Seat", "#Score"], element: timeline, open: openMatch, outcome: scored },
  gather: {
    key: "gather", columns: ["With", "Board", "#Turns"], element: frame, open: openGather,
    outcome: ({ gather, score }) => `${gather?.finished ? "Finished in" : "Unfinished, which scores"} ${count(score, "turn")}.`,
  },
};

/** @type {Viewer} A family with no viewer of its own still shows its scores and faults. */
export const plainViewer = { key: "", columns: ["With", "Seat", "#Score"], element: h("div"), open: () => undefined, outcome: scored };
