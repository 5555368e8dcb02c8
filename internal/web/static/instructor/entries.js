// How each member stands in a competition.
import { ask, route } from "../class/api.js";
import { action, actionsCell, name, table, tag } from "../class/parts.js";
import { stateTag } from "../class/versions.js";
import { languageName, matches, when } from "../class/words.js";
import { find, h } from "../lib/dom.js";
import { patch } from "../lib/patch.js";
import { confirmed } from "./confirm.js";
import { searchWords } from "./roster.js";

/** @import { Entry } from "../class/types.js" */

/** @type {Record<string, (entry: Entry) => unknown>} */
const kinds = {
  all: () => true,
  playing: (entry) => entry.current,
  lacking: (entry) => !entry.current,
  failing: (entry) => entry.latest && entry.latest.state !== "accepted",
  present: (entry) => entry.laptop?.connected,
  absent: (entry) => !entry.laptop?.connected,
  disqualified: (entry) => entry.disqualified !== null,
};

export class Entries {
  #filter = find("#entries-filter", HTMLInputElement);
  #kind = find("#entries-kind", HTMLSelectElement);
  #competition = "";
  /** @type {Entry[]} */
  #entries = [];
  #refresh;
  #inspect;

  /**
   * @param {() => unknown} refresh has the page call load
   * @param {(entry: Entry) => unknown} inspect
   */
  constructor(refresh, inspect) {
    this.#refresh = refresh;
    this.#inspect = inspect;
    for (const control of [this.#filter, this.#kind]) control.addEventListener("input", () => this.#draw());
  }

  /**
   * @param {string} competition
   * @param {AbortSignal} signal
   */
  async load(competition, signal) {
    this.#entries = (await ask(route(competition, "entries", { former: true }), undefined, signal)).entries ?? [];
    this.#competition = competition;
    this.#draw();
    return this.#entries.filter((entry) => !entry.former);
  }

  #draw() {
    const all = this.#entries;
    const shown = all.filter((e) => kinds[this.#kind.value](e) && matches(this.#filter.value, [...searchWords(e), e.current?.agent, e.laptop?.agent]));
    const present = all.filter((entry) => !entry.former);
    patch(find("#entries-count"), all.length > 0 && `${present.filter(kinds.playing).length} of ${present.length} with an agent${shown.length < all.length ? `; ${shown.length} shown` : ""}`);
    patch(find("#entries"), table(["Member", "Agent that plays", "Last version", "Laptop", "_Actions"], shown.map((entry) => this.#row(entry)),
      all.length > 0 ? "Nobody matches the filter." : "The class has no members yet. Upload a roster."));
  }

  /** @param {Entry} entry */
  #row(entry) {
    const { id, current, latest, laptop, disqualified } = entry;
    const path = route(this.#competition, `entries/${id}`);
    const disqualify = async () => {
      const reason = await confirmed(["Disqualify ", h("bdi", {}, entry.name), "?"], "This holds for this competition only, and you can undo it.", "Disqualify", { withReason: true });
      await ask(`${path}/disqualify`, { reason }).then(this.#refresh);
    };
    return h("tr", { "data-key": id },
      h("th", { scope: "row" }, name(entry.name),
        entry.students[0]?.team !== "" && h("p", { class: "hint" }, h("bdi", {}, entry.students.map((student) => student.name).join(", "))),
        entry.former && h("p", { class: "hint" }, "Only in the final, since the roster has changed"),
        disqualified !== null && h("p", { class: "error" }, "Disqualified: ", h("bdi", {}, disqualified))),
      h("td", {}, current ? h("div", { class: "row" }, name(current.agent), h("span", { class: "hint time" }, `v${current.version}, ${languageName(current.language)}`)) : h("span", { class: "muted" }, "none")),
      h("td", {}, latest && h("div", { class: "row" }, stateTag({ ...latest, current: latest.current && disqualified === null }), h("span", { class: "hint time" }, `v${latest.version}, ${when(latest.received)}`))),
      h("td", { class: "laptop" }, laptop && h("div", { class: "row", title: laptop.agent },
        laptop.connected ? [tag("present", "good"), h("span", { class: "hint time" }, `${Math.round(laptop.delay_ms)} ms`)] : tag("lost", "bad"))),
      actionsCell(
        action("inspect", "Versions and games", () => this.#inspect(entry)),
        disqualified === null ? action("disqualify", "Disqualify…", disqualify) : action("reinstate", "Reinstate", () => ask(`${path}/reinstate`, {}).then(this.#refresh))));
  }
}
