// Draws the canvas: cells, their payoffs, and marks on them.

import { contextOf } from "../lib/dom.js";
import { approximate } from "../lib/numbers.js";
import { Camera } from "./camera.js";
import { textColorOn } from "./cells.js";
import { hexagons, squares } from "./tiling.js";

/** @import { Cells } from "./cells.js" */
/** @import { Point } from "./tiling.js" */

// Pixels a cell from which it has a border, and room for its payoff.
const borderedFrom = 10;
const labelledFrom = 26;
const mostPayoffs = 4096;
const mostHexagonPixels = 1.5e6;

export class Renderer {
  camera = new Camera();
  /** @type {Cells | undefined} */
  cells;
  /** @type {{window: number[], texts: string[]} | undefined} */
  payoffs;
  /** @type {Point | undefined} */
  selected;
  /** @type {Point | undefined} The cell that the selected one copied. */
  copied;
  /** @type {{cell: Point, color: string}[]} What a click would paint. */
  preview = [];

  #buffer = contextOf(document.createElement("canvas"));
  #image = new ImageData(1, 1);
  #hexagons = { view: "", cells: new Int32Array(), borders: new Uint8Array() };
  #drawPending = false;

  /** @param {HTMLCanvasElement} canvas @param {() => void} moved Is called when other cells come into view. */
  constructor(canvas, moved) {
    this.canvas = canvas;
    this.context = contextOf(canvas);
    this.moved = moved;
    new ResizeObserver(() => {
      this.camera.size = [Math.max(1, canvas.clientWidth), Math.max(1, canvas.clientHeight)];
      this.move((camera) => camera.pan(0, 0));
      this.draw();
    }).observe(canvas);
  }

  /** @param {Cells} cells */
  setCells(cells) {
    this.cells = cells;
    this.camera.cells = [cells.look.width, cells.look.height];
    this.camera.tiling = cells.look.hexagons ? hexagons : squares;
    this.camera.pan(0, 0);
  }

  /** @param {(camera: Camera) => void} change */
  move(change) {
    change(this.camera);
    this.drawSoon();
    this.moved();
  }

  /** Returns the cells in view, if they are large enough for their payoffs. */
  payoffWindow() {
    const window = this.camera.visible();
    const [width, height] = [window[2] - window[0], window[3] - window[1]];
    return this.cells && this.camera.scale >= labelledFrom && width > 0 && height > 0 && width * height <= mostPayoffs ? window : undefined;
  }

  drawSoon() {
    if (this.#drawPending) return;
    this.#drawPending = true;
    requestAnimationFrame(() => this.#drawPending && this.draw());
  }

  draw() {
    const { canvas, context, cells, camera } = this;
    this.#drawPending = false;
    if (!cells) return;
    canvas.classList.toggle("zoomed", camera.zoom > 1);
    const [width, height] = camera.size.map((side) => Math.round(side * devicePixelRatio));
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, ...camera.size);
    if (cells.look.hexagons) this.#drawHexagons(cells);
    else this.#drawSquares(cells);
    if (camera.scale >= labelledFrom) this.#drawPayoffs(cells);
    this.#drawMarks();
  }

  /** @param {number} width @param {number} height */
  #pixels(width, height) {
    if (this.#image.width !== width || this.#image.height !== height) {
      this.#image = new ImageData(width, height);
      Object.assign(this.#buffer.canvas, { width, height });
    }
    return new Uint32Array(this.#image.data.buffer);
  }

  /** @param {Cells} cells */
  #drawSquares({ look, colors }) {
    const { context, camera: { origin: [left, top], scale } } = this;
    const pixels = this.#pixels(look.width, look.height);
    const palette = paletteOf(look.colors, 1);
    for (let i = 0; i < pixels.length; i++) pixels[i] = palette[colors[i]];
    this.#buffer.putImageData(this.#image, 0, 0);
    const [x0, y0, x1, y1] = this.camera.visible();
    const [u, v, width, height] = [left + x0 * scale, top + y0 * scale, (x1 - x0) * scale, (y1 - y0) * scale];
    context.imageSmoothingEnabled = false;
    context.drawImage(this.#buffer.canvas, x0, y0, x1 - x0, y1 - y0, u, v, width, height);
    if (scale < borderedFrom) return;
    context.fillStyle = "#0004";
    for (let x = Math.max(x0, 1); x < x1; x++) context.fillRect(Math.round(left + x * scale), v, 1, height);
    for (let y = Math.max(y0, 1); y < y1; y++) context.fillRect(u, Math.round(top + y * scale), width, 1);
  }

  /** Looks up each pixel's cell, which is far quicker than filling shapes. @param {Cells} cells */
  #drawHexagons({ look, colors }) {
    const { size } = this.camera;
    const ratio = Math.min(devicePixelRatio, Math.sqrt(mostHexagonPixels / size[0] / size[1]));
    const [width, height] = size.map((side) => Math.ceil(side * ratio));
    const { cells, borders } = this.#mapHexagons(width, height, ratio);
    const pixels = this.#pixels(width, height);
    const palettes = [paletteOf(look.colors, 1), paletteOf(look.colors, 0.73)];
    for (let i = 0; i < pixels.length; i++) pixels[i] = cells[i] < 0 ? 0 : palettes[borders[i]][colors[cells[i]]];
    this.#buffer.putImageData(this.#image, 0, 0);
    this.context.imageSmoothingEnabled = ratio < devicePixelRatio;
    this.context.drawImage(this.#buffer.canvas, 0, 0, width / ratio, height / ratio);
  }

  /** @param {number} width @param {number} height @param {number} ratio */
  #mapHexagons(width, height, ratio) {
    const { origin: [left, top], scale, cells: [columns, rows] } = this.camera;
    const view = [width, height, left, top, scale, columns, rows].join();
    if (view === this.#hexagons.view) return this.#hexagons;
    const cells = new Int32Array(width * height);
    const borders = new Uint8Array(width * height);
    for (let py = 0, i = 0; py < height; py++) {
      for (let px = 0; px < width; px++, i++) {
        const cell = hexagons.cellAt(((px + 0.5) / ratio - left) / scale, ((py + 0.5) / ratio - top) / scale);
        cells[i] = cell[0] >= 0 && cell[0] < columns && cell[1] >= 0 && cell[1] < rows ? cell[1] * columns + cell[0] : -1;
        if (scale >= borderedFrom && px > 0 && py > 0 && (cells[i] !== cells[i - 1] || cells[i] !== cells[i - width])) borders[i] = 1;
      }
    }
    this.#hexagons = { view, cells, borders };
    return this.#hexagons;
  }

  /** @param {Cells} cells */
  #drawPayoffs({ look, colors }) {
    if (!this.payoffs) return;
    const { context, camera, payoffs: { window: [x0, y0, x1], texts } } = this;
    const size = Math.max(10, Math.min(camera.scale / 3.6, 9 + camera.scale / 11));
    const room = Math.floor((0.85 * camera.scale) / (0.66 * size));
    const textColors = look.colors.map(textColorOn);
    Object.assign(context, { font: `600 ${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
    texts.forEach((text, i) => {
      const [x, y] = [x0 + (i % (x1 - x0)), y0 + Math.floor(i / (x1 - x0))];
      context.fillStyle = textColors[colors[y * look.width + x]];
      context.fillText(shorten(text, room), ...camera.pixelOf([x, y]), 0.85 * camera.scale);
    });
  }

  #drawMarks() {
    const { context, camera } = this;
    context.globalAlpha = 0.8;
    for (const { cell, color } of this.preview) {
      context.fillStyle = color;
      context.fill(this.#outline(cell, camera.scale));
    }
    context.globalAlpha = 1;
    if (this.copied && camera.scale >= borderedFrom) this.#ring(this.copied, [5, 4]);
    if (this.selected) this.#ring(this.selected, []);
  }

  /** @param {Point} cell @param {number[]} dashes */
  #ring(cell, dashes) {
    const { context } = this;
    const outline = this.#outline(cell, Math.max(this.camera.scale, 10));
    context.setLineDash([]);
    Object.assign(context, { strokeStyle: "#000", lineWidth: 5, lineJoin: "round" }).stroke(outline);
    context.setLineDash(dashes);
    Object.assign(context, { strokeStyle: "#fff", lineWidth: 2.5 }).stroke(outline);
  }

  /** @param {Point} cell @param {number} scale */
  #outline(cell, scale) {
    const [u, v] = this.camera.pixelOf(cell);
    const path = new Path2D();
    for (const [du, dv] of this.camera.tiling.corners) path.lineTo(u + du * scale, v + dv * scale);
    path.closePath();
    return path;
  }
}

/**
 * Returns an exact payoff as it is if it has room, and else rounded and marked so.
 * @param {string} text @param {number} room In characters.
 */
export function shorten(text, room) {
  if (text.length <= Math.max(room, 5)) return text;
  return `≈${Number(approximate(text).toPrecision(Math.max(3, Math.min(room - 2, 6))))}`;
}

/** Returns colours as pixels. @param {string[]} colors @param {number} brightness */
function paletteOf(colors, brightness) {
  const bytes = colors.flatMap((color) => [...[1, 3, 5].map((i) => parseInt(color.slice(i, i + 2), 16) * brightness), 255]);
  return new Uint32Array(Uint8Array.from(bytes).buffer);
}
