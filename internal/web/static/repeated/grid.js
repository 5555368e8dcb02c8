// Edits the payoffs of a game without types as a grid, and writes them as a game file.
import { fill, find, h } from "../lib/dom.js";
import { tint } from "../lib/match/rounds.js";
import { matrices } from "./matrix.js";
import { playerName, roles } from "./parts.js";

/** @import { Payoffs } from "./types.js" */

const [fewestActions, mostActions] = [2, 6];

/**
 * Writes text so that YAML reads it back as itself.
 * @param {string} text
 */
const scalar = (text) => (/^-?\w[\w./-]*$/.test(text) && !/^null$/i.test(text) ? text : JSON.stringify(text));

/**
 * Returns the game's file, and where in it each control's text is, in order.
 * @param {Payoffs} game
 */
function write({ players, payoffs }) {
  const lines = [""];
  /** @type {{line: number, column: number, control: string}[]} */
  const places = [];
  const add = (/** @type {string} */ text, control = "") => {
    if (control) places.push({ line: lines.length, column: [...lines[lines.length - 1]].length + 1, control });
    const [rest, ...more] = text.split("\n");
    lines[lines.length - 1] += rest;
    lines.push(...more);
  };
  players.forEach(({ name, actions }, role) => {
    add(`${roles[role]}:\n${name ? `  name: ${scalar(name)}\n` : ""}  actions: [`);
    actions.forEach((action, i) => add(scalar(action) + (i + 1 < actions.length ? ", " : "]\n"), `action-${role}-${i}`));
  });
  add("payoffs:\n");
  const width = players[1].actions.length;
  payoffs.forEach((pair, i) => {
    add(i % width === 0 ? "  - [[" : ", [");
    pair.forEach((payoff, role) => add(scalar(payoff) + [", ", "]"][role], `payoff-${role}-${i}`));
    if ((i + 1) % width === 0) add("]\n");
  });
  return { text: lines.join("\n"), places };
}

/**
 * Returns the game with one action more or fewer for a role.
 * @param {Payoffs} game
 * @param {number} role
 * @param {number} change
 * @returns {Payoffs}
 */
function resized(game, role, change) {
  const [players, [height, width]] = [structuredClone(game.players), game.players.map((p) => p.actions.length)];
  const { actions } = players[role];
  let n = actions.length + 1;
  while (actions.includes(`action-${n}`)) n++;
  if (change > 0) actions.push(`action-${n}`);
  else actions.pop();
  return { players, payoffs: players[0].actions.flatMap((_, i) => players[1].actions.map((_, j) => (i < height && j < width ? game.payoffs[i * width + j] : ["0", "0"]))) };
}

export class Grid {
  /** @param {(text: string) => void} edited */
  constructor(edited) {
    this.edited = edited;
    this.box = find("#grid");
    /** The file that the grid last wrote, if it has not been filled since. @type {ReturnType<typeof write> | undefined} */
    this.written = undefined;
  }

  /** @param {Payoffs} from */
  show(from) {
    const game = structuredClone({ players: from.players, payoffs: from.payoffs });
    const typed = game.players.some((player) => player.types.length > 0);
    this.written = undefined;
    fill(find("#grid-hint"), typed
      ? "A game with types is edited as a file."
      : "Change any payoff or name; fractions like 7/3 are exact. A best reply is underlined, and an equilibrium framed.");
    fill(find("#resize"), !typed && [0, 1].map((role) => this.#resizer(game, role)));
    if (typed) return fill(this.box, matrices(game));
    /** @type {(list: string[], i: number, attributes: Record<string, string>) => HTMLInputElement} */
    const input = (list, i, attributes) => h("input", {
      ...attributes, value: list[i], spellcheck: "false", autocomplete: "off",
      oninput: ({ target }) => {
        list[i] = target.value.trim();
        this.#report(game);
      },
    });
    const [rows, columns] = game.players.map((player) => player.actions);
    fill(this.box, matrices(game, {
      action: (role, i) => input(game.players[role].actions, i, { id: `action-${role}-${i}`, class: tint(i), "aria-label": `${playerName(game, role)}'s action ${i + 1}` }),
      payoff: (role, i) => input(game.payoffs[i], role, {
        id: `payoff-${role}-${i}`, "aria-label": `${playerName(game, role)}'s payoff for ${rows[Math.floor(i / columns.length)]} and ${columns[i % columns.length]}`,
      }),
    }));
  }

  /**
   * @param {Payoffs} game
   * @param {number} role
   */
  #resizer(game, role) {
    const size = game.players[role].actions.length;
    const button = (/** @type {string} */ verb, /** @type {number} */ change, /** @type {boolean} */ disabled) => h("button", {
      type: "button", id: `${verb}-${roles[role]}`, disabled, "aria-label": `${verb} a ${roles[role]}`,
      onclick: () => {
        const next = resized(game, role, change);
        this.show(next);
        this.#report(next);
        find(`#${verb}-${roles[role]}`).focus();
      },
    }, change > 0 ? "+" : "−");
    return h("span", { class: "joined hint" }, ["Rows", "Columns"][role], button("remove", -1, size <= fewestActions), button("add", 1, size >= mostActions));
  }

  /** @param {Payoffs} game */
  #report(game) {
    this.written = write(game);
    this.edited(this.written.text);
  }

  /**
   * Clears all marks, and marks the control whose text is at a problem's place in the file.
   * @param {{line: number, column: number, message: string}} [problem]
   */
  mark(problem) {
    for (const input of this.box.querySelectorAll("input")) {
      input.ariaInvalid = null;
      input.classList.remove("best");
    }
    const onLine = this.written?.places.filter(({ line }) => line === problem?.line) ?? [];
    // An error in a whole list, such as a name that repeats, is that of the control being edited.
    const place = onLine.find(({ column }) => column === problem?.column) ?? onLine.find(({ control }) => control === document.activeElement?.id) ?? onLine[0];
    if (place) find(`#${place.control}`).ariaInvalid = "true";
    find("#grid-error").hidden = !problem;
    fill(find("#grid-error"), problem?.message);
  }
}
