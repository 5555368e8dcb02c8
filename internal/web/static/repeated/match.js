// Steps through a match, with the states that chose each round's actions lit.
import { fill, find } from "../lib/dom.js";
import { onKey } from "../lib/keys.js";
import { deed, runningTotals } from "../lib/match/rounds.js";
import { showTape } from "../lib/match/tape.js";
import { brief } from "../lib/numbers.js";
import { seatCard } from "./diagram.js";
import { pick } from "./parts.js";
import { candidate } from "./seats.js";

/** @import { Game, Page, Round, View } from "./types.js" */

const roundTime = 800; // ms

/**
 * @param {Page} page
 * @returns {View}
 */
export function matchView(page) {
  const [scrub, run] = [find("#scrub", HTMLInputElement), find("#run")];
  /** @type {{game: Game, names: string[], rounds: Round[], length: number, totals: number[][], seats: ReturnType<typeof seatCard>[]} | undefined} */
  let match;
  let [now, timer] = [0, 0];

  /** @param {number} index */
  function draw(index) {
    if (!match) return;
    const { game, rounds, totals, seats } = match;
    now = Math.max(0, Math.min(index, rounds.length - 1));
    scrub.value = String(now + 1);
    fill(find("#clock"), rounds.length > 0 ? `Round ${now + 1} of ${rounds.length}` : "No round was played");
    showTape(find("#match-tape"), game, match, now, stopAt);
    if (rounds.length === 0) return;
    page.light(game, rounds[now]);
    seats.forEach(({ diagram, doing, score }, role) => {
      fill(doing, deed(game, rounds[now], role));
      fill(score, brief(totals[now + 1][role]));
      diagram.light(rounds[now].states[role], rounds[now - 1]?.states[role]);
    });
  }

  function pause() {
    clearInterval(timer);
    timer = 0;
    fill(run, "Play");
  }

  /** @param {number} index */
  function stopAt(index) {
    if (!match) return;
    pause();
    draw(index);
    page.note({ round: String(now + 1) });
  }

  function toggle() {
    if (!match) return;
    if (timer) return stopAt(now);
    const last = match.length - 1;
    if (now === last) draw(0);
    page.note({ round: "" });
    fill(run, "Pause");
    timer = setInterval(() => (now + 1 < last ? draw(now + 1) : stopAt(last)), roundTime);
  }

  scrub.addEventListener("input", () => {
    pause();
    draw(scrub.valueAsNumber - 1);
  });
  scrub.addEventListener("change", () => stopAt(now));
  find("#swap").addEventListener("click", () => {
    const { row, column, repeat } = page.values();
    page.go({ row: column, column: row, repeat });
  });
  find("#to-standings").addEventListener("click", () => page.go({ view: "tournament" }));
  /** @type {Record<string, [string, () => void, string?]>} */
  const keys = {
    " ": ["Play or pause the match", toggle, "#run"],
    ArrowLeft: ["Previous round", () => stopAt(now - 1), "#step-back"],
    ArrowRight: ["Next round", () => stopAt(now + 1), "#step"],
    Home: ["First round", () => stopAt(0)],
    End: ["Last round", () => stopAt(Infinity)],
  };
  for (const [key, binding] of Object.entries(keys)) onKey(key, ...binding);
  // In other views these keys must still scroll.
  document.addEventListener("keydown", (event) => !match && Object.hasOwn(keys, event.key) && event.stopPropagation());

  return {
    leave() {
      pause();
      match = undefined;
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
      draw((parseInt(values.round) || 1) - 1);
      if (!values.round && !matchMedia("(prefers-reduced-motion: reduce)").matches) toggle();
      return answer;
    },
  };
}
