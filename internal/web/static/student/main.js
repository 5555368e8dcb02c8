import { query, serverAddress } from "../class/api.js";
import { Games } from "../class/games.js";
import { chooseCompetition } from "../class/parts.js";
import { watchClass } from "../class/session.js";
import { Versions } from "../class/versions.js";
import { bytes, deadlineOf, languageName } from "../class/words.js";
import { showCommand } from "../lib/command.js";
import { fill, find, h } from "../lib/dom.js";
import { Settings } from "../lib/form.js";
import { count } from "../lib/numbers.js";
import { patch } from "../lib/patch.js";
import { setUpUpload } from "./upload.js";

/** @import { Competition, Overview, Uploads } from "../class/types.js" */

const menu = find("#competition", HTMLSelectElement);
const settings = new Settings(find("#choice", HTMLFormElement), () => refresh());
const versions = new Versions(() => refresh());
const games = new Games(() => refresh());
/** @type {Uploads} */
let limits;

/**
 * @param {Competition} competition
 * @param {Overview} overview
 */
function describe(competition, { uploads }) {
  const { name, title, summary, languages, packages, open, disqualified, member } = competition;
  patch(find("#title"), title);
  patch(find("#deadline"), deadlineOf(competition));
  patch(find("#summary"), summary);
  const students = member?.students ?? [];
  patch(find("#rules"), [
    ["Languages", languages.map(languageName).join(", ")],
    ["Packages", packages?.join(", ")],
    ["A submission", `At most ${count(uploads.files, "file")} and ${bytes(uploads.size)}`],
    ["Each hour", `At most ${count(uploads.per_hour, "submission")}`],
    ["Your team", students[0]?.team ? `${member?.name}: ${students.map((student) => student.name).join(", ")}` : ""],
  ].flatMap(([term, text]) => (text ? [h("dt", {}, term), h("dd", {}, text)] : [])));
  find("#disqualified").hidden = disqualified === null;
  patch(find("#disqualified"), `You are disqualified from this competition${disqualified ? `: ${disqualified}` : "."}`);
  find("#closed").hidden = open && disqualified === null;
  patch(find("#closed"), open ? "You cannot submit while you are disqualified." : "Submissions are closed.");
  find("#upload-fields", HTMLFieldSetElement).disabled = !open || disqualified !== null;
  find("#to-leaderboard", HTMLAnchorElement).search = query({ competition: name });
  showCommand(find("#submit-command"), `agon submit AGENT --url ${serverAddress()} --competition ${name}`);
  showCommand(find("#join-command"), `agon join ${serverAddress()} AGENT --competition ${name}`);
}

fill(find("#work"), versions.elements);
find("#terminal").before(games.element);
setUpUpload(() => ({ competition: menu.value, limits }), () => refresh().then(() => versions.reveal()));

const refresh = watchClass("student", 5000, (overview, signal) => {
  const competition = chooseCompetition(menu, overview.competitions);
  settings.set({}, { replace: true });
  limits = overview.uploads;
  describe(competition, overview);
  return Promise.all([versions.load(competition.name, undefined, signal), games.load(competition, undefined, signal)]);
});
