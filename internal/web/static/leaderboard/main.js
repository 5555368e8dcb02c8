import { ask, route } from "../class/api.js";
import { chooseCompetition, setChoices, progressBar, tag } from "../class/parts.js";
import { poll } from "../class/poll.js";
import { watchClass } from "../class/session.js";
import { capital, deadlineOf, isRunning, played, roundName } from "../class/words.js";
import { Problem } from "../lib/api.js";
import { find, h } from "../lib/dom.js";
import { Settings } from "../lib/form.js";
import { onKey } from "../lib/keys.js";
import { patch } from "../lib/patch.js";
import { Projector } from "./projector.js";
import { inDoubt, layoutOf, standingsTable } from "./table.js";

/** @import { Competition, Leaderboard, Overview } from "../class/types.js" */

const [root, box, names] = [document.documentElement, find("#standings"), find("#names", HTMLInputElement)];
const [competitions, rounds] = [find("#competition", HTMLSelectElement), find("#round", HTMLSelectElement)];
const settings = new Settings(find("#choice", HTMLFormElement), changed);
const projector = new Projector(box);

/** @type {Overview | undefined} */
let overview;
/** @type {Competition | undefined} */
let competition;
/** @type {Leaderboard | undefined} */
let board;
/** Why there is no board. */
let whyNoBoard = "";

const projecting = () => Boolean(settings.values().projector);

const load = poll(2000, async (signal) => {
  if (!competition || find("#page").hidden) return;
  try {
    board = await ask(route(competition.name, "leaderboard", { round: rounds.value }), undefined, signal);
  } catch (error) {
    if (!(error instanceof Problem) || error.status !== 404) throw error;
    [board, whyNoBoard] = [undefined, capital(error.message)];
  }
  draw();
});

/** @param {string} name */
function changed(name) {
  if (name === "competition") settings.set({ round: "" }, { replace: true });
  choose();
  load();
}

/** Fills the menus, and drops from the address what they lack. */
function choose() {
  competition = chooseCompetition(competitions, overview?.competitions ?? []);
  setChoices(rounds, [["", "Latest"], ...(competition?.rounds ?? []).map((round) => [String(round.number), roundName(round)])]);
  settings.set({}, { replace: true });
  if (board?.competition !== competition?.name) [board, whyNoBoard] = [undefined, ""];
  draw();
}

function draw() {
  const [compact, standings] = [projecting(), board?.standings ?? []];
  root.classList.toggle("projecting", compact);
  patch(find("#title"), competition?.title ?? "Leaderboard");
  patch(find("#deadline"), competition && deadlineOf(competition));
  patch(find("#state"), board && stateOf(board));
  patch(find("#legend"), board && standings.length > 0 && legendOf(board, compact));
  patch(find("#notes"), board?.notes?.map((note) => h("p", {}, note)));
  const { seed, seed_hash: hash } = board?.round.number ? board.round : {}; // practice never shows its seed
  const entry = (/** @type {string} */ term, /** @type {string} */ value) => h("div", {}, h("dt", {}, term), h("dd", {}, h("code", {}, value)));
  patch(find("#seed"), hash ? entry("SHA-256 of the seed", hash) : null, seed ? entry("Seed", seed) : null);
  find("#names-choice").hidden = overview?.role !== "instructor" || !board || board.student_names;
  find("#to-mine").hidden = !standings.some((s) => s.mine);
  projector.show(compact && standings.length > 0 ? board : undefined);
  if (standings.length === 0) {
    patch(box, h("p", { class: "empty" }, !board ? whyNoBoard : isRunning(board.round) && board.round.games > 0 ? "The round is being played. There are no standings yet." : "No agent has a score yet."));
  } else if (!compact) {
    patch(box, standingsTable(standings, layoutOf(standings, standings, { owners: Boolean(board?.student_names) || names.checked, compact })));
  }
}

/** @param {Leaderboard} board */
function stateOf({ round, provisional }) {
  return [
    h("h2", {}, roundName(round)),
    (round.state === "failed" || round.state === "cancelled") && tag(round.state, "bad"),
    provisional && tag("provisional"),
    isRunning(round) && round.games > 0 && progressBar(round),
    round.games > 0 && h("span", { class: "muted" }, played(round)),
    round.state === "waiting" && tag("waiting", "plain"),
  ];
}

/**
 * @param {Leaderboard} board
 * @param {boolean} compact
 */
function legendOf({ measure, lower_is_better: lower, standings }, compact) {
  return [
    h("span", {}, h("b", {}, "Score: "), `${measure}; ${lower ? "lower" : "higher"} is better. Bars are 95% intervals.`),
    standings.some(inDoubt) && h("span", {}, h("b", {}, "Could be: "), "the ranks that the intervals cannot tell apart."),
    compact && standings.some((s) => s.faults > 0) && h("span", {}, h("b", { class: "mark" }, "✕"), " faults"),
    compact && standings.some((s) => s.missed > 0) && h("span", {}, h("b", { class: "mark" }, "○"), " missed games"),
  ];
}

/** @param {boolean} on */
function project(on) {
  // Whoever leaves the projector may still be in front of the class.
  names.checked = false;
  settings.set({ projector: on ? "true" : "" });
  fillScreen(on);
  draw();
}

/** @param {boolean} on */
function fillScreen(on) {
  if (on === Boolean(document.fullscreenElement) || !document.fullscreenEnabled) return;
  (on ? root.requestFullscreen() : document.exitFullscreen()).catch(() => {}); // the window is then the screen
}

let stillTimer = 0;
for (const type of ["pointermove", "click"]) {
  addEventListener(type, (event) => {
    if (!event.isTrusted) return;
    root.classList.add("pointing");
    clearTimeout(stillTimer);
    stillTimer = setTimeout(() => root.classList.remove("pointing"), 3000);
  });
}
names.addEventListener("change", draw);
find("#to-mine").addEventListener("click", () => box.querySelector(".mine")?.scrollIntoView({ block: "center" }));
onKey("p", "Show on a projector, or leave it", () => project(!projecting()), "#project");
onKey("f", "Fill the screen, or leave it", () => fillScreen(!document.fullscreenElement), "#full-screen");
onKey("Escape", "Leave the projector", () => projecting() && project(false), "#leave");

watchClass("anyone", 5000, (answer) => {
  const isNew = answer.role !== overview?.role;
  overview = answer;
  choose();
  if (isNew) load();
});
