// A competition's rounds: starting them, and all that can be done with one.
import { ask, download, query, route } from "../class/api.js";
import { action, actionsCell, onClick, progressBar, table, tag } from "../class/parts.js";
import { grouped, isRunning, played, roundName, when } from "../class/words.js";
import { fill, find, h } from "../lib/dom.js";
import { count } from "../lib/numbers.js";
import { patch } from "../lib/patch.js";
import { confirmed } from "./confirm.js";

/** @import { Audit, Competition, Entry, Round } from "../class/types.js" */

/**
 * @param {string} [competition] none means all
 * @param {number} [round] none means the one that counts
 */
export function downloadGrades(competition, round) {
  const file = ["grades", competition, round === 0 ? "practice" : round && `round-${round}`].filter(Boolean).join("-");
  return download(`/api/grades${query({ competition, round, excel: find("#excel", HTMLInputElement).checked })}`, `${file}.csv`);
}

/** @param {Round} round that is to be played again */
export const laptopsNote = (round) => (round.kind === "live" ? " The laptops must be present for it." : "");

/**
 * @param {Competition} competition
 * @param {Entry[]} entries
 * @param {() => unknown} refresh
 */
export function showRounds(competition, entries, refresh) {
  const post = (/** @type {string} */ rest, body = {}) => ask(route(competition.name, rest), body).then(refresh);
  const allowed = entries.filter((entry) => entry.disqualified === null);
  const [playing, present] = [allowed.filter((entry) => entry.current).length, allowed.filter((entry) => entry.laptop?.connected).length];
  patch(find("#present"), `${present} of ${allowed.length} present.`);
  const held = entries.some((entry) => entry.latest?.state === "held");
  find("#held").hidden = !held;
  const start = (/** @type {string} */ kind) => post("rounds", { kind, skip_held: held && find("#skip-held", HTMLInputElement).checked });
  for (const kind of ["practice", "trial", "live"]) onClick(find(`#start-${kind}`), () => start(kind));
  onClick(find("#start-final"), async () => {
    await confirmed([`Start the final of ${competition.title}?`], `This closes submissions. ${playing} of ${count(allowed.length, "member")} ${playing === 1 ? "has" : "have"} an accepted agent now.`, "Start the final");
    await start("final");
  });

  /** @param {Round} round */
  function row(round) {
    const [path, title, running] = [`rounds/${round.number}`, roundName(round), isRunning(round)];
    const hasResult = round.state === "done" && round.games > 0;
    const cancel = async () => {
      await confirmed([`Cancel ${title}?`], "It stops, and keeps the games that it has played. You can resume it.", "Cancel the round");
      await post(`${path}/cancel`);
    };
    const rejudge = async () => {
      await confirmed([`Rejudge ${title}?`], `Every game with a fault is played again, and so scores may change.${laptopsNote(round)}`, "Rejudge");
      await post(`${path}/rejudge`);
    };
    const verify = async () => {
      fill(find("#audit"));
      showAudit(await ask(route(competition.name, `${path}/verify`), {}));
    };
    /** @type {Record<Round["state"], "" | "good" | "bad" | "plain">} */
    const tones = { waiting: "plain", playing: "", done: "good", failed: "bad", cancelled: "plain" };
    return h("tr", { "data-key": round.number, "data-state": round.state },
      h("th", { scope: "row" }, h("a", { href: `/leaderboard${query({ competition: competition.name, round: round.number })}` }, title)),
      h("td", {}, tag(round.state, tones[round.state]), round.problem ? h("p", { class: "error" }, round.problem) : null),
      h("td", { class: "time" }, running && round.games > 0 && progressBar(round), played(round)),
      h("td", { class: "time muted" }, round.games > 0 && when(round.started)),
      actionsCell(
        running && action("cancel", "Cancel…", cancel),
        !running && round.state !== "done" && action("resume", "Resume", () => post(`${path}/resume`)),
        hasResult && action("rejudge", "Rejudge faults…", rejudge),
        hasResult && action("verify", "Verify", verify),
        hasResult && action("grades", "Grades", () => downloadGrades(competition.name, round.number))));
  }

  // An audit is of the round as it then was.
  if (!competition.rounds.some((round) => JSON.stringify(round) === find("#audit").dataset.round)) fill(find("#audit"));
  patch(find("#rounds"), table(["Round", "State", "Progress", "Started", "_Actions"], competition.rounds.map(row), "No round has been played yet."));
}

/** @param {Audit} audit */
function showAudit({ round, games, wrong, findings }) {
  find("#audit").dataset.round = JSON.stringify(round);
  const isSound = wrong === 0 && !findings?.length;
  fill(find("#audit"), h("div", { class: isSound ? "notice" : "notice error" },
    h("b", {}, `${roundName(round)} ${isSound ? "is verified" : "does not verify"}: `),
    `${grouped(wrong)} of ${grouped(games)} games differ from what the seed and the recorded moves give.`,
    findings?.length ? h("ul", {}, findings.map((finding) => h("li", {}, finding))) : null));
}
