// One member's work, as they see it themselves, in a dialog.
import { ask, route } from "../class/api.js";
import { Games } from "../class/games.js";
import { action, dialogHeading } from "../class/parts.js";
import { Versions } from "../class/versions.js";
import { roundName } from "../class/words.js";
import { fill, find, h } from "../lib/dom.js";
import { patch } from "../lib/patch.js";
import { confirmed } from "./confirm.js";
import { laptopsNote } from "./rounds.js";

/** @import { Competition, Member } from "../class/types.js" */

export class MemberDialog {
  #versions;
  #games;
  /** @type {HTMLDialogElement} */
  #dialog;
  #refresh;
  #tools = h("div", { class: "heading" });
  /** @type {Member | undefined} */
  #member;

  /** @param {() => unknown} refresh has the page call load */
  constructor(refresh) {
    this.#refresh = refresh;
    this.#versions = new Versions(refresh);
    this.#games = new Games(refresh);
    this.#games.element.append(this.#tools);
    this.#dialog = h("dialog", { id: "member", class: "wide", "aria-labelledby": "member-title", onclose: () => this.#dialog.open || (this.#member = undefined) },
      dialogHeading("member"), this.#versions.elements, this.#games.element);
    document.body.append(this.#dialog);
  }

  /** @param {Member} member */
  async open(member) {
    this.#member = member;
    this.#versions.clear();
    this.#games.clear();
    patch(this.#tools);
    fill(find("#member-title"), h("bdi", {}, member.name));
    this.#dialog.showModal();
    await this.#refresh();
  }

  /**
   * @param {Competition} competition
   * @param {AbortSignal} signal
   */
  async load(competition, signal) {
    const member = this.#member;
    if (!member) return;
    await Promise.all([this.#versions.load(competition.name, member.id, signal), this.#games.load(competition, member.id, signal)]);
    const round = competition.rounds.find((r) => String(r.number) === this.#games.round);
    patch(this.#tools, round?.state === "done" && round.games > 0 && action("rejudge", "Play these games again…", async () => {
      await confirmed(["Rejudge ", h("bdi", {}, member.name), "?"], `All their games in ${roundName(round)} are played again, and so others’ scores may change too.${laptopsNote(round)}`, "Rejudge");
      await ask(route(competition.name, `rounds/${round.number}/rejudge`), { member: member.id }).then(this.#refresh);
    }));
  }
}
