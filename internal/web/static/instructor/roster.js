// The students of the class, with their teams and tokens.
import { ask, query } from "../class/api.js";
import { action, actionsCell, attempt, name, table } from "../class/parts.js";
import { isLeaving } from "../class/token.js";
import { matches } from "../class/words.js";
import { fill, find, h, save } from "../lib/dom.js";
import { count } from "../lib/numbers.js";
import { patch } from "../lib/patch.js";
import { confirmed } from "./confirm.js";

/** @import { Competition, Invitation, Member, Student } from "../class/types.js" */

/**
 * Returns all that a member may be looked for by.
 * @param {Member} member
 */
export const searchWords = (member) => [member.name, ...member.students.flatMap((s) => [s.id, s.name, s.email])];

/**
 * Shows tokens until the instructor has done with them.
 * @param {Invitation[]} invitations
 * @param {string} csv
 * @param {string} file its name
 */
function showTokens(invitations, csv, file) {
  const isOne = invitations.length === 1;
  const store = () => {
    save(new Blob([csv], { type: "text/csv" }), file);
    card.classList.remove("unsaved");
  };
  const forget = async () => {
    if (!isOne && card.matches(".unsaved")) await confirmed(["Hide the tokens unsaved?"], "They cannot be shown again. Each would have to be reissued.", "Hide them");
    card.remove();
  };
  const rows = invitations.map(({ students: [student], token }) =>
    h("tr", { "data-key": student.number }, h("th", { scope: "row" }, name(student.name)), h("td", {}, h("code", {}, token))));
  const card = h("section", { class: `card tokens${isOne ? "" : " unsaved"}` },
    h("div", { class: "heading" }, h("h2", {}, count(invitations.length, "new token")),
      h("div", { class: "row" }, action("save", "Save as CSV", store, { class: "primary" }), action("forget", "Hide", forget, { class: false }))),
    h("p", {}, `${isOne ? "It is" : "They are"} shown only this once, since the server keeps only a hash of each token.`),
    h("div", { class: "scroll wrapping", tabindex: 0 }, table(["Student", "Token"], rows, "")));
  find("#invitations").prepend(card);
  find("[data-act=save]", HTMLElement, card).focus();
}

addEventListener("beforeunload", (event) => !isLeaving() && document.querySelector(".tokens.unsaved") && event.preventDefault());

export class Roster {
  #filter = find("#members-filter", HTMLInputElement);
  #competition = find("#roster-competition", HTMLSelectElement);
  /** @type {Student[]} */
  #students = [];

  /** @param {() => unknown} refresh has the page call load */
  constructor(refresh) {
    const [picker, button] = [find("#roster", HTMLInputElement), find("#choose-roster")];
    this.#filter.addEventListener("input", () => this.#draw());
    this.#competition.addEventListener("change", () => refresh());
    button.addEventListener("click", () => button.ariaBusy || picker.click());
    picker.addEventListener("change", () => {
      const file = picker.files?.[0];
      picker.value = ""; // so that the same file can be chosen again
      if (file) attempt(button, () => enrol(file, this.#competition.value)).then(refresh);
    });
  }

  /** @param {Competition[]} competitions those whose teams a file may set */
  setCompetitions(competitions) {
    patch(this.#competition, h("option", { value: "" }, "The class, and open competitions with none of their own"),
      competitions.map((c) => h("option", { value: c.name, "data-key": c.name }, `Only ${c.title}`)));
  }

  /** @param {AbortSignal} signal */
  async load(signal) {
    /** @type {{members: Member[]}} */
    const { members } = await ask(`/api/members${query({ competition: this.#competition.value })}`, undefined, signal);
    this.#students = members.flatMap((member) => member.students);
    this.#draw();
    return this.#students;
  }

  #draw() {
    const all = this.#students;
    const shown = all.filter((s) => matches(this.#filter.value, [s.name, s.id, s.email, s.team]));
    const rows = shown.map((student) =>
      h("tr", { "data-key": student.number },
        h("th", { scope: "row" }, name(student.name)),
        [student.id, student.email].map((text) => h("td", { class: "muted" }, text && name(text))),
        h("td", {}, student.team && name(student.team)),
        actionsCell(action("reissue", "Reissue the token…", () => reissue(student)))));
    const team = this.#competition.value ? `Team in ${this.#competition.value}` : "Team";
    patch(find("#members-count"), all.length > 0 && (shown.length < all.length ? `${shown.length} of ${all.length}` : all.length));
    patch(find("#members"), table(["Student", "ID", "Address", team, "_Actions"], rows, all.length > 0 ? "Nobody matches the filter." : "The class has no members yet. Upload a roster."));
  }
}

/**
 * @param {File} file
 * @param {string} competition the one whose teams it sets, or "" for the class's
 */
async function enrol(file, competition) {
  fill(find("#enrolment"));
  const drop = find("#roster-drop", HTMLInputElement);
  const options = { name: file.name, competition, sheet: find("#roster-sheet", HTMLInputElement).value.trim(), drop: drop.checked };
  /** @type {{changes: string[], confirm: string, notes: string[]}} */
  const preview = await ask(`/api/roster/preview${query(options)}`, file);
  if (preview.changes.length > 0) {
    const list = h("ul", { tabindex: 0 }, preview.changes.map((text) => h("li", {}, text)), preview.notes.map((text) => h("li", { class: "hint" }, text)));
    await confirmed(["Make these changes?"], h("div", {}, "Rounds that have started keep their teams and grades.", list), "Make the changes");
  }
  /** @type {{invitations: Invitation[], csv: string, students: number, notes: string[]}} */
  const { invitations, csv, students, notes } = await ask(`/api/roster${query({ ...options, confirm: preview.confirm })}`, file);
  drop.checked = false;
  fill(find("#enrolment"),
    h("p", { class: "notice" }, h("bdi", {}, file.name), ` has ${count(students, "student")}, and gave ${count(invitations.length, "new token")}.`),
    notes.map((note) => h("p", { class: "hint" }, note)));
  if (invitations.length > 0) showTokens(invitations, csv, "tokens.csv");
}

/** @param {Student} student */
async function reissue(student) {
  await confirmed(["Reissue the token of ", h("bdi", {}, student.name), "?"], "The old one stops working at once. Submissions and scores stay.", "Reissue");
  /** @type {{invitations: Invitation[], csv: string}} */
  const { invitations, csv } = await ask(`/api/students/${student.number}/token`, {});
  showTokens(invitations, csv, `token-${student.number}.csv`);
}
