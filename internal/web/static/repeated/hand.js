// Play by hand. The moves so far are in the address, a character each, so a reload or a shared address gives the same match.
import { fill, find, h } from "../lib/dom.js";
import { onKey } from "../lib/keys.js";
import { describeMove, runningTotals, tint } from "../lib/match/rounds.js";
import { showTimeline } from "../lib/match/timeline.js";
import { brief } from "../lib/numbers.js";
import { Diagram } from "./diagram.js";
import { outcomeIndex } from "./matrix.js";
import { pick, playerName, roles } from "./parts.js";
import { candidate } from "./seats.js";

/** @import { Game, Page, Round, View } from "./types.js" */

const base = 36;
const keyed = 9; // actions

/**
 * Says what an action would pay against each of the other's, for each type that the other may have.
 * @param {Game} game
 * @param {number} role
 * @param {number} type
 * @param {number} action
 */
function prospects(game, role, type, action) {
  const other = game.players[1 - role];
  const byRole = (/** @type {number} */ mine, /** @type {number} */ theirs) => (role === 0 ? [mine, theirs] : [theirs, mine]);
  return other.actions.map((name, theirs) => {
    const pays = (other.types.length > 0 ? other.types : [""]).map((_, t) => game.payoffs[outcomeIndex(game, byRole(type, t), byRole(action, theirs))][role]);
    return h("small", {}, h("b", {}, [...new Set(pays)].join(" or ")), ` against ${name}`);
  });
}

/**
 * @param {Page} page
 * @returns {View}
 */
export function handView(page) {
  const choices = find("#choices");
  /** What may be played, which keys go by even while an answer is on its way. */
  let open = { actions: 0, rounds: 0 };

  /** @param {number} action */
  function move(action) {
    const { view, moves } = page.values();
    if (view === "hand" && action < open.actions && moves.length < open.rounds) page.go({ moves: moves + action.toString(base) }, { replace: true });
  }

  function undo() {
    const { view, moves } = page.values();
    if (view === "hand") page.go({ moves: moves.slice(0, -1) }, { replace: true });
  }

  find("#restart").addEventListener("click", () => page.go({ moves: "" }));
  onKey("u", "Take back your last move", undo, "#undo");

  /**
   * @param {Game} game
   * @param {number} role
   * @param {string | null} type
   */
  function showChoices(game, role, type) {
    const me = game.players[role];
    const focused = [...choices.children].findIndex((button) => button === document.activeElement);
    const buttons = me.actions.map((name, i) => h("button", { type: "button", class: tint(i), onclick: () => move(i) },
      h("span", {}, i < keyed && h("kbd", {}, i + 1), name), prospects(game, role, Math.max(0, me.types.indexOf(type ?? "")), i)));
    me.actions.slice(0, keyed).forEach((_, i) => onKey(String(i + 1), `Play your action ${i + 1}`, () => move(i)));
    fill(choices, buttons);
    buttons[focused]?.focus({ preventScroll: true });
  }

  return {
    async show(game, ask) {
      const values = page.values();
      const [role, moves] = [Math.max(0, roles.indexOf(values.role)), [...values.moves].map((c) => (/[0-9a-z]/.test(c) ? parseInt(c, base) : -1))];
      const answer = await ask("hand", { opponent: values.opponent, moves, settings: pick(values, "rounds", "noise", "seed", "role") });
      /** @type {Round[]} */
      const rounds = answer.result?.rounds ?? [];
      const over = answer.left === 0 || rounds.length < moves.length;
      const [length, last, totals] = [moves.length + answer.left, rounds.at(-1), runningTotals(rounds)[rounds.length]];
      const opponent = candidate(game, values.opponent)?.name ?? values.opponent;
      const names = role === 0 ? ["You", opponent] : [opponent, "You"];
      open = { actions: game.players[role].actions.length, rounds: over ? moves.length : length };

      const lead = over && last ? Math.sign(answer.result.scores[role] - answer.result.scores[1 - role]) : 0;
      fill(find("#turn"), over ? [`${opponent} scored more`, "A draw", "You scored more"][lead + 1] : `Round ${rounds.length + 1} of ${length}`);
      fill(find("#scoreboard"), names.map((name, r) => h("div", {},
        h("p", { class: `score seat-${r}` }, brief(totals[r])),
        h("h3", {}, name, !game.symmetric && h("span", { class: "muted" }, ` as ${playerName(game, r)}`)),
        h("p", { class: "doing" }, last && describeMove(game, last, r)))));
      const hidden = game.players[1 - role].types.length > 0 ? " You learn your opponent's type only after you have chosen." : "";
      const own = answer.type !== null && ["This round you are ", h("span", { class: "tag" }, answer.type), ". "];
      fill(find("#prompt"), !over && own, !over && `${own ? "Only you know it." : "You both choose at once."}${hidden}`);
      fill(find("#news"), last && `${opponent} played ${last.actions[1 - role]}. You have ${brief(totals[role])} to ${brief(totals[1 - role])}.`,
        answer.type !== null && ` Now you are ${answer.type}.`);
      showChoices(game, role, answer.type);
      choices.hidden = over;
      for (const id of ["#undo", "#restart"]) find(id, HTMLButtonElement).disabled = moves.length === 0;
      showTimeline(find("#hand-timeline"), game, { names, rounds, length }, Math.min(rounds.length, length - 1));
      page.light(game, last);

      const diagram = new Diagram(answer.drawing);
      fill(find("#peek > div"), h("p", {}, candidate(game, values.opponent)?.description, last && answer.drawing && ". The lit state chose its last action."), diagram.element);
      diagram.light(last?.states[1 - role], rounds.at(-2)?.states[1 - role]);
      if (moves.length === 0) answer.notes.push("From your first move on, a command here repeats the match.");
      return answer;
    },
  };
}
