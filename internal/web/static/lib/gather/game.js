// A game that can be asked about any turn.

/** @typedef {{turn: number, cell: [number, number], players: number[], units: number[]}} Meeting */

/**
 * @typedef {object} Moves who moved where
 * @property {number} n
 * @property {number} l
 * @property {number} w
 * @property {string[]} players
 * @property {[number, number][]} start
 * @property {string} steps a digit for each player in each turn
 * @property {Meeting[]} meetings those at which a unit was passed on
 */

/** @typedef {bigint} Units a set, in which bit i stands for unit i */
/** @typedef {{turn: number, units: Units}} Change */

/** The moves, by their digits: staying, and then the compass clockwise. */
export const moves = [[0, 0], [0, -1], [1, -1], [1, 0], [1, 1], [0, 1], [-1, 1], [-1, 0], [-1, -1]];
export const moveNames = ["", "north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];

/** @param {Iterable<number>} list */
export function setOf(list) {
  let set = 0n;
  for (const unit of list) set |= 1n << BigInt(unit);
  return set;
}

/** @param {Units} set */
export function members(set) {
  const bits = set.toString(2);
  const list = [];
  for (let i = 1; i < bits.length; i++) if (bits[bits.length - 1 - i] === "1") list.push(i);
  return list;
}

/**
 * Counts the events up to a turn.
 * @param {{turn: number}[]} events in order
 * @param {number} turn
 */
export function countUpTo(events, turn) {
  let low = 0;
  for (let high = events.length; low < high; ) {
    const middle = (low + high) >> 1;
    if (events[middle].turn <= turn) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @param {Change[]} changes
 * @param {number} turn
 */
function asOf(changes, turn) {
  return changes[countUpTo(changes, turn) - 1]?.units ?? 0n;
}

/**
 * Players have ids from 1, and a cell is y * l + x.
 * @template {Moves} [R=Moves]
 */
export class Game {
  /** @type {Change[][]} by id - 1 */
  #holdings;
  /** @type {Map<number, Change[]>} by cell */
  #marks = new Map();
  #cells;

  /** @param {R} record */
  constructor(record) {
    this.record = record;
    this.n = record.n;
    this.l = record.l;
    this.w = record.w;
    this.last = record.steps.length / record.n;
    this.ids = record.players.map((_, i) => i + 1);
    /**
     * Each step along which some units were carried for the first time. However long the game, they are few.
     * @type {(Change & {cell: number, move: number})[]}
     */
    this.firstSteps = [];
    this.#cells = new Int32Array((this.last + 1) * this.n);
    this.#cells.set(record.start.map(([x, y]) => y * this.l + x));
    this.#holdings = this.ids.map((id) => [{ turn: 0, units: setOf([id]) }]);
    for (const { turn, players, units } of record.meetings) {
      const change = { turn, units: setOf(units) };
      for (const id of players) this.#holdings[id - 1].push(change);
    }
    this.#walk();
  }

  #walk() {
    /** @type {Map<number, Units>} by cell and move */
    const carried = new Map();
    const held = this.ids.map(() => 0n);
    for (let turn = 0; turn <= this.last; turn++) {
      for (const id of this.ids) {
        const before = held[id - 1];
        const move = turn && this.move(turn, id);
        if (turn > 0) this.#cells[turn * this.n + id - 1] = this.step(this.cell(turn - 1, id), move);
        if (move) {
          const cell = this.cell(turn - 1, id);
          const old = carried.get(cell * 9 + move) ?? 0n;
          if (before & ~old) {
            this.firstSteps.push({ turn, cell, move, units: before & ~old });
            carried.set(cell * 9 + move, old | before);
          }
        }
        held[id - 1] = this.units(turn, id);
        if (move || held[id - 1] !== before) this.#mark(turn, this.cell(turn, id), held[id - 1]);
      }
    }
  }

  /**
   * @param {number} turn
   * @param {number} cell
   * @param {Units} units
   */
  #mark(turn, cell, units) {
    const changes = this.#marks.get(cell);
    const old = changes?.at(-1)?.units ?? 0n;
    if (!changes) this.#marks.set(cell, [{ turn, units }]);
    else if (units & ~old) changes.push({ turn, units: old | units });
  }

  /**
   * @param {number} cell
   * @param {number} move
   */
  step(cell, move) {
    const [x, y] = this.place(cell);
    return ((y + moves[move][1] + this.w) % this.w) * this.l + ((x + moves[move][0] + this.l) % this.l);
  }

  /** @param {number} cell */
  place(cell) {
    return [cell % this.l, Math.floor(cell / this.l)];
  }

  /**
   * @param {number} turn from 1
   * @param {number} id
   */
  move(turn, id) {
    return this.record.steps.charCodeAt((turn - 1) * this.n + id - 1) - 48;
  }

  /**
   * @param {number} turn
   * @param {number} id
   */
  cell(turn, id) {
    return this.#cells[turn * this.n + id - 1];
  }

  /**
   * @param {number} turn
   * @param {number} id
   */
  units(turn, id) {
    return asOf(this.#holdings[id - 1], turn);
  }

  /**
   * Returns what a player sees after a turn, as it chooses its next move: nine places, by the moves that lead to them.
   * @param {number} turn
   * @param {number} id
   */
  sight(turn, id) {
    return moves.map((_, move) => {
      const cell = this.step(this.cell(turn, id), move);
      return { cell, players: this.ids.filter((other) => this.cell(turn, other) === cell), marks: members(asOf(this.#marks.get(cell) ?? [], turn)) };
    });
  }
}
