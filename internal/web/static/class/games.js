// A member's games, round by round.
import { Problem } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { brief } from "../lib/numbers.js";
import { patch } from "../lib/patch.js";
import { ask, route } from "./api.js";
import { action, actionsCell, faultName, name, setChoices, table, tag } from "./parts.js";
import { Replays } from "./replay.js";
import { plainViewer, viewers } from "./viewers.js";
import { grouped, roundName } from "./words.js";

/** @import { Competition, Game, Games as Answer } from "./types.js" */

const pageSize = 20;
/** How long a list is kept, in ms, while its round looks the same. Practice can change and not look it. */
const maxAge = 15_000;

export class Games {
  #round = h("select", { id: "games-round", "aria-label": "Round", onchange: () => this.#goTo(0) });
  #faults = h("input", { id: "games-faults", type: "checkbox", onchange: () => this.#goTo(0) });
  #list = h("div", { id: "games", class: "scroll" });
  #range = h("span", { class: "hint" });
  #previous = h("button", { id: "games-previous", type: "button", onclick: () => this.#goTo(this.#skip - pageSize) }, "Previous");
  #next = h("button", { id: "games-next", type: "button", onclick: () => this.#goTo(this.#skip + pageSize) }, "Next");
  /** @type {HTMLInputElement} */
  #page = h("input", { id: "games-page", type: "number", min: 1, "aria-label": "Page", onchange: () => this.#goTo(((parseInt(this.#page.value) || 1) - 1) * pageSize) });
  #pageButtons = h("div", { class: "row" }, this.#previous, this.#page, this.#next);
  #pager = h("div", { id: "games-pager", class: "heading", hidden: true }, this.#range, this.#pageButtons);
  element = h("section", { class: "card" },
    h("div", { class: "heading" }, h("h2", {}, "Games"), h("div", { class: "row" }, h("label", { class: "check" }, this.#faults, "Only faults"), this.#round)),
    this.#list, this.#pager);
  #replays = new Replays();
  #refresh;
  #owner = "";
  #skip = 0;
  #lastSkip = 0;
  /** All that the list on show depends on, so that it is fetched only when that changes. */
  #drawnFor = "";

  /** @param {() => unknown} refresh has the page call load */
  constructor(refresh) {
    this.#refresh = refresh;
  }

  /** The number of the chosen round, or "" if there is none. */
  get round() {
    return this.#round.value;
  }

  clear() {
    this.#skip = 0;
    this.#page.value = "1";
    this.#drawnFor = this.#round.value = "";
    this.#showMessage("");
  }

  /** @param {number} skip */
  #goTo(skip) {
    this.#skip = Math.max(0, Math.min(skip, this.#lastSkip));
    this.#page.value = String(this.#skip / pageSize + 1);
    return this.#refresh();
  }

  /**
   * @param {Competition} competition
   * @param {number | undefined} member only the instructor names one
   * @param {AbortSignal} signal
   */
  async load(competition, member, signal) {
    const owner = `${competition.name} ${member}`;
    if (owner !== this.#owner) this.clear();
    this.#owner = owner;
    setChoices(this.#round, competition.rounds.map((round) => [String(round.number), roundName(round)]));
    const round = competition.rounds.find((r) => String(r.number) === this.round);
    this.#round.hidden = !round;
    if (!round) return this.#showMessage("No round has been played yet.");
    const games = `rounds/${round.number}/games`;
    const path = route(competition.name, games, { member, faults: this.#faults.checked, skip: this.#skip, count: pageSize });
    const key = JSON.stringify([path, round, Math.floor(Date.now() / maxAge)]);
    if (key === this.#drawnFor) return;
    if (!member && !round.ended && (round.kind === "trial" || round.kind === "final")) {
      this.#showMessage("The games of this round are shown once it has ended.");
    } else {
      try {
        /** @type {Answer} */
        const answer = await ask(path, undefined, signal);
        if (this.#skip > 0 && this.#skip >= answer.total) return void this.#goTo(0);
        this.#draw(answer, (viewers[competition.family] ?? plainViewer).columns, async ({ id }) =>
          this.#replays.open(answer.agent, await ask(route(competition.name, `${games}/${encodeURIComponent(id)}`, { member }))));
      } catch (error) {
        if (!(error instanceof Problem) || ![400, 403, 404, 409].includes(error.status)) throw error;
        this.#showMessage(error.message);
      }
    }
    this.#drawnFor = key;
  }

  /** @param {string} text */
  #showMessage(text) {
    patch(this.#list, h("p", { class: "empty" }, text));
    this.#pager.hidden = true;
  }

  /**
   * @param {Answer} answer
   * @param {string[]} columns
   * @param {(game: Game) => unknown} replay
   */
  #draw({ agent, total, games }, columns, replay) {
    if (!games?.length) return this.#showMessage(this.#faults.checked ? "No game in this round has a fault." : "There are no games in this round.");
    const paired = games.some((game) => game.theirs !== null);
    const faulty = games.some((game) => game.fault || game.other_fault);
    const row = (/** @type {Game} */ game) =>
      h("tr", { "data-key": game.id },
        h("th", { scope: "row" }, otherPlayers(game.others ?? [])),
        h("td", { class: "time" }, game.seat),
        h("td", { class: "number" }, h("b", {}, brief(game.score))),
        paired && h("td", { class: "number" }, game.theirs !== null && brief(game.theirs)),
        faulty && h("td", {}, game.fault ? tag(faultName(game.fault.kind), "bad") : game.other_fault && tag(`theirs: ${faultName(game.other_fault)}`, "plain")),
        actionsCell(action("replay", game.fault ? "Log" : "Replay", () => replay(game))));
    patch(this.#list, table([...columns, ...(paired ? ["#Theirs"] : []), ...(faulty ? ["Fault"] : []), "_Actions"], games.map(row), ""));
    const [first, end] = [this.#skip, this.#skip + games.length];
    this.#lastSkip = Math.floor((total - 1) / pageSize) * pageSize;
    this.#pager.hidden = false;
    this.#pageButtons.hidden = total <= pageSize;
    this.#previous.disabled = first === 0;
    this.#next.disabled = end >= total;
    patch(this.#range, `${grouped(first + 1)} to ${grouped(end)} of ${grouped(total)}, played by `, h("bdi", {}, agent));
  }
}

/** @param {string[]} others */
function otherPlayers(others) {
  if (others.length === 0) return h("span", { class: "muted" }, "itself");
  return h("div", { class: "company" }, others.slice(0, 3).map(name), others.length > 3 && h("span", { class: "muted" }, `and ${others.length - 3} more`));
}
