// Plays a recorded game in a dialog.
import { Clock } from "../lib/clock.js";
import { fill, find, h } from "../lib/dom.js";
import { dialogHeading, faultName, faultReport } from "./parts.js";
import { plainViewer, viewers } from "./viewers.js";

/** @import { Replay } from "./types.js" */

export class Replays {
  #clock = new Clock(() => this.#tick(), () => fill(this.#play, this.#clock.playing ? "Pause" : "Play"));
  #play = h("button", { id: "replay-play", type: "button", class: "primary", autofocus: true, onclick: () => this.#clock.toggle() }, "Play");
  /** @type {HTMLInputElement} */
  #scrub = h("input", { id: "replay-scrub", type: "range", min: 0, "aria-label": "Move", oninput: () => this.#clock.seek(this.#scrub.valueAsNumber) });
  /** @type {HTMLSelectElement} */
  #speed = h("select", { id: "replay-speed", "aria-label": "Moves a second", onchange: () => (this.#clock.speed = Number(this.#speed.value)) },
    [2, 8, 30, 200, 5000].map((speed) => h("option", { value: speed, selected: speed === 8 }, `${speed} / s`)));
  #now = h("span", { id: "replay-now" });
  #controls = h("div", { class: "row" }, this.#play,
    h("button", { id: "replay-back", type: "button", onclick: () => this.#step(-1) }, "Back"),
    h("button", { id: "replay-step", type: "button", onclick: () => this.#step(1) }, "Step"),
    this.#now, this.#scrub, this.#speed);
  #outcome = h("p", { id: "replay-outcome" });
  #fault = h("div", { id: "replay-fault" });
  #scene = h("div", { class: "scene" });
  #players = h("div", { id: "replay-players" });
  #dialog = h("dialog", { id: "replay", class: "wide", "aria-labelledby": "replay-title", onclose: () => this.#step(0), onkeydown: (event) => this.#press(event) },
    dialogHeading("replay"), this.#outcome, this.#fault, this.#scene, this.#controls);
  /** @type {((isNewTurn: boolean) => void) | undefined} */
  #draw;
  #turnShown = -1;

  constructor() {
    document.body.append(this.#dialog);
  }

  /**
   * @param {string} agent
   * @param {Replay} replay
   */
  open(agent, replay) {
    const { fault, other_fault: otherFault } = replay;
    const viewer = Object.values(viewers).find(({ key }) => key in replay) ?? plainViewer;
    this.#draw = viewer.open(agent, replay, { clock: this.#clock, now: this.#now, players: this.#players });
    const isEmpty = !this.#draw;
    fill(find("#replay-title"), h("bdi", {}, agent), replay.theirs === null ? `, ${replay.seat}` : [" against ", h("bdi", {}, replay.others?.[0] ?? "itself")]);
    fill(this.#outcome, viewer.outcome(replay), otherFault && ` Another agent had a fault: ${faultName(otherFault)}.`, isEmpty && " There are no moves to show.");
    fill(this.#fault, fault && faultReport(fault));
    fill(this.#players);
    fill(this.#scene, !isEmpty && [viewer.element, this.#players]);
    this.#dialog.dataset.moves = viewer.key;
    this.#controls.hidden = isEmpty;
    this.#dialog.showModal();
    this.#scrub.max = String(this.#clock.last);
    this.#turnShown = -1;
    this.#clock.speed = Number(this.#speed.value);
    this.#clock.seek(0);
    if (!isEmpty && !matchMedia("(prefers-reduced-motion: reduce)").matches) this.#clock.toggle();
  }

  #tick() {
    const { turn } = this.#clock;
    this.#scrub.value = String(turn);
    this.#draw?.(turn !== this.#turnShown);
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
}
