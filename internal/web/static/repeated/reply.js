// The best reply to a machine.
import { fill, find, toast } from "../lib/dom.js";
import { brief, count } from "../lib/numbers.js";
import { seatCard } from "./diagram.js";
import { pick, roles, saveText } from "./parts.js";
import { candidate } from "./seats.js";

/** @import { Page, View } from "./types.js" */
/** @typedef {{opponent: string, role: string, objective: string, rounds: number, scores: number[], optimum: number | null, optimal: boolean, states: number, smallest: boolean, machine: string}} Reply */

/** @param {Reply} reply */
function describeOptimality({ objective, optimum, optimal, states, smallest }) {
  const [better, best] = objective === "margin" ? ["a larger lead", "the largest lead"] : ["a higher score", "the highest score"];
  if (optimal) return `No agent can expect ${better}${smallest && states > 1 ? ", and no machine as good has fewer states" : ""}.`;
  if (optimum === null) return "The match is too long to solve exactly, so this reply ignores how near the end is, and may not be the best.";
  return `This reply ignores how near the end is. For any agent, ${best} to be expected is ${brief(optimum)}.`;
}

/**
 * @param {Page} page
 * @returns {View}
 */
export function replyView(page) {
  /** @type {Reply | undefined} */
  let reply;

  find("#watch-reply").addEventListener("click", () => {
    const other = reply?.role === "row" ? "column" : "row";
    if (reply) page.go({ view: "match", reply: reply.machine, [reply.role]: "@reply", [other]: page.values().opponent, round: "", repeat: "" });
  });
  find("#edit-reply").addEventListener("click", () => {
    if (!reply) return;
    if (page.values().mine) toast("Back returns to your own machine.");
    page.go({ view: "machine", mine: reply.machine });
  });
  find("#save-reply").addEventListener("click", () => reply && saveText(reply.machine, "reply.yaml"));

  return {
    leave() {
      reply = undefined;
    },

    async show(game, ask) {
      const values = page.values();
      const answer = await ask("beat", { opponent: values.opponent, settings: { ...pick(values, "rounds", "noise", "objective", "role"), steady: values.steady === "true" || "" } });
      /** @type {Reply} */
      const found = answer.result;
      const role = roles.indexOf(found.role);
      const seats = [
        seatCard(role, "The reply", count(found.states, "state"), answer.drawings[0]),
        seatCard(1 - role, found.opponent, candidate(game, values.opponent)?.description ?? "", answer.drawings[1]),
      ];
      seats.forEach(({ doing, score }, i) => {
        fill(doing, `over ${count(found.rounds, "round")} it expects`);
        fill(score, brief(found.scores[i]));
      });
      fill(find("#reply-title"), `The ${found.objective === "margin" ? "largest lead" : "highest score"} against ${found.opponent}`);
      fill(find("#verdict"), describeOptimality(found), found.objective === "payoff" && found.scores[0] < found.scores[1] && " Yet the opponent scores more: try aiming for the largest lead.",
        found.optimal && found.states > 8 && found.states >= found.rounds && " Its states count the rounds; ignoring the end may give a far smaller one.");
      fill(find("#reply-seats"), seats.map((seat) => seat.element));
      // Watching would put this reply in the place of its own opponent.
      find("#watch-reply").hidden = values.opponent === "@reply";
      reply = found;
      return answer;
    },
  };
}
