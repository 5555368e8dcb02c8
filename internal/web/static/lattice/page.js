// Keeps the form, the address, the run and the screen in step.
import { Problem } from "../lib/api.js";
import { showCommand } from "../lib/command.js";
import { fill, find } from "../lib/dom.js";
import { Settings } from "../lib/form.js";
import { Cells, pack } from "./cells.js";
import { startKeys, viewKeys } from "./model.js";
import { showChoice, showCounts, showLook } from "./panels.js";
import { Plot } from "./plot.js";
import { presets } from "./presets.js";
import { Run, lastStep } from "./run.js";
import { Stage } from "./stage.js";

/** @import { Values } from "../lib/form.js" */
/** @import { Answer, Choice, Refusal, Request } from "./link.js" */
/** @import { Model } from "./model.js" */
/** @import { Point } from "./tiling.js" */

/** Safari refuses to change the address much more often. */
const addressMilliseconds = 400;

export class Page {
  stage = new Stage(find("#cells", HTMLCanvasElement), () => this.#moved());
  run = new Run(this);
  /** Whether a field holds something that is yet to be entered, and must stay out of the address. */
  typing = false;
  /** @type {number[]} Each strategy's cells. */
  counts = [];

  #plot = new Plot(find("#plot"), (step) => this.goTo(step));
  /** @type {Values} The form as the server last accepted it. */
  #accepted = {};
  /** The field to blame for a refusal that names none. */
  #touched = "";
  /** @type {number | undefined} */
  #absorbedAt;
  #addressTimer = 0;
  #edits = 0;

  /** @param {Model} model */
  constructor(model) {
    this.model = model;
    this.settings = new Settings(model.form, (name) => (name ? this.change(name) : this.load()));
    this.#explain(undefined);
    this.load();
  }

  /** Shows what the address holds. */
  load() {
    const { step, delay, view, cell } = this.settings.values(...viewKeys);
    const [zoom, u, v] = numbers(view, 3) ?? [1, 0.5, 0.5];
    Object.assign(this.stage.camera, { zoom: Math.max(1, Math.min(zoom, 1000)), focus: [u, v] });
    this.stage.selected = /** @type {Point | undefined} */ (numbers(cell, 2)?.map(Math.floor));
    this.run.delay = Math.max(1, Math.min(Number(delay) || 50, 5000));
    this.#touched = "";
    this.run.play(false);
    this.#open(Math.floor(Number(step)) || 0, true);
  }

  /** Acts on a change of one setting. @param {string} name */
  change(name) {
    const follows = this.model.consequences(name);
    if (Object.keys(follows).length > 0) this.settings.set(follows, { replace: true });
    this.#touched = name;
    if (startKeys.includes(name)) this.#open(0, true);
    else if (name === "palette") this.#open(this.run.goal, true);
    else if (find("#carry", HTMLInputElement).checked && this.run.step > 0) this.#restartFromScreen({});
    else this.#open(this.run.goal, !this.run.running);
  }

  /** Changes settings as a user would. @param {Values} values The first is the one that counts as changed. */
  set(values) {
    this.settings.set(values);
    this.change(Object.keys(values)[0]);
  }

  /** @param {Values} values */
  preset(values) {
    const { seed, palette } = this.settings.values();
    this.settings.set({ ...this.settings.defaults, seed, palette, ...values });
    this.load();
    this.run.play(true);
  }

  /** @param {number} step @param {boolean} firm */
  #open(step, firm) {
    this.model.arrange();
    try {
      this.run.open(this.model.start(this.settings.values(), this.settings.defaults), step, firm);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.run.release();
      this.refused({ field: error.field, message: error.message });
    }
  }

  /** @param {number} step */
  goTo(step) {
    this.run.play(false);
    this.run.seek(step);
  }

  /** @param {Point | undefined} cell */
  select(cell) {
    this.stage.selected = cell;
    if (cell) this.run.play(false);
    this.run.refresh();
  }

  beginEdit() {
    this.#edits++;
    this.stage.payoffs = undefined;
    this.run.hold();
  }

  /** @param {boolean} kept */
  endEdit(kept) {
    // The cells were made under the settings last accepted, and a field that is in error would lose them.
    if (kept) this.#restartFromScreen(this.model.form.querySelector("[role=alert]") ? this.#accepted : {});
    else this.run.release();
  }

  /** @param {Values} values */
  async #restartFromScreen(values) {
    if (!this.stage.cells) return;
    this.beginEdit();
    const edit = this.#edits;
    const cells = await pack(new Blob([this.stage.cells.toRLE()]));
    if (edit === this.#edits) this.startFrom(cells, values);
  }

  /** Begins at step 0 from a packed pattern file. @param {string} cells @param {Values} values */
  startFrom(cells, values) {
    this.#touched = "init";
    this.settings.set({ ...values, init: "own", step: "0", cells });
    this.#open(0, true);
  }

  wants() {
    const { cells, selected } = this.stage;
    return { payoffs: this.stage.payoffWindow(), explain: selected && cells?.has(...selected) && !this.run.running ? selected : undefined };
  }

  /** @param {Answer} answer @param {Request} request */
  show(answer, request) {
    const { stage, run } = this;
    if (answer.look) {
      if (JSON.stringify(answer.look) !== JSON.stringify(stage.cells?.look)) {
        stage.hold(new Cells(answer.look));
        showLook(answer.look);
      }
      if (!run.replacing) this.#accept();
    }
    const { cells } = stage;
    if (!cells) return;
    cells.unpack(answer.body);
    stage.payoffs = answer.payoffs && request.payoffs && { window: request.payoffs, texts: answer.payoffs };
    stage.copied = answer.choice?.block.find((place) => place.copied)?.cell;
    if (stage.selected && (run.running || !cells.has(...stage.selected))) stage.selected = undefined;
    stage.draw();
    if (answer.choice || !this.wants().explain) this.#explain(answer.choice);
    showCounts(cells.look, answer);
    showCommand(find("#command"), answer.command);
    this.#plot.draw(cells.look, answer);
    this.counts = answer.counts;
    this.#absorbedAt = answer.absorbed_at;
    this.changed();
  }

  /** @param {Choice | undefined} choice */
  #explain(choice) {
    showChoice(this.stage.cells?.look, choice, this.run.step > 0 && this.stage.payoffs !== undefined, () => this.select(undefined));
  }

  #accept() {
    const values = this.settings.values();
    this.#accepted = Object.fromEntries(Object.entries(values).filter(([name]) => !viewKeys.includes(name)));
    this.settings.clearError();
    find("#own-start").hidden = !values.cells;
    find("#colorblind", HTMLInputElement).checked = values.palette === "colorblind";
    const matches = presets.map((preset) => Object.entries({ ...this.settings.defaults, ...preset.values })
      .every(([name, value]) => [...viewKeys, "seed", "palette"].includes(name) || (values[name] ?? value) === value));
    const shown = matches.indexOf(true);
    [...find("#presets").children].forEach((button, i) => button.setAttribute("aria-pressed", String(i === shown)));
    fill(find("#caption"), presets[shown]?.caption);
    find("#caption").hidden = shown < 0;
  }

  /** @param {Refusal} refusal */
  refused(refusal) {
    this.settings.showError(new Problem({ ...refusal, field: refusal.field ?? this.#touched }));
    this.model.form.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
    if (!this.run.start) this.run.play(false);
  }

  /** Shows the state of the run, and soon puts it in the address. */
  changed() {
    const { running, lost, working, goal, step, delay } = this.run;
    find("#play").classList.toggle("running", running);
    say(find("#play span"), running ? "Pause" : "Start");
    say(find("#delay-text"), `${delay} ms a step`);
    say(find("#status"),
      lost
      || (working && "Working…")
      || (!this.run.start && !this.run.replacing && "A setting needs mending first.")
      || (step === lastStep && "This is the lab's last step")
      || (goal > step + 1 && `Going to step ${goal}…`)
      || (this.#absorbedAt !== undefined && `Nothing changes after step ${this.#absorbedAt}`) || "");
    if (!this.#addressTimer) this.#addressTimer = setTimeout(() => this.#writeAddress(), running ? addressMilliseconds : addressMilliseconds / 3);
  }

  #moved() {
    const { stage } = this;
    if (String(stage.payoffWindow()) !== String(stage.payoffs?.window)) this.run.refresh();
    this.changed();
  }

  #writeAddress() {
    const { camera: { zoom, focus }, selected, cells } = this.stage;
    this.#addressTimer = 0;
    if (this.typing || !cells) return;
    const view = zoom > 1 ? [zoom, ...focus].map((x) => Number(x.toPrecision(4))).join() : "";
    this.settings.set({ step: String(this.run.goal), delay: String(this.run.delay), view, cell: selected?.join() ?? "" }, { replace: true });
    find("#too-long").hidden = this.settings.fits;
  }
}

/** @param {HTMLElement} element @param {string} text */
function say(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Reads a list of so many numbers, if that is what the text is. @param {string} text @param {number} count */
function numbers(text, count) {
  const list = text.split(",").map(Number);
  return list.length === count && list.every(Number.isFinite) ? list : undefined;
}
