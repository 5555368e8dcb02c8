// Edits the game, and shows what theory says of one round of it.
import { fill, find, h } from "../lib/dom.js";
import { chip, tint } from "../lib/match/rounds.js";
import { approximate } from "../lib/numbers.js";
import { Editor } from "./editor.js";
import { Grid } from "./grid.js";
import { playerName, roles } from "./parts.js";
import { region } from "./region.js";

/** @import { Game, Page, View } from "./types.js" */
/** @typedef {{row: string[][], column: string[][], payoffs: string[], stable: boolean | null}} Equilibrium */
/**
 * @typedef {object} Solution
 * @property {Equilibrium[]} equilibria
 * @property {boolean | null} isolated
 * @property {{role: string, type: string | null, action: string, strict: boolean}[] | null} dominated
 * @property {{value: string}[] | null} minimax
 * @property {{payoffs: string[], total: string} | null} correlated
 */

const mostListed = 30; // equilibria

/**
 * Compares two decimals or fractions exactly, since a tie decides what is a best reply.
 * @param {string} a
 * @param {string} b
 */
function less(a, b) {
  const [[p, q], [r, s]] = [a, b].map((text) => {
    const [, whole, decimals = "", bottom = "1"] = /^(-?\d+)(?:\.(\d+))?(?:\/(\d+))?$/.exec(text) ?? ["", "0"];
    return [BigInt(whole + decimals), BigInt(bottom) * 10n ** BigInt(decimals.length)];
  });
  return p * s < r * q;
}

/**
 * Marks each payoff of a game without types that is a best reply to the other's action.
 * @param {Game} game
 */
function markBestReplies({ players, payoffs }) {
  if (players.some((player) => player.types.length > 0)) return;
  const width = players[1].actions.length;
  const line = [(/** @type {number} */ i) => i % width, (/** @type {number} */ i) => Math.floor(i / width)];
  payoffs.forEach((pair, i) => pair.forEach((payoff, role) => {
    const beaten = payoffs.some((other, j) => line[role](i) === line[role](j) && less(payoff, other[role]));
    document.getElementById(`payoff-${role}-${i}`)?.classList.toggle("best", !beaten);
  }));
}

/**
 * @param {Game} game
 * @param {Equilibrium} equilibrium
 * @param {number} index
 */
function equilibriumItem(game, { row, column, payoffs, stable }, index) {
  const pure = [...row, ...column].every((mix) => mix.includes("1"));
  const lines = [row, column].flatMap((byType, role) => byType.flatMap((mix, type) => {
    const { actions, types } = game.players[role];
    const used = [...mix.keys()].filter((i) => mix[i] !== "0");
    const bars = used.map((i) => {
      const bar = h("i", { class: tint(i) });
      bar.style.flexGrow = String(100 * approximate(mix[i]));
      return bar;
    });
    const shares = used.map((i) => h("span", {}, actions[i], used.length > 1 && h("b", {}, ` ${mix[i]}`)));
    return [
      h("span", { class: `seat-${role}` }, playerName(game, role), types.length > 0 && ` if ${types[type]}`),
      h("div", {}, h("div", { class: "shares" }, shares), h("div", { class: "mix" }, bars)),
      h("b", { class: `number seat-${role}` }, type === 0 && payoffs[role]),
    ];
  }));
  return h("li", {},
    h("div", { class: "row" }, h("span", { class: "badge" }, index + 1), h("h3", {}, pure ? "Pure" : "Mixed"),
      stable && h("span", { class: "tag" }, "evolutionarily stable"), h("span", { class: "hint" }, "expects")),
    h("div", { class: "mixes" }, lines));
}

/**
 * @param {Game} game
 * @param {Solution} solution
 */
function showSolution(game, { equilibria, isolated, dominated, minimax, correlated }) {
  const [typed, n] = [game.players.some((player) => player.types.length > 0), equilibria.length];
  fill(find("#equilibria"),
    h("h2", {}, `${n} ${isolated === false ? "extreme " : ""}${typed ? "Bayes-Nash" : "Nash"} ${n === 1 ? "equilibrium" : "equilibria"} of one round`),
    isolated === false && h("p", { class: "hint" }, "The game is degenerate: infinitely many more lie between these."),
    h("ol", {}, equilibria.slice(0, mostListed).map((e, i) => equilibriumItem(game, e, i))),
    n > mostListed && h("p", { class: "hint" }, `These are the first ${mostListed}. The command lists them all.`));

  const pair = (/** @type {string[]} */ values) => values.map((value, role) => h("span", { class: `seat-${role}` }, `${playerName(game, role)} `, h("b", {}, value)));
  const beaten = dominated?.map(({ role, type, action, strict }) => {
    const r = roles.indexOf(role);
    return h("span", {}, `${playerName(game, r)}${type === null ? "" : ` if ${type}`} `, chip(game, r, action), strict ? " strictly" : " weakly");
  });
  const facts = {
    "Each can make sure of (minimax)": minimax && pair(minimax.map((m) => m.value)),
    "With a mediator (the best correlated equilibrium)": correlated && [...pair(correlated.payoffs), h("span", {}, "in all ", h("b", {}, correlated.total))],
    "Dominated actions": beaten?.length === 0 ? "None" : beaten,
  };
  fill(find("#theory"), h("dl", {}, Object.entries(facts).flatMap(([name, value]) =>
    [h("dt", { class: "hint" }, name), h("dd", { class: "row" }, value ?? "The game is too large to say.")])));

  find("#region").hidden = typed;
  if (!typed) fill(find("#region"), region(game, equilibria.slice(0, mostListed).map((e) => e.payoffs), minimax?.map((m) => m.value)));
}

/**
 * @param {Page} page
 * @returns {View}
 */
export function gameView(page) {
  const own = "@my-game";
  const edited = (/** @type {string} */ text) => page.go({ game: own, "my-game": text, agents: page.values().agents }, { replace: page.values().game === own });
  const [grid, editor] = [new Grid(edited), new Editor(find("#game-editor"), "The game's file", edited)];
  const file = find("#game-file", HTMLDetailsElement);
  const inGrid = () => page.values().game === own && grid.written?.text === page.values()["my-game"];

  return {
    showProblem(problem) {
      if (problem.field !== "my-game") return false;
      editor.text = page.values()["my-game"];
      editor.mark([problem]);
      grid.mark(inGrid() ? problem : undefined);
      file.open ||= !inGrid();
      return true;
    },

    async show(game, ask) {
      const values = page.values();
      if (!inGrid()) grid.show(game);
      grid.mark();
      markBestReplies(game);
      editor.text = values.game === own ? values["my-game"] : game.source;
      editor.mark([]);
      file.open ||= game.players.some((player) => player.types.length > 0);
      const answer = await ask("solve");
      showSolution(game, answer.result);
      return answer;
    },
  };
}
