// Keeps the address, the controls and the view on show in step. Each view has its own module.
import { Problem, call, latest, library } from "../lib/api.js";
import { showCommand } from "../lib/command.js";
import { fill, find, h } from "../lib/dom.js";
import { Settings, freshSeed } from "../lib/form.js";
import { onKey } from "../lib/keys.js";
import { gameView } from "./game.js";
import { handView } from "./hand.js";
import { machineView } from "./machine.js";
import { matchView } from "./match.js";
import { lightOutcome, matrices } from "./matrix.js";
import { saveText } from "./parts.js";
import { replyView } from "./reply.js";
import { chooseAgents, showPickers } from "./seats.js";
import { tournamentView } from "./tournament.js";

/** @import { Answer, Game, Page, Values, View } from "./types.js" */

const names = await library();
const menu = find("[name=game]", HTMLSelectElement);
const ownGame = h("option", { value: "@my-game" }, "Your own game");
fill(menu, names.games.map(({ name }) => h("option", { value: name }, name)), ownGame);

const settings = new Settings(find("#settings", HTMLFormElement), changed);
const nextSignal = latest();

/** @type {Answer} */
const noAnswer = { command: "", files: [], notes: [] };

/** @type {Page} */
const page = {
  values: () => settings.values(),
  record: (values) => settings.set(values, { replace: true }),
  light: (game, round) => lightOutcome(find("#payoffs"), game, round),
  go(values, options) {
    const before = settings.values();
    settings.set({ ...dependentValues(Object.keys(values).filter((name) => values[name] !== before[name])), ...values }, options);
    refresh();
  },
};

/** @type {Record<string, View>} */
const views = {
  match: matchView(page), hand: handView(page), tournament: tournamentView(page),
  game: gameView(page), machine: machineView(page), reply: replyView(page),
};

/** Whether agents that do not fit are to be replaced. Those that an address names are not, so that the server can say why. */
let replaceUnfit = false;

/**
 * Returns what no longer applies once some settings have changed.
 * @param {string[]} names
 * @returns {Values}
 */
function dependentValues(names) {
  const any = (/** @type {string[]} */ ...some) => some.some((name) => names.includes(name));
  replaceUnfit ||= any("game", "my-game", "role");
  return {
    ...(any("game", "my-game", "opponent", "role", "rounds", "noise", "seed", "mine") && { moves: "" }),
    ...(any("game", "my-game", "row", "column", "rounds") && { round: "", repeat: "" }),
    ...(any("game", "my-game") && { agent: "" }),
    ...(any("game") && { agents: "" }),
  };
}

/** @param {string} name */
function changed(name) {
  page.record(dependentValues([name]));
  refresh();
}

/** @type {{key: string, game: Game} | undefined} */
let described;

/**
 * @param {object} texts
 * @param {AbortSignal} signal
 */
async function describe(texts, signal) {
  const key = JSON.stringify(texts);
  if (described?.key !== key) {
    /** @type {Game} */
    const game = await call("/api/repeated/game", texts, signal);
    for (const { name, description } of names.agents.filter((agent) => agent.outside)) {
      game.agents.push({ spec: name, name, description, plays: [true, true], machine: false, file: false, outside: true });
    }
    described = { key, game };
    fill(find("#description"), game.description);
    fill(find("#payoffs"), matrices(game));
  }
  return described.game;
}

async function refresh() {
  const signal = nextSignal();
  if (!Object.hasOwn(views, page.values().view)) page.record({ view: settings.defaults.view });
  const values = page.values();
  const [view, section] = [views[values.view], find(`#${values.view}`)];
  for (const each of Object.values(views)) each.leave?.();
  showView(values);
  section.ariaBusy = "true";
  try {
    const texts = { game: values.game, "my-game": values["my-game"], mine: values.mine, reply: values.reply };
    const game = await describe(texts, signal);
    page.record(chooseAgents(game, values, replaceUnfit));
    replaceUnfit = false;
    page.light(game);
    showPickers(page, game);
    showAnswer(await view.show(game, (route, body) => call(`/api/repeated/${route}`, { ...texts, ...body }, signal)));
    section.dataset.state = "ready";
  } catch (error) {
    if (signal.aborted) return;
    if (!(error instanceof Problem)) throw error;
    showAnswer(noAnswer);
    section.dataset.state = view.showProblem?.(error) ? "stale" : "failed";
    if (section.dataset.state === "failed") showProblem(error);
  }
  section.ariaBusy = null;
}

/** @param {Values} values */
function showView(values) {
  for (const element of document.querySelectorAll("[data-views]")) {
    element.toggleAttribute("hidden", !element.getAttribute("data-views")?.split(" ").includes(values.view));
  }
  ownGame.hidden = !values["my-game"];
  const tab = find(`#views [value=${values.view}]`);
  if (tab.ariaCurrent) return;
  for (const other of find("#views").children) other.ariaCurrent = other === tab ? "true" : null;
  delete find(`#${values.view}`).dataset.state;
  showAnswer(noAnswer);
}

/** @param {Answer} answer */
function showAnswer({ command, files, notes }) {
  settings.clearError();
  find("#problem").hidden = true;
  const remarks = settings.fits ? notes : [...notes, "Your text is too long for the address, so a bookmark will not hold it. Save it as a file."];
  fill(find("#notes"), remarks.join("\n"));
  find("#notes").hidden = remarks.length === 0;
  showCommand(find("#command"), command);
  const buttons = files.map(({ name, text }) => h("button", { type: "button", onclick: () => saveText(text, name) }, `Save ${name}`));
  fill(find("#files"), files.length > 0 && ["The command reads:", ...buttons]);
}

/**
 * Says why the view is empty, and offers a way on where the field at fault is not on show.
 * @param {Problem} problem
 */
function showProblem(problem) {
  /** @type {Record<string, [string, string, Values]>} */
  const elsewhere = {
    "my-game": ["Your game", "Edit the game", { view: "game" }],
    mine: ["Your machine", "Edit the machine", { view: "machine" }],
    reply: ["The reply", "Ask for a new one", { view: "reply", reply: "" }],
    moves: ["Your moves", "Start again", { moves: "" }],
    repeat: ["The repeat", "Go to the first", { repeat: "1" }],
  };
  const box = find("#problem");
  if (Object.hasOwn(elsewhere, problem.field)) {
    const [what, label, values] = elsewhere[problem.field];
    fill(box, `${what}${problem.line ? `, line ${problem.line}` : ""}: ${problem.message}`, h("button", { type: "button", onclick: () => page.go(values) }, label));
  } else if (problem.field) {
    settings.showError(problem);
    fill(box, "One of the settings needs a change.", h("button", { type: "button", onclick: showField }, "Show it"));
  } else {
    fill(box, problem.message, h("button", { type: "button", onclick: refresh }, "Try again"));
  }
  box.hidden = false;
}

function showField() {
  const error = find("#settings .error");
  error.scrollIntoView({ block: "center" });
  const control = error.parentElement?.querySelector("input:not([type=hidden]), select");
  if (control instanceof HTMLElement) control.focus();
}

for (const tab of find("#views").querySelectorAll("button")) tab.addEventListener("click", () => page.go({ view: tab.value }));
onKey("n", "Draw a new seed", () => page.go({ seed: freshSeed() }), "#reseed");
for (const [key, help, step] of /** @type {const} */ ([["[", "Previous view", -1], ["]", "Next view", 1]])) {
  const order = Object.keys(views);
  onKey(key, help, () => page.go({ view: order[(order.indexOf(page.values().view) + step + order.length) % order.length] }));
}
refresh();
