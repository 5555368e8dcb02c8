// Draws the torus: the trails of units, the meetings and the players.
import { contextOf } from "../dom.js";
import { colour, onTheme } from "../theme.js";
import { hueToken, hues } from "./chips.js";
import { countUpTo, members, moves, setOf } from "./game.js";

/** @typedef {import("./game.js").Game} Game */
/** @typedef {{trails: number[], watch: number, fog: boolean, meetings: boolean}} ViewOptions */

const circle = 2 * Math.PI;

function readColours() {
  return {
    background: colour("--sunken"), grid: colour("--line"), surface: colour("--surface"), ink: colour("--ink"), accent: colour("--accent"),
    hues: Array.from({ length: hues }, (_, i) => colour(hueToken(i + 1))),
  };
}

/** Sizes are in the canvas's own pixels. */
export class Board {
  #canvas;
  #context;
  /** Holds the grid and the trails, which only grow while the game plays on. */
  #background = document.createElement("canvas");
  #backgroundKey = "";
  #stepsDrawn = 0;
  #colours = readColours();
  #side = 1;
  #radius = 1;
  /** Leaves room for discs that are larger than their cells. */
  #margin = 0;
  /** @type {Game | undefined} */
  #game;
  #time = 0;
  /** @type {ViewOptions} */
  #options = { trails: [], watch: 1, fog: false, meetings: true };

  /** @param {HTMLCanvasElement} canvas which grows to fit its parent */
  constructor(canvas) {
    this.#canvas = canvas;
    this.#context = contextOf(canvas);
    new ResizeObserver(() => this.#resize()).observe(/** @type {Element} */ (canvas.parentElement));
    onTheme(() => {
      this.#colours = readColours();
      this.#resize();
    });
  }

  /**
   * @param {Game} game
   * @param {number} time a turn, or a moment between two
   * @param {ViewOptions} options
   */
  draw(game, time, options) {
    const isNew = game !== this.#game;
    [this.#game, this.#time, this.#options] = [game, time, options];
    if (isNew) this.#resize();
    else this.#paint(game);
  }

  /**
   * Returns the id of the player under the pointer, if any.
   * @param {MouseEvent} event
   */
  playerAt(event) {
    const game = this.#game;
    return game?.ids.find((id) => {
      const [x, y] = this.#centre(game, game.cell(Math.floor(this.#time), id));
      return Math.hypot(this.#margin + x - event.offsetX * devicePixelRatio, this.#margin + y - event.offsetY * devicePixelRatio) <= 1.3 * this.#radius;
    });
  }

  #resize() {
    const [game, canvas, frame] = [this.#game, this.#canvas, this.#canvas.parentElement];
    if (!game || !frame) return;
    frame.style.setProperty("--shape", `${game.l} / ${game.w}`);
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize) * devicePixelRatio;
    this.#margin = Math.ceil(0.55 * rem);
    const [width, height] = [frame.clientWidth, frame.clientHeight].map((room) => room * devicePixelRatio - 2 * this.#margin);
    const fit = Math.min(width / game.l, height / game.w, 6 * rem);
    this.#side = fit >= 16 ? Math.floor(fit) : Math.max(fit, 0.1);
    this.#radius = Math.max(Math.min(0.5 * this.#side, 1.6 * rem), (game.n > 30 ? 0.35 : 0.7) * rem);
    [this.#background.width, this.#background.height] = [game.l, game.w].map((cells) => Math.ceil(cells * this.#side));
    [canvas.width, canvas.height] = [this.#background.width, this.#background.height].map((length) => length + 2 * this.#margin);
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    this.#backgroundKey = "";
    this.#paint(game);
  }

  /**
   * @param {Game} game
   * @param {number} cell
   */
  #centre(game, cell) {
    return game.place(cell).map((coordinate) => (coordinate + 0.5) * this.#side);
  }

  /** @param {number} unit or player */
  #hue(unit) {
    return this.#colours.hues[(unit - 1) % hues];
  }

  /** @param {Game} game */
  #paint(game) {
    const [context, turn, { watch, fog, meetings }] = [this.#context, Math.floor(this.#time), this.#options];
    const sight = game.sight(turn, watch);
    this.#updateBackground(game, turn);
    context.reset();
    context.translate(this.#margin, this.#margin);
    context.drawImage(this.#background, 0, 0);
    context.strokeStyle = this.#colours.grid;
    context.strokeRect(-0.5, -0.5, this.#background.width + 1, this.#background.height + 1);
    for (const cell of new Set(sight.map((place) => place.cell))) {
      const [x, y] = game.place(cell);
      context.globalAlpha = 0.18;
      context.fillStyle = this.#colours.accent;
      context.fillRect(x * this.#side, y * this.#side, this.#side, this.#side);
      context.globalAlpha = 1;
    }
    if (fog) for (const place of sight) this.#paintMarks(game, place.cell, place.marks);
    else if (meetings) this.#paintMeetings(game, turn);
    const seen = fog ? sight.flatMap((place) => place.players) : game.ids;
    // Of those who share a cell, the watched player or else the lowest id is on top.
    for (const id of [...seen.toReversed(), watch]) this.#paintPlayer(game, id);
  }

  /**
   * @param {Game} game
   * @param {number} turn
   */
  #updateBackground(game, turn) {
    const [context, side] = [contextOf(this.#background), this.#side];
    const trails = this.#options.fog ? [] : this.#options.trails;
    const steps = trails.length ? countUpTo(game.firstSteps, turn) : 0;
    // Each unit keeps to its own track, so that units which travel together all show.
    const tracks = Math.min(trails.length, hues);
    const width = side * Math.min(0.13, 0.42 / tracks);
    // Tracks are set apart along no move's own direction, in which they would coincide.
    const shift = (/** @type {number} */ unit) => [2.2, 0.9].map((k) => k * width * ((trails.indexOf(unit) % tracks) - (tracks - 1) / 2));
    context.lineCap = "round";
    context.lineWidth = Math.max(width, 1.5 * devicePixelRatio);
    if (this.#backgroundKey !== `[${trails}]` || steps < this.#stepsDrawn) {
      [this.#backgroundKey, this.#stepsDrawn] = [`[${trails}]`, 0];
      this.#paintGrid(game, context);
      for (const unit of trails) {
        const [x, y] = this.#centre(game, game.cell(0, unit));
        const [sx, sy] = shift(unit);
        context.fillStyle = this.#hue(unit);
        context.beginPath();
        context.arc(x + sx, y + sy, Math.max(2 * width, 3), 0, circle);
        context.fill();
      }
    }
    const chosen = setOf(trails);
    /** @type {Map<number, Path2D>} */
    const paths = new Map();
    for (const { cell, move, units } of game.firstSteps.slice(this.#stepsDrawn, steps)) {
      const [x, y] = this.#centre(game, cell);
      const [toX, toY] = this.#centre(game, game.step(cell, move));
      const [dx, dy] = moves[move].map((d) => d * side);
      const wraps = Math.abs(x + dx - toX) + Math.abs(y + dy - toY) > side / 2;
      for (const unit of members(units & chosen)) {
        const path = paths.get(unit) ?? new Path2D();
        const [sx, sy] = shift(unit);
        for (const [fromX, fromY] of wraps ? [[x, y], [toX - dx, toY - dy]] : [[x, y]]) {
          path.moveTo(fromX + sx, fromY + sy);
          path.lineTo(fromX + dx + sx, fromY + dy + sy);
        }
        paths.set(unit, path);
      }
    }
    for (const [unit, path] of paths) {
      context.strokeStyle = this.#hue(unit);
      context.stroke(path);
    }
    this.#stepsDrawn = steps;
  }

  /**
   * @param {Game} game
   * @param {CanvasRenderingContext2D} context
   */
  #paintGrid(game, context) {
    const { width, height } = this.#background;
    context.fillStyle = this.#colours.background;
    context.fillRect(0, 0, width, height);
    if (this.#side < 6) return;
    context.fillStyle = this.#colours.grid;
    for (let x = 1; x < game.l; x++) context.fillRect(Math.round(x * this.#side), 0, 1, height);
    for (let y = 1; y < game.w; y++) context.fillRect(0, Math.round(y * this.#side), width, 1);
  }

  /**
   * @param {Game} game
   * @param {number} cell
   * @param {number[]} marks
   */
  #paintMarks(game, cell, marks) {
    const [context, across] = [this.#context, Math.ceil(Math.sqrt(Math.max(game.n, 5)))];
    const [x, y] = game.place(cell).map((coordinate) => (coordinate + 0.1) * this.#side);
    const room = (0.8 * this.#side) / across;
    for (const unit of marks) {
      context.fillStyle = this.#hue(unit);
      context.fillRect(x + (((unit - 1) % across) + 0.1) * room, y + (Math.floor((unit - 1) / across) + 0.1) * room, 0.8 * room, 0.8 * room);
    }
  }

  /**
   * @param {Game} game
   * @param {number} turn
   */
  #paintMeetings(game, turn) {
    const [context, r, all] = [this.#context, 0.62 * this.#radius, game.record.meetings];
    context.beginPath();
    for (const cell of new Set(all.slice(0, countUpTo(all, turn)).map(({ cell: [x, y] }) => y * game.l + x))) {
      const [x, y] = this.#centre(game, cell);
      context.moveTo(x, y - r);
      for (const [dx, dy] of [[r, 0], [0, r], [-r, 0]]) context.lineTo(x + dx, y + dy);
      context.closePath();
    }
    [context.fillStyle, context.strokeStyle, context.lineWidth] = [this.#colours.ink, this.#colours.background, 0.4 * r];
    context.stroke();
    context.fill();
  }

  /**
   * Draws a disc whose rim is divided among the units that the player holds.
   * @param {Game} game
   * @param {number} id
   */
  #paintPlayer(game, id) {
    const [context, r, turn] = [this.#context, this.#radius, Math.floor(this.#time)];
    const along = this.#options.fog ? 0 : this.#time - turn;
    const [dx, dy] = along ? moves[game.move(turn + 1, id)] : [0, 0];
    const [fromX, fromY] = this.#centre(game, game.cell(turn, id));
    const [width, height] = [game.l * this.#side, game.w * this.#side];
    const [x, y] = [(fromX + dx * along * this.#side + width) % width, (fromY + dy * along * this.#side + height) % height];
    const secret = this.#options.fog && id !== this.#options.watch;
    const units = secret ? [] : game.n > hues ? [id] : members(game.units(turn, id));
    context.beginPath();
    context.arc(x, y, 0.86 * r, 0, circle);
    [context.fillStyle, context.strokeStyle, context.lineWidth] = [this.#colours.surface, this.#colours.ink, 0.08 * r];
    context.fill();
    context.stroke();
    context.lineWidth = 0.3 * r;
    units.forEach((unit, i) => {
      context.strokeStyle = this.#hue(unit);
      context.beginPath();
      context.arc(x, y, 0.85 * r, circle * (i / units.length - 0.25), circle * ((i + 1) / units.length - 0.25));
      context.stroke();
    });
    const size = r * [1.05, 0.85, 0.62][String(id).length - 1];
    if (size < 7) return;
    [context.fillStyle, context.font, context.textAlign] = [this.#colours.ink, `700 ${size}px system-ui, sans-serif`, "center"];
    context.fillText(String(id), x, y + 0.36 * size);
  }
}
