import { latest, library, request } from "../lib/api.js";
import { Clock } from "../lib/clock.js";
import { showCommand } from "../lib/command.js";
import { fill, find, h, save } from "../lib/dom.js";
import { Settings, freshSeed } from "../lib/form.js";
import { Board } from "../lib/gather/board.js";
import { parseRanges, ranges } from "../lib/gather/chips.js";
import { Game, countUpTo } from "../lib/gather/game.js";
import { onKey } from "../lib/keys.js";
import { Panels } from "./panels.js";
import { showTeam, showUnits } from "./pickers.js";
import { gameKeys, fetchGame, noReplay, openFile, settingsOf, splitTeam } from "./source.js";

const mostTrailsAtFirst = 10;

const { players } = await library();
const [content, scrub, chooser] = [find("#game"), find("#scrub", HTMLInputElement), find("#file", HTMLInputElement)];
const settings = new Settings(find("#settings", HTMLFormElement), changed);
const board = new Board(find("#board", HTMLCanvasElement));
const clock = new Clock(draw, onStartOrStop);
const nextSignal = latest();

/** @type {{game: Game<import("./source.js").Record>, panels: Panels, key: string} | undefined} */
let current;
/** @type {import("../lib/gather/board.js").ViewOptions} */
let options = { trails: [], watch: 1, fog: false, meetings: true };
let turnShown = -1;

/** @param {string} name */
function changed(name) {
  if (!name) return load();
  if (!gameKeys.includes(name)) return applyView();
  settings.set({ ...noReplay, turn: "" }, { replace: true });
  return load();
}

/** @param {import("../lib/form.js").Values} values */
function playAnother(values) {
  settings.set({ ...noReplay, turn: "", ...values });
  return load();
}

/** Shows the game, the view and the turn that the address holds. */
async function load() {
  const [values, signal] = [settings.values(), nextSignal()];
  const key = JSON.stringify(settings.values(...gameKeys));
  showTeam(splitTeam(values.players), players, (team) => playAnother({ players: team.join(",") }));
  find("#opened").hidden = !values.file;
  fill(find("#opened"), `This is the replay ${values.file}. Change a setting to play a new game.`);
  clock.hold(clock.turn);
  try {
    content.ariaBusy = "true";
    if (key !== current?.key) {
      const record = await fetchGame(values, signal);
      if (values.file || values.kept || values.replay) settings.set(settingsOf(record), { replace: true });
      begin(new Game(record));
    }
    settings.clearError();
    applyView();
    clock.seek(Number(values.turn));
    if (!values.turn && !matchMedia("(prefers-reduced-motion: reduce)").matches) clock.toggle();
  } catch (error) {
    settings.showError(error);
    showPlaying();
  } finally {
    if (!signal.aborted) content.ariaBusy = "false";
  }
}

/** @param {Game<import("./source.js").Record>} game */
function begin(game) {
  const menu = find("#watch", HTMLSelectElement);
  const watch = game.ids.includes(Number(menu.value)) ? Number(menu.value) : 1;
  fill(menu, game.ids.map((id) => h("option", { value: id, selected: id === watch }, `Player ${id}`)));
  content.hidden = false;
  current = { game, panels: new Panels(game, (turn) => clock.seek(turn)), key: JSON.stringify(settings.values(...gameKeys)) };
  [clock.time, clock.last, scrub.max] = [0, game.last, String(game.last)];
  showCommand(find("#command"), game.record.command);
  for (const button of find("#save").querySelectorAll("button")) button.disabled = false;
}

/**
 * Applies the settings that only change the view.
 * @param {import("../lib/form.js").Values} [changes]
 */
function applyView(changes = {}) {
  if (!current) return;
  settings.set(changes, { replace: true });
  const [{ ids }, values] = [current.game, settings.values()];
  const usual = ids.length <= mostTrailsAtFirst ? ids : [1];
  options = {
    trails: values.trails ? parseRanges(values.trails, ids) : usual,
    watch: ids.includes(Number(values.watch)) ? Number(values.watch) : 1,
    fog: values.fog === "true",
    meetings: values.meetings === "true",
  };
  clock.speed = Number(values.speed) > 0 ? Number(values.speed) : Number(settings.defaults.speed);
  showUnits(ids, options.trails, (chosen) => applyView({ trails: ranges(chosen) || "none" }));
  turnShown = -1;
  draw();
}

function draw() {
  if (!current) return;
  board.draw(current.game, clock.time, options);
  if (turnShown === clock.turn) return;
  turnShown = clock.turn;
  scrub.value = String(clock.turn);
  current.panels.show(clock.turn, options.watch);
}

function showPlaying() {
  fill(find("#play"), clock.playing ? "Pause" : "Play");
}

/** Browsers limit how often the address may change, so it follows the turn only after a pause. */
let addressTimer = 0;

function onStartOrStop() {
  showPlaying();
  clearTimeout(addressTimer);
  addressTimer = setTimeout(() => {
    if (content.ariaBusy !== "true") settings.set({ turn: clock.playing ? "" : String(clock.turn) }, { replace: true });
  }, 150);
}

/** @param {1 | -1} direction */
function toMeeting(direction) {
  const all = current?.game.record.meetings ?? [];
  const meeting = direction > 0 ? all[countUpTo(all, clock.turn)] : all[countUpTo(all, clock.turn - 1) - 1];
  clock.seek(meeting?.turn ?? direction * Infinity);
}

/** @param {File | undefined} file */
async function open(file) {
  if (!file) return;
  try {
    settings.set({ ...(await openFile(file, nextSignal())), turn: "" });
    if (current) current.key = ""; // a long file may have the name of the last one
    await load();
  } catch (error) {
    content.ariaBusy = "false";
    settings.showError(error);
  }
}

/** @param {HTMLButtonElement} button whose value is the file's name */
async function saveAs(button) {
  const [replay, name] = [new Blob([current?.game.record.replay ?? ""]), button.value];
  button.ariaBusy = "true";
  try {
    save(name.endsWith(".replay") ? replay : await (await request(`/api/gather/${name}`, replay)).blob(), name);
  } catch (error) {
    settings.showError(error);
  }
  button.ariaBusy = "false";
}

onKey(" ", "Play or pause", () => clock.toggle(), "#play");
onKey("ArrowLeft", "One turn back", () => clock.seek(clock.turn - 1), "#back");
onKey("ArrowRight", "One turn on", () => clock.seek(clock.turn + 1), "#forward");
onKey("[", "The meeting before", () => toMeeting(-1));
onKey("]", "The next meeting", () => toMeeting(1));
onKey("Home", "The start", () => clock.seek(0));
onKey("End", "The end", () => clock.seek(clock.last));
onKey("w", "Watch the next player", () => applyView({ watch: String((options.watch % (current?.game.n ?? 1)) + 1) }));
onKey("v", "Show only what that player sees", () => applyView({ fog: String(!options.fog) }));
onKey("n", "A new game", () => playAnother({ seed: freshSeed() }), "#reseed");
onKey("o", "Open a replay", () => chooser.click(), "#open");

scrub.addEventListener("input", () => clock.seek(scrub.valueAsNumber));
chooser.addEventListener("change", () => open(chooser.files?.[0]).then(() => (chooser.value = "")));
for (const button of find("#save").querySelectorAll("button")) button.addEventListener("click", () => saveAs(button));
find("#board").addEventListener("click", (event) => applyView({ watch: String(board.playerAt(event) ?? options.watch) }));
addEventListener("dragover", (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
addEventListener("drop", (event) => {
  if (!event.dataTransfer?.files.length) return;
  event.preventDefault();
  open(event.dataTransfer.files[0]);
});

await load();
