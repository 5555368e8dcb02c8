// Steps through a match, with the states that chose each round's actions lit.
import { Clock } from "../lib/clock.js";
import { fill, find } from "../lib/dom.js";
import { onKey } from "../lib/keys.js";
import { describeMove, runningTotals } from "../lib/match/rounds.js";
import { showTimeline } from "../lib/match/timeline.js";
import { brief } from "../lib/numbers.js";
import { patch } from "../lib/patch.js";
import { seatCard } from "./diagram.js";
import { pick } from "./parts.js";
import { candidate } from "./seats.js";

/** @import { Game, Page, Round, View } from "./types.js" */

const roundsPerSecond = 1.25;

/**
 * @param {Page} page
 * @returns {View}
 */
export function matchView(page) {
  const [scrub, run] = [find("#scrub", HTMLInputElement), find("#run")];
  /** @type {{game: Game, names: string[], rounds: Round[], length: number, totals: number[][], seats: ReturnType<typeof seatCard>[]} | undefined} */
  let match;
  let now = -1;
  const clock = new Clock(draw, () => {
    draw();
    if (match) page.record({ round: clock.playing ? "" : String(clock.turn + 1) });
  });
  clock.speed = roundsPerSecond;

  function draw() {
    patch(run, clock.playing ? "Pause" : "Play");
    if (!match || now === clock.turn) return;
    const { game, rounds, totals, seats } = match;
    now = clock.turn;
    scrub.value = String(now + 1);
    fill(find("#clock"), rounds.length > 0 ? `Round ${now + 1} of ${rounds.length}` : "No round was played");
    showTimeline(find("#match-timeline"), game, match, now, (round) => clock.seek(round));
    if (rounds.length === 0) return;
    page.light(game, rounds[now]);
    seats.forEach(({ diagram, doing, score }, role) => {
      fill(doing, describeMove(game, rounds[now], role));
      fill(score, brief(totals[now + 1][role]));
      diagram.light(rounds[now].states[role], rounds[now - 1]?.states[role]);
    });
  }

  scrub.addEventListener("input", () => clock.hold(scrub.valueAsNumber - 1));
  scrub.addEventListener("change", () => clock.seek(now));
  find("#swap").addEventListener("click", () => {
    const { row, column, repeat } = page.values();
    page.go({ row: column, column: row, repeat });
  });
  find("#to-standings").addEventListener("click", () => page.go({ view: "tournament" }));
  /** @type {Record<string, [string, () => void, string?]>} */
  const keys = {
    " ": ["Play or pause the match", () => clock.toggle(), "#run"],
    ArrowLeft: ["Previous round", () => clock.seek(now - 1), "#step-back"],
    ArrowRight: ["Next round", () => clock.seek(now + 1), "#step"],
    Home: ["First round", () => clock.seek(0)],
    End: ["Last round", () => clock.seek(Infinity)],
  };
  for (const [key, binding] of Object.entries(keys)) onKey(key, ...binding);
  // In other views these keys must still scroll.
  document.addEventListener("keydown", (event) => !match && Object.hasOwn(keys, event.key) && event.stopPropagation());

  return {
    leave() {
      match = undefined;
      clock.hold(0);
    },

    async show(game, ask) {
      const values = page.values();
      const answer = await ask("play", { ...pick(values, "row", "column"), settings: pick(values, "rounds", "noise", "seed", "repeat") });
      /** @type {{agents: string[], rounds: Round[]}} */
      const { agents: names, rounds } = answer.result;
      const agents = [candidate(game, values.row), candidate(game, values.column)];
      const seats = names.map((name, role) => seatCard(role, name, agents[role]?.description ?? "", answer.drawings[role]));
      match = { game, names, rounds, length: rounds.length, totals: runningTotals(rounds), seats };
      fill(find("#seats"), seats.map((seat) => seat.element));
      find("#origin").hidden = !values.repeat;
      find("#repeat", HTMLInputElement).max = values.repeats;
      find("#swap").hidden = !agents.every((agent, role) => agent?.plays[1 - role]);
      scrub.max = String(rounds.length);
      now = -1;
      clock.last = rounds.length - 1;
      clock.hold((parseInt(values.round) || 1) - 1);
      if (!values.round && !matchMedia("(prefers-reduced-motion: reduce)").matches) clock.toggle();
      return answer;
    },
  };
}
