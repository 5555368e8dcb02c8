// The words and figures about a turn.
import { fill, find, h } from "../lib/dom.js";
import { playerChip, ranges, unitChip } from "../lib/gather/chips.js";
import { countUpTo, members, moveNames } from "../lib/gather/game.js";

/** @typedef {import("../lib/gather/game.js").Game<import("./source.js").Record>} Game */

/** The most units that a row of the holdings, or a place in the sight, shows one by one. */
const mostChips = 10;
/** How many meetings are listed at a time. */
const meetingsListed = 100;
/** The moves that lead to the places of the sight. */
const compass = [[8, 1, 2], [7, 0, 3], [6, 5, 4]];

/** @param {number[]} numbers */
function inWords(numbers) {
  if (numbers.length > 5) return ranges(numbers).replaceAll(",", ", ");
  return new Intl.ListFormat("en-GB").format(numbers.map(String));
}

export class Panels {
  #game;
  #seek;
  #met = -1;
  #firstListed = -1;

  /**
   * @param {Game} game
   * @param {(turn: number) => void} seek
   */
  constructor(game, seek) {
    this.#game = game;
    this.#seek = seek;
    const { bound, fault, culprit = 0, players, notes, meetings } = game.record;
    fill(find("#bound"), bound);
    const ticks = new Set(meetings.map(({ turn }) => Math.round((1000 * turn) / Math.max(1, game.last))));
    find("#ticks path", SVGPathElement).setAttribute("d", [...ticks].map((x) => `M${x} 0v1`).join(""));
    find("#fault").hidden = !fault;
    fill(find("#fault"), fault && `Player ${culprit} (${players[culprit - 1]}) faulted ${fault.at_end ? "at the end" : fault.turn ? `in turn ${fault.turn}` : "at the start"}: ${fault.kind}: ${fault.detail}\n${fault.log ?? ""}`.trim());
    find("#notes").hidden = notes.length === 0;
    fill(find("#notes pre"), notes.join("\n"));
  }

  /**
   * @param {number} turn
   * @param {number} watch
   */
  show(turn, watch) {
    const game = this.#game;
    const met = countUpTo(game.record.meetings, turn);
    if (met !== this.#met) {
      this.#met = met;
      this.#showHoldings(turn);
      this.#showMeetings();
    }
    fill(find("#turn"), turn, h("small", {}, ` of ${game.last}`));
    fill(find("#ending"), turn === game.last && this.#ending());
    find("#board").setAttribute("aria-label", `${game.n} players on ${game.l} by ${game.w} cells, after turn ${turn}`);
    this.#showSight(turn, watch);
  }

  #ending() {
    const { record, last } = this.#game;
    if (record.fault && !record.fault.at_end) return `Stopped by a fault; scores ${record.max_turns}`;
    return record.finished ? `Finished in ${last} turn${last === 1 ? "" : "s"}` : "Unfinished at the cap";
  }

  /** @param {number} turn */
  #showHoldings(turn) {
    const game = this.#game;
    const held = game.ids.map((id) => members(game.units(turn, id)));
    fill(find("#most"), Math.max(...held.map((units) => units.length)), h("small", {}, ` of ${game.n}`));
    const row = (/** @type {number[]} */ units) =>
      game.n > mostChips
        ? [h("progress", { max: game.n, value: units.length, title: inWords(units), "aria-label": `units ${inWords(units)}` }), h("span", { class: "hint" }, units.length)]
        : game.ids.map((unit) => (units.includes(unit) ? unitChip(unit) : h("span", { class: "unit lacking" })));
    fill(
      find("#holdings"),
      game.record.players.flatMap((name, i) => [playerChip(i + 1), h("bdi", { class: "name", title: name }, name), h("span", { class: "held" }, row(held[i]))]),
    );
  }

  /**
   * @param {number} turn
   * @param {number} id
   */
  #showSight(turn, id) {
    const game = this.#game;
    const sight = game.sight(turn, id);
    const place = (/** @type {number} */ move) => {
      const { players, marks } = sight[move];
      return h("td", {}, h("div", { class: "place" },
        players.length > 0 && h("div", {}, players.map(playerChip)),
        marks.length > 0 && h("div", {}, marks.length > mostChips ? inWords(marks) : marks.map(unitChip))));
    };
    fill(find("#sight tbody"), compass.map((row) => h("tr", {}, row.map(place))));
    const move = turn < game.last ? game.move(turn + 1, id) : -1;
    const next = move < 0 ? "" : move ? `\nNext it moves ${moveNames[move]}.` : "\nNext it stays.";
    fill(find("#sight-note"), `Rings are players, and tiles are marks.${next}`);
  }

  #showMeetings() {
    const [list, all, met] = [find("#meetings"), this.#game.record.meetings, this.#met];
    const first = Math.max(0, met - 1) - (Math.max(0, met - 1) % meetingsListed);
    if (first !== this.#firstListed) {
      this.#firstListed = first;
      const items = all.slice(first, first + meetingsListed + 1).map(({ turn, players, units, cell }) =>
        h("li", {}, h("button", { type: "button", title: `At ${cell}`, onclick: () => this.#seek(turn) },
          h("b", {}, `Turn ${turn}`), `${inWords(players)} pool ${units.length} units`)));
      fill(list, all.length ? items : h("li", { class: "hint" }, "No unit is ever passed on."));
    }
    fill(find("#met"), all.length > 0 && `${met} of ${all.length} that pass on a unit`);
    list.querySelectorAll("button").forEach((button, i) => {
      const isLatest = first + i === met - 1;
      button.classList.toggle("past", first + i < met);
      button.setAttribute("aria-current", String(isLatest));
      if (isLatest) list.scrollTop = button.offsetTop - (list.clientHeight - button.offsetHeight) / 2;
    });
  }
}
