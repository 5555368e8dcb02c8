// What the pointer and the arrow keys do on the canvas.

import { colorOf } from "./cells.js";

/** @import { Renderer } from "./renderer.js" */
/** @import { Point } from "./tiling.js" */

/**
 * @typedef {object} Callbacks
 * @property {(cell: Point) => void} select
 * @property {() => void} beginEdit
 * @property {(kept: boolean) => void} endEdit
 */

const clickPixels = 5;

export class Tools {
  /** One of look, draw and stamp. */
  tool = "look";

  /** @type {Map<number, Point>} */
  #pointers = new Map();
  /** @type {"click" | "pan" | "paint" | undefined} */
  #gesture;
  /** @type {Point} */
  #from = [0, 0];

  /** @param {Renderer} renderer @param {Callbacks} callbacks @param {() => number[][]} brush Gives the rows of strategies that the tool paints. */
  constructor(renderer, callbacks, brush) {
    this.brush = brush;
    this.renderer = renderer;
    this.callbacks = callbacks;
    const { canvas } = renderer;
    canvas.addEventListener("pointerdown", (event) => this.#down(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#up(event, true));
    canvas.addEventListener("pointercancel", (event) => this.#up(event, false));
    canvas.addEventListener("pointerleave", () => this.#hover(undefined));
    canvas.addEventListener("keydown", (event) => this.#key(event));
    canvas.addEventListener("wheel", (event) => {
      const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30);
      // With nothing left to zoom out of, the wheel scrolls the page.
      if (pixels > 0 && renderer.camera.zoom === 1) return;
      event.preventDefault();
      renderer.move((camera) => camera.magnify(Math.exp(-pixels / (event.ctrlKey ? 100 : 400)), this.#pixel(event)));
    }, { passive: false });
  }

  /** @param {MouseEvent} event @returns {Point} */
  #pixel(event) {
    const box = this.renderer.canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }

  /** @param {PointerEvent} event */
  #down(event) {
    if (event.button > 1 || !this.renderer.cells) return;
    this.renderer.canvas.setPointerCapture(event.pointerId);
    this.#from = this.#pixel(event);
    this.#pointers.set(event.pointerId, this.#from);
    if (this.#pointers.size > 1 || event.button === 1 || event.shiftKey) {
      if (this.#gesture === "paint") this.callbacks.endEdit(false);
      this.#gesture = "pan";
    } else if (this.tool === "draw" && this.renderer.cells.has(...this.renderer.camera.cellAt(this.#from))) {
      this.#gesture = "paint";
      this.callbacks.beginEdit();
      this.#stroke(this.#from, this.#from);
    } else {
      this.#gesture = "click";
    }
  }

  /** @param {PointerEvent} event */
  #move(event) {
    const to = this.#pixel(event);
    const last = this.#pointers.get(event.pointerId);
    if (!last) return this.#hover(this.renderer.camera.cellAt(to));
    if (this.#gesture === "click" && distance(to, this.#from) < clickPixels) return;
    const other = [...this.#pointers].find(([id]) => id !== event.pointerId)?.[1];
    this.#pointers.set(event.pointerId, to);
    if (this.#gesture === "paint") return this.#stroke(last, to);
    this.#gesture = "pan";
    this.renderer.move((camera) => {
      const share = other ? 0.5 : 1;
      camera.pan(share * (to[0] - last[0]), share * (to[1] - last[1]));
      if (other) camera.magnify(distance(to, other) / Math.max(1, distance(last, other)), [(to[0] + other[0]) / 2, (to[1] + other[1]) / 2]);
    });
  }

  /** @param {PointerEvent} event @param {boolean} meant */
  #up(event, meant) {
    if (!this.#pointers.delete(event.pointerId) || this.#pointers.size > 0) return;
    if (this.#gesture === "paint") this.callbacks.endEdit(meant);
    if (this.#gesture === "click" && meant) this.#apply(this.renderer.camera.cellAt(this.#from));
    this.#gesture = undefined;
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const { renderer } = this;
    const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1], Enter: [0, 0] }[event.key];
    if (!way || !renderer.cells || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    const [x, y] = renderer.selected ?? renderer.camera.cellAt([renderer.camera.size[0] / 2, renderer.camera.size[1] / 2]);
    /** @type {Point} */
    const cell = [x + way[0], y + way[1]];
    if (!renderer.cells.has(...cell)) return;
    this.callbacks.select(cell);
    renderer.move((camera) => camera.reveal(cell));
    if (event.key === "Enter") this.#apply(cell);
  }

  /** Returns the cells that the tool would paint at one. @param {Point} cell */
  #marks([x, y]) {
    const rows = this.brush();
    const strategies = this.renderer.cells?.look.strategies.length ?? 0;
    return rows.flatMap((row, j) => row.map((strategy, i) => (
      { strategy, cell: /** @type {Point} */ ([x + i - (row.length >> 1), y + j - (rows.length >> 1)]) }))).filter((mark) => mark.strategy < strategies);
  }

  /** @param {Point} cell */
  #apply(cell) {
    const { cells } = this.renderer;
    if (!cells?.has(...cell)) return;
    if (this.tool === "look") return this.callbacks.select(cell);
    this.callbacks.beginEdit();
    for (const mark of this.#marks(cell)) cells.paint(...mark.cell, mark.strategy);
    this.#hover(undefined);
    this.callbacks.endEdit(true);
  }

  /** @param {Point | undefined} cell */
  #hover(cell) {
    const { renderer, renderer: { cells } } = this;
    if (!cells || (this.tool === "look" && renderer.preview.length === 0)) return;
    renderer.preview = (cell && cells.has(...cell) ? this.#marks(cell) : []).filter((mark) => cells.has(...mark.cell))
      .map((mark) => ({ cell: mark.cell, color: cells.look.colors[colorOf(cells.look, mark.strategy)] }));
    renderer.drawSoon();
  }

  /** Paints every cell on a line, since a quick pointer skips some. @param {Point} from @param {Point} to */
  #stroke(from, to) {
    const { renderer } = this;
    const parts = Math.max(1, Math.ceil((3 * distance(from, to)) / renderer.camera.scale));
    for (let i = 0; i <= parts; i++) {
      const cell = renderer.camera.cellAt([from[0] + ((to[0] - from[0]) * i) / parts, from[1] + ((to[1] - from[1]) * i) / parts]);
      for (const mark of this.#marks(cell)) renderer.cells?.paint(...mark.cell, mark.strategy);
    }
    renderer.preview = [];
    renderer.drawSoon();
  }
}

/** @param {Point} a @param {Point} b */
function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}
