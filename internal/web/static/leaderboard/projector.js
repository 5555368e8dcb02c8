// Fits the standings to a screen: in columns, and on pages that turn by themselves.
import { fill, find, h } from "../lib/dom.js";
import { onKey } from "../lib/keys.js";
import { patch } from "../lib/patch.js";
import { layoutOf, standingsTable } from "./table.js";

/** @import { Leaderboard } from "../class/types.js" */

const pageTime = 10_000; // ms
/** In em. page.css takes the heights from here. */
const [headHeight, leastWidth] = [1.1, 23];
/** How much the type may grow when there are few agents. */
const mostGrowth = 1.6;

export class Projector {
  #box;
  /** @type {Leaderboard | undefined} */
  #board;
  #page = 0;
  #pages = 1;
  #zoom = 1;
  #held = false;
  #timer = 0;

  /** @param {HTMLElement} box which the page sizes */
  constructor(box) {
    this.#box = box;
    box.style.setProperty("--head-height", `${headHeight}em`);
    new ResizeObserver(() => this.#draw()).observe(box);
    /** @type {Record<string, [string, () => void, string?]>} */
    const keys = {
      ArrowLeft: ["Projector: previous page", () => this.#turn(-1), "#page-back"],
      ArrowRight: ["Projector: next page", () => this.#turn(1), "#page-on"],
      h: ["Projector: hold this page, or go on", () => this.#hold(), "#page-hold"],
      "-": ["Projector: smaller type", () => this.#scale(1 / 1.15), "#smaller"],
      "+": ["Projector: larger type", () => this.#scale(1.15), "#larger"],
    };
    for (const [key, binding] of Object.entries(keys)) onKey(key, ...binding);
  }

  /** @param {Leaderboard | undefined} board none stops the projector */
  show(board) {
    const isNew = board?.competition !== this.#board?.competition || board?.round.number !== this.#board?.round.number;
    this.#board = board;
    if (isNew) this.#turn(-this.#page);
    else this.#draw();
  }

  /** @param {number} pages */
  #turn(pages) {
    this.#page = (this.#page + pages + this.#pages) % this.#pages;
    clearTimeout(this.#timer);
    if (this.#board && !this.#held) this.#timer = setTimeout(() => this.#turn(1), pageTime);
    this.#draw();
  }

  #hold() {
    this.#held = !this.#held;
    find("#page-hold").ariaPressed = String(this.#held);
    this.#turn(0);
  }

  /** @param {number} factor */
  #scale(factor) {
    this.#zoom = Math.max(0.5, Math.min(2, this.#zoom * factor));
    this.#draw();
  }

  #draw() {
    if (!this.#board) return fill(find("#pages"));
    const [box, { standings, student_names: owners }] = [this.#box, this.#board];
    const lineHeight = owners ? 2.1 : 1.5;
    const usual = parseFloat(getComputedStyle(box).fontSize) * this.#zoom;
    const lines = Math.max(1, Math.floor((box.clientHeight / usual - headHeight) / lineHeight));
    const across = Math.max(1, Math.floor(box.clientWidth / usual / leastWidth));
    const columns = Math.min(across, Math.ceil(standings.length / lines));
    this.#pages = Math.ceil(standings.length / (lines * columns));
    this.#page = Math.min(this.#page, this.#pages - 1);
    const depth = Math.ceil(standings.length / (this.#pages * columns)); // even, so that the last few are not put on show alone
    const growth = columns === 1 && this.#pages === 1 ? Math.min(mostGrowth, box.clientWidth / usual / (1.4 * leastWidth), box.clientHeight / usual / (headHeight + depth * lineHeight)) : 1;
    const shown = standings.slice(this.#page * depth * columns, (this.#page + 1) * depth * columns);
    // Each page has its own axis, or the intervals of a large class would be too short to see.
    const layout = layoutOf(standings, shown, { owners, compact: true });
    box.style.setProperty("--line-height", `${lineHeight}em`);
    box.style.setProperty("--size", `${usual * Math.max(1, growth)}px`);
    patch(box, Array.from({ length: columns }, (_, i) => h("div", {}, i * depth < shown.length && standingsTable(shown.slice(i * depth, (i + 1) * depth), layout))));
    patch(find("#pages"), this.#pages > 1 && `Page ${this.#page + 1} of ${this.#pages}${this.#held ? ", held" : ""}`);
  }
}
