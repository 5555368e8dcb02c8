// Plays a recorded game in a dialog.
import { Clock } from "../lib/clock.js";
import { fill, find, h } from "../lib/dom.js";
import { Board } from "../lib/gather/board.js";
import { playerChip, unitChip } from "../lib/gather/chips.js";
import { Game, members } from "../lib/gather/game.js";
import { describeMove, runningTotals } from "../lib/match/rounds.js";
import { showTimeline } from "../lib/match/timeline.js";
import { brief, count } from "../lib/numbers.js";
import { patch } from "../lib/patch.js";
import { courseOf } from "./course.js";
import { dialogHeading, faultName, faultReport, name } from "./parts.js";

/** @import { Round } from "../lib/match/rounds.js" */
/** @import { Gather, Replay } from "./types.js" */

/** The most units that are shown one by one, and with their trails. */
const mostUnits = 10;

export class Replays {
  #clock = new Clock(() => this.#tick(), () => fill(this.#play, this.#clock.playing ? "Pause" : "Play"));
  #play = h("button", { id: "replay-play", type: "button", class: "primary", autofocus: true, onclick: () => this.#clock.toggle() }, "Play");
  /** @type {HTMLInputElement} */
  #scrub = h("input", { id: "replay-scrub", type: "range", min: 0, "aria-label": "Move", oninput: () => this.#clock.seek(this.#scrub.valueAsNumber) });
  /** @type {HTMLSelectElement} */
  #speed = h("select", { id: "replay-speed", "aria-label": "Moves a second", onchange: () => (this.#clock.speed = Number(this.#speed.value)) },
    [2, 8, 30, 200, 5000].map((speed) => h("option", { value: speed, selected: speed === 8 }, `${speed} / s`)));
  #now = h("span", { id: "replay-now" });
  #transport = h("div", { class: "row" }, this.#play,
    h("button", { id: "replay-back", type: "button", onclick: () => this.#step(-1) }, "Back"),
    h("button", { id: "replay-step", type: "button", onclick: () => this.#step(1) }, "Step"),
    this.#now, this.#scrub, this.#speed);
  #outcome = h("p", { id: "replay-outcome" });
  #fault = h("div", { id: "replay-fault" });
  #timeline = h("div", { id: "replay-timeline" });
  #canvas = h("canvas", { id: "replay-board", role: "img", "aria-label": "The board, with the players and the trails of their units" });
  #frame = h("div", { id: "replay-frame" }, this.#canvas);
  #board = new Board(this.#canvas);
  #players = h("div", { id: "replay-players" });
  #dialog = h("dialog", { id: "replay", class: "wide", "aria-labelledby": "replay-title", onclose: () => this.#step(0), onkeydown: (event) => this.#press(event) },
    dialogHeading("replay"), this.#outcome, this.#fault, h("div", { class: "scene" }, this.#frame, this.#timeline, this.#players), this.#transport);
  /** @type {string[]} Every action seen so far, so that each keeps its colour from one match to the next. */
  #actions = [];
  /** @type {(isNewTurn: boolean) => void} */
  #draw = () => {};
  #turnShown = -1;

  constructor() {
    document.body.append(this.#dialog);
  }

  /**
   * @param {string} agent
   * @param {Replay} replay
   */
  open(agent, replay) {
    const { gather, rounds = [], fault, other_fault: otherFault, score, theirs } = replay;
    const other = replay.others?.[0] ?? "itself";
    const isEmpty = !gather && rounds.length === 0;
    fill(find("#replay-title"), h("bdi", {}, agent), theirs === null ? `, ${replay.seat}` : [" against ", h("bdi", {}, other)]);
    fill(this.#outcome,
      theirs !== null ? `It scored ${brief(score)} to ${brief(theirs)}${replay.seat === "both" ? "" : `, as ${replay.seat}`}.`
        : gather?.finished ? `Finished in ${count(score, "turn")}.` : `Unfinished, which scores ${count(score, "turn")}.`,
      otherFault && ` Another agent had a fault: ${faultName(otherFault)}.`,
      isEmpty && " There are no moves to show.");
    fill(this.#fault, fault && faultReport(fault));
    fill(this.#players);
    this.#dialog.dataset.family = gather ? "gather" : "match";
    [this.#frame.hidden, this.#timeline.hidden, this.#transport.hidden] = [!gather, Boolean(gather) || isEmpty, isEmpty];
    this.#dialog.showModal();
    this.#draw = gather ? this.#gather(agent, gather) : isEmpty ? () => {} : this.#match([agent, other], rounds);
    [this.#scrub.max, this.#turnShown, this.#clock.speed] = [String(this.#clock.last), -1, Number(this.#speed.value)];
    this.#clock.seek(0);
    if (!isEmpty && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.#clock.toggle();
  }

  #tick() {
    const { turn } = this.#clock;
    this.#scrub.value = String(turn);
    this.#draw(turn !== this.#turnShown);
    this.#turnShown = turn;
  }

  /** @param {number} turns */
  #step(turns) {
    this.#clock.seek(this.#clock.turn + turns);
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const turns = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    if (!turns || !(event.target instanceof HTMLButtonElement)) return;
    event.preventDefault();
    this.#step(turns);
  }

  /**
   * @param {string[]} names
   * @param {Round[]} rounds
   */
  #match(names, rounds) {
    const used = new Set(rounds.flatMap((round) => [...round.actions, ...round.chosen]));
    this.#actions = [...new Set([...this.#actions, ...[...used].sort()])];
    const game = { players: names.map((_, seat) => ({ actions: this.#actions, types: [...new Set(rounds.flatMap((round) => round.types[seat] ?? []))] })) };
    const totals = runningTotals(rounds);
    this.#clock.last = rounds.length - 1;
    return (/** @type {boolean} */ isNewTurn) => {
      if (!isNewTurn) return;
      const now = this.#clock.turn;
      fill(this.#now, `Round ${now + 1} of ${rounds.length}`);
      showTimeline(this.#timeline, game, { names, rounds, length: rounds.length }, now, (round) => this.#clock.seek(round));
      patch(this.#players, names.map((player, seat) =>
        h("div", {}, h("h3", { class: `seat-${seat}` }, name(player)), h("b", { class: "total" }, brief(totals[now + 1][seat])), h("p", {}, describeMove(game, rounds[now], seat)))));
    };
  }

  /**
   * @param {string} agent
   * @param {Gather} gather
   */
  #gather(agent, gather) {
    const game = new Game(courseOf(gather));
    const few = game.n <= mostUnits;
    const watch = Math.max(1, gather.players.indexOf(agent) + 1);
    const show = { trails: few ? game.ids : [watch], watch, fog: false, meetings: true };
    this.#clock.last = game.last;
    return (/** @type {boolean} */ isNewTurn) => {
      const { time, turn } = this.#clock;
      this.#board.draw(game, time, show);
      if (!isNewTurn) return;
      fill(this.#now, `Turn ${turn} of ${game.last}`);
      patch(this.#players, game.ids.map((id) => {
        const units = members(game.units(turn, id));
        return h("div", {}, playerChip(id), name(gather.players[id - 1]), h("span", { class: "held" }, few ? units.map(unitChip) : count(units.length, "unit")));
      }));
    };
  }
}
