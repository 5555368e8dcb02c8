// Edits a machine beside its diagram. Until it is edited, it is the agent that it started from.
import { fill, find, h, toast } from "../lib/dom.js";
import { count } from "../lib/numbers.js";
import { Diagram } from "./diagram.js";
import { Editor } from "./editor.js";
import { withEntrant } from "./entrants.js";
import { roles, saveText } from "./parts.js";
import { candidate, favourite } from "./seats.js";

/** @import { Drawing, Game, Page, Values, View } from "./types.js" */

const [mine, starter] = ["@mine", "@starter"];

/**
 * @param {Page} page
 * @returns {View}
 */
export function machineView(page) {
  const editor = new Editor(find("#machine-editor"), "The machine's file", (text) => page.go({ mine: text }, { replace: Boolean(page.values().mine) }));
  const menu = find("#template", HTMLSelectElement);
  /** @type {{game: Game, spec: string, role: number, file: string} | undefined} */
  let shown;

  menu.addEventListener("change", () => {
    if (page.values().mine) toast("Back returns to your edits.");
    page.go({ agent: menu.value, mine: "" });
  });
  find("#save-machine").addEventListener("click", () => saveText(editor.text, shown?.file ?? "mine.yaml"));
  for (const button of find("#uses").querySelectorAll("button")) {
    button.addEventListener("click", () => {
      if (!shown) return;
      const { game, spec, role } = shown;
      const asOpponent = { opponent: spec, role: roles[game.symmetric ? 0 : 1 - role] };
      /** @type {Record<string, Values>} */
      const uses = { match: { [roles[role]]: spec }, tournament: { agents: withEntrant(game, page.values().agents, spec) }, hand: asOpponent, reply: asOpponent };
      page.go({ view: button.value, ...uses[button.value], ...(spec === mine && { mine: editor.text }) });
    });
  }

  return {
    showProblem(problem) {
      if (problem.field !== "mine") return false;
      editor.text = page.values().mine;
      editor.mark([problem]);
      return true;
    },

    async show(game, ask) {
      const values = page.values();
      const templates = game.agents.filter((agent) => agent.file && !agent.spec.startsWith("@"));
      const from = values.mine ? mine : values.agent || favourite(templates, 0) || starter;
      fill(menu, values.mine && h("option", { value: mine }, "Your own edits"),
        templates.map(({ spec, description }) => h("option", { value: spec, title: description }, spec)),
        h("option", { value: starter }, "A plain copycat"));
      menu.value = from;
      const spec = from === starter ? mine : from;
      const answer = await ask("machine", { agent: spec, mine: from === starter ? game.starter : values.mine });
      /** @type {Drawing[]} */
      const drawings = answer.drawings;
      shown = { game, spec, role: roles.indexOf(drawings[0].role), file: spec === mine ? answer.files.at(-1).name : "mine.yaml" };
      editor.text = answer.source;
      editor.mark(answer.notes.map((/** @type {string} */ note) => {
        const [, line = 0, message = note] = /:(\d+)(?::\d+)?: warning: (.*)/.exec(note) ?? [];
        return { line: Number(line), message, warning: true };
      }));
      const { states, role } = drawings[0];
      const facts = [states.length > 0 && ` · ${count(states.length, "state")}`, !game.symmetric && drawings.length === 1 && ` · only as ${role}`];
      fill(find("#machine-name"), candidate(game, spec)?.name ?? "mine", h("span", { class: "muted" }, facts));
      // Roles that differ only in their types often have the same diagram.
      const distinct = drawings[0].svg === drawings[1]?.svg ? [drawings[0]] : drawings;
      fill(find("#machine-drawings"), distinct.map((drawing) => h("div", {}, distinct.length > 1 && h("h3", {}, `As ${drawing.role}`), new Diagram(drawing).element)));
      return { ...answer, notes: [] };
    },
  };
}
