// A member's submissions, and the verdict on one of them.
import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { formatter } from "../lib/numbers.js";
import { patch } from "../lib/patch.js";
import { ask, download, route } from "./api.js";
import { action, actionsCell, faultReport, name, table, tag } from "./parts.js";
import { capital, languageName, when } from "./words.js";

/** @import { Score, Submission } from "./types.js" */

/** @param {Submission} submission */
export function stateTag({ state, current }) {
  if (state === "accepted") return current ? tag("plays", "good") : tag("accepted", "plain");
  return tag(state, state === "checking" ? "" : "bad");
}

/**
 * @param {Score[]} scores
 * @param {string} measure
 */
function scoresTable(scores, measure) {
  const paired = scores.some((s) => s.theirs !== null);
  const write = formatter(scores.flatMap((s) => [s.mean, s.theirs ?? 0]), 3);
  return table([paired ? "Against" : "Setting", `#${capital(measure)}`, ...(paired ? ["#Theirs"] : []), "#Games"], scores.map((s) =>
    h("tr", {}, h("th", { scope: "row" }, name(s.against)), h("td", { class: "number" }, h("b", {}, write(s.mean))),
      paired && h("td", { class: "number" }, s.theirs !== null && write(s.theirs)), h("td", { class: "number muted" }, s.games))), "There are no scores.");
}

/**
 * @param {Submission} submission
 * @param {Submission | undefined} playing
 */
function verdictOn(submission, playing) {
  const { state, verdict, version, problem } = submission;
  const meanwhile = playing ? `Version ${playing.version} plays.` : "No version plays yet.";
  const summary = {
    checking: `Received and stored. It is being checked. ${meanwhile}`,
    held: `Received and stored, but the server could not check it, through no fault of the agent. ${meanwhile}`,
    refused: `Refused. ${meanwhile}`,
    accepted: submission.current ? "Accepted. This version plays." : `Accepted. ${meanwhile}`,
  }[state];
  return [
    h("div", { class: "heading" }, h("h2", {}, `Version ${version}: `, h("bdi", {}, submission.agent)), stateTag(submission)),
    h("p", { role: "status" }, summary),
    state === "checking" && h("progress", { "aria-label": "Checking" }),
    problem ? h("p", { class: "notice error" }, problem) : null,
    verdict?.refusal ? h("p", { class: "notice error" }, verdict.refusal) : null,
    verdict?.fault && faultReport(verdict.fault, verdict.refusal),
    verdict?.scores?.length ? h("div", { class: "scroll" }, scoresTable(verdict.scores, verdict.measure)) : null,
    ...(verdict?.notes ?? []).map((note) => h("p", { class: "notice" }, note)),
  ];
}

export class Versions {
  #verdict = h("section", { id: "verdict", class: "card", "aria-label": "The verdict", hidden: true });
  #list = h("div", { id: "versions", class: "scroll wrapping" });
  elements = [this.#verdict, h("section", { class: "card" }, h("h2", {}, "Versions"), this.#list)];
  #refresh;
  #path = "";
  /** @type {Submission[]} */
  #submissions = [];
  /** The id of the one whose verdict is on show, or 0 for the newest. */
  #chosen = 0;
  /** @type {number | undefined} */
  #member;
  #waiting = false;

  /** @param {() => unknown} refresh has the page call load */
  constructor(refresh) {
    this.#refresh = refresh;
  }

  /**
   * @param {string} competition
   * @param {number | undefined} member only the instructor names one
   * @param {AbortSignal} signal
   */
  async load(competition, member, signal) {
    const path = route(competition, "submissions", { member });
    if (path !== this.#path) this.clear();
    [this.#path, this.#member] = [path, member];
    const submissions = (await ask(path, undefined, signal)).submissions ?? [];
    if (submissions[0]?.id !== this.#submissions[0]?.id) this.#chosen = 0;
    this.#submissions = submissions;
    this.#draw();
    this.#awaitVerdict();
  }

  clear() {
    [this.#submissions, this.#verdict.hidden] = [[], true];
    patch(this.#list);
  }

  reveal() {
    this.#verdict.scrollIntoView({ block: "nearest" });
  }

  async #awaitVerdict() {
    const pending = this.#submissions.find((s) => s.state === "checking");
    if (!pending || this.#waiting) return;
    this.#waiting = true;
    try {
      const { state } = await ask(`/api/submissions/${pending.id}?wait=true`);
      if (state !== "checking") this.#refresh();
    } catch (error) {
      if (!(error instanceof Problem)) throw error; // else the next load tries again
    } finally {
      this.#waiting = false;
    }
  }

  #draw() {
    const all = this.#submissions;
    const shown = all.find((s) => s.id === this.#chosen) ?? all.at(0);
    this.#verdict.hidden = !shown;
    Object.assign(this.#verdict.dataset, { state: shown?.state ?? "", version: shown?.version ?? "" });
    patch(this.#verdict, shown && verdictOn(shown, all.find((s) => s.current)));
    patch(this.#list, table(["#Version", "Agent", "Received", "State", "_Actions"], all.map((s) => this.#row(s, s === shown)), "Nothing has been submitted yet."));
  }

  /**
   * @param {Submission} s
   * @param {boolean} shown
   */
  #row(s, shown) {
    const showVerdict = () => {
      this.#chosen = s.id;
      this.#draw();
      this.reveal();
    };
    const rejudge = async () => {
      await ask(`/api/submissions/${s.id}/rejudge`, {});
      this.#chosen = s.id;
      await this.#refresh();
    };
    const file = `${s.competition}${this.#member ? `-member-${this.#member}` : ""}-v${s.version}.zip`;
    // A student's earlier teams have version numbers of their own.
    const key = s.member === this.#submissions[0].member ? s.version : `${s.member}-${s.version}`;
    return h("tr", { "data-key": key, class: shown && "chosen" },
      h("th", { scope: "row", class: "number" }, s.version),
      h("td", {}, name(s.agent), h("div", { class: "hint" }, languageName(s.language), s.copy_of !== undefined && ", carried over when the team changed")),
      h("td", { class: "time muted" }, when(s.received)),
      h("td", {}, stateTag(s)),
      actionsCell(
        action("verdict", "Verdict", showVerdict),
        action("download", "Download", () => download(`/api/submissions/${s.id}/files`, file)),
        this.#member !== undefined && s.state !== "checking" && action("recheck", "Check again", rejudge)));
  }
}
