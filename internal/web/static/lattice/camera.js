// Which part of the lattice the canvas shows.

import { squares } from "./tiling.js";

/** @import { Point } from "./tiling.js" */

const mostPixelsACell = 160;

export class Camera {
  tiling = squares;
  /** @type {Point} The lattice's columns and rows. */
  cells = [1, 1];
  /** @type {Point} The canvas, in CSS pixels. */
  size = [1, 1];
  /** 1 shows the whole lattice. */
  zoom = 1;
  /** @type {Point} What is in the middle of the canvas, as parts of the lattice's extent. */
  focus = [0.5, 0.5];

  get extent() {
    return this.tiling.extent(...this.cells);
  }

  /** CSS pixels from a cell to the next. */
  get scale() {
    const [width, height] = this.extent;
    return this.zoom * Math.min(this.size[0] / width, this.size[1] / height);
  }

  /** @returns {Point} Where on the canvas the lattice's top left corner is. */
  get origin() {
    const { extent, scale, size, focus } = this;
    return [size[0] / 2 - focus[0] * extent[0] * scale, size[1] / 2 - focus[1] * extent[1] * scale];
  }

  /** @param {Point} pixel */
  cellAt([px, py]) {
    const { origin, scale } = this;
    return this.tiling.cellAt((px - origin[0]) / scale, (py - origin[1]) / scale);
  }

  /** @param {Point} cell @returns {Point} */
  pixelOf(cell) {
    const { origin, scale } = this;
    const [u, v] = this.tiling.centre(...cell);
    return [origin[0] + u * scale, origin[1] + v * scale];
  }

  /** Moves the lattice by some pixels, but leaves no needless margin. @param {number} dx @param {number} dy */
  pan(dx, dy) {
    const { extent, scale } = this;
    [dx, dy].forEach((by, axis) => {
      const whole = extent[axis] * scale;
      const half = Math.min(0.5, this.size[axis] / 2 / whole);
      this.focus[axis] = Math.max(half, Math.min(1 - half, this.focus[axis] - by / whole));
    });
  }

  /** Zooms, keeping still what is at a pixel. @param {number} factor @param {Point} [pixel] */
  magnify(factor, [px, py] = [this.size[0] / 2, this.size[1] / 2]) {
    const before = this.zoom;
    this.zoom = Math.max(1, before * Math.min(factor, mostPixelsACell / this.scale));
    const growth = this.zoom / before - 1;
    this.pan((this.size[0] / 2 - px) * growth, (this.size[1] / 2 - py) * growth);
  }

  /** Pans, if need be, to bring a cell into view. @param {Point} cell */
  reveal(cell) {
    const margin = this.scale / 2;
    const [dx, dy] = this.pixelOf(cell).map((at, axis) => Math.max(margin, Math.min(this.size[axis] - margin, at)) - at);
    this.pan(dx, dy);
  }

  /** Returns left, top, right and bottom of the cells in view; the last two are just outside. */
  visible() {
    const [width, height] = this.size;
    const corners = [this.cellAt([0, 0]), this.cellAt([width, 0]), this.cellAt([0, height]), this.cellAt([width, height])];
    const [xs, ys] = [0, 1].map((axis) => corners.map((cell) => cell[axis]));
    return [
      Math.max(0, Math.min(...xs) - 1), Math.max(0, Math.min(...ys) - 1),
      Math.min(this.cells[0], Math.max(...xs) + 2), Math.min(this.cells[1], Math.max(...ys) + 2),
    ];
  }
}
