// The members of the class, and their tokens.
import { ask, query } from "../class/api.js";
import { action, actionsCell, attempt, name, table } from "../class/parts.js";
import { matches } from "../class/words.js";
import { fill, find, h, save } from "../lib/dom.js";
import { count } from "../lib/numbers.js";
import { patch } from "../lib/patch.js";
import { confirmed } from "./confirm.js";

/** @import { Invitation, Member } from "../class/types.js" */

/**
 * Returns all that a member may be looked for by.
 * @param {Member} member
 */
export const wordsOf = (member) => [member.name, ...member.students.flatMap((s) => [s.id, s.name, s.email])];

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
  const rows = invitations.map((i) => h("tr", { "data-key": i.id }, h("th", { scope: "row" }, name(i.name)), h("td", {}, h("code", {}, i.token))));
  const card = h("section", { class: `card tokens${isOne ? "" : " unsaved"}` },
    h("div", { class: "heading" }, h("h2", {}, count(invitations.length, "new token")),
      h("div", { class: "row" }, action("save", "Save as CSV", store, { class: "primary" }), action("forget", "Hide", forget, { class: false }))),
    h("p", {}, `${isOne ? "It is" : "They are"} shown only this once, since the server keeps only a hash of each token.`),
    h("div", { class: "scroll wrapping", tabindex: 0 }, table(["Member", "Token"], rows, "")));
  find("#invitations").prepend(card);
  find("[data-act=save]", HTMLElement, card).focus();
}

addEventListener("beforeunload", (event) => document.querySelector(".tokens.unsaved") && event.preventDefault());

export class Roster {
  #filter = find("#members-filter", HTMLInputElement);
  /** @type {Member[]} */
  #members = [];

  /** @param {() => unknown} refresh has the page call load */
  constructor(refresh) {
    const [picker, button] = [find("#roster", HTMLInputElement), find("#choose-roster")];
    this.#filter.addEventListener("input", () => this.#draw());
    button.addEventListener("click", () => button.ariaBusy || picker.click());
    picker.addEventListener("change", () => {
      const file = picker.files?.[0];
      picker.value = ""; // so that the same file can be chosen again
      if (file) attempt(button, () => enrol(file)).then(refresh);
    });
  }

  /** @param {AbortSignal} signal */
  async load(signal) {
    this.#members = (await ask("/api/members", undefined, signal)).members ?? [];
    this.#draw();
    return this.#members;
  }

  #draw() {
    const all = this.#members;
    const shown = all.filter((member) => matches(this.#filter.value, wordsOf(member)));
    const rows = shown.map((member) =>
      h("tr", { "data-key": member.id },
        h("th", { scope: "row" }, name(member.name)),
        h("td", { class: "muted" }, member.students.map((s) => h("div", { class: "student" }, [s.name !== member.name && s.name, s.id, s.email !== s.id && s.email].map((text) => text && name(text))))),
        actionsCell(action("reissue", "Reissue the token…", () => reissue(member)))));
    patch(find("#members-count"), all.length > 0 && (shown.length < all.length ? `${shown.length} of ${all.length}` : all.length));
    patch(find("#members"), table(["Student or team", "Details", "_Actions"], rows, all.length > 0 ? "Nobody matches the filter." : "The class has no members yet. Upload a roster."));
  }
}

/** @param {File} file */
async function enrol(file) {
  fill(find("#enrolment"));
  /** @type {{invitations: Invitation[] | null, csv: string, students: number, notes: string[] | null}} */
  const { invitations, csv, students, notes } = await ask(`/api/roster${query({ name: file.name })}`, file);
  fill(find("#enrolment"),
    h("p", { class: "notice" }, h("bdi", {}, file.name), ` has ${count(students, "student")}, and gave ${count(invitations?.length ?? 0, "new token")}.`),
    notes?.map((note) => h("p", { class: "hint" }, note)));
  if (invitations?.length) showTokens(invitations, csv, "tokens.csv");
}

/** @param {Member} member */
async function reissue(member) {
  await confirmed(["Reissue the token of ", h("bdi", {}, member.name), "?"], "The old one stops working at once. Submissions and scores stay.", "Reissue");
  /** @type {Invitation & {csv: string}} */
  const invitation = await ask(`/api/members/${member.id}/token`, {});
  showTokens([invitation], invitation.csv, `token-${member.id}.csv`);
}
