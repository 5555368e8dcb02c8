// Keeps the form, the address, the run and the screen in step.
import { Problem } from "../lib/api.js";
import { showCommand } from "../lib/command.js";
import { fill, find } from "../lib/dom.js";
import { Settings } from "../lib/form.js";
import { patch } from "../lib/patch.js";
import { Cells, pack } from "./cells.js";
import { startKeys, viewKeys } from "./model.js";
import { showChoice, showCounts, showLook } from "./panels.js";
import { Plot } from "./plot.js";
import { presets } from "./presets.js";
import { Run, lastStep } from "./run.js";
import { Renderer } from "./renderer.js";

/** @import { Values } from "../lib/form.js" */
/** @import { Answer, Choice, ServerError, Request } from "./connection.js" */
/** @import { ModelForm } from "./model.js" */
/** @import { Point } from "./tiling.js" */

/** Safari refuses to change the address much more often. */
const addressMilliseconds = 400;

export class Page {
  renderer = new Renderer(find("#cells", HTMLCanvasElement), () => this.#moved());
  run = new Run(this);
  /** Whether a field holds something that is yet to be entered, and must stay out of the address. */
  typing = false;
  /** @type {number[]} Each strategy's cells. */
  counts = [];

  #plot = new Plot(find("#plot"), (step) => this.goTo(step));
  /** @type {Values} The form as the server last accepted it. */
  #accepted = {};
  /** The field at which to show an error that names none. */
  #lastChanged = "";
  /** @type {number | undefined} */
  #absorbedAt;
  #addressTimer = 0;
  #edits = 0;

  /** @param {ModelForm} model */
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
    Object.assign(this.renderer.camera, { zoom: Math.max(1, Math.min(zoom, 1000)), focus: [u, v] });
    this.renderer.selected = /** @type {Point | undefined} */ (numbers(cell, 2)?.map(Math.floor));
    this.run.delay = Math.max(1, Math.min(Number(delay) || 50, 5000));
    this.#lastChanged = "";
    this.run.play(false);
    this.#open(Math.floor(Number(step)) || 0, true);
  }

  /** Acts on a change of one setting. @param {string} name */
  change(name) {
    const dependent = this.model.dependentValues(name);
    if (Object.keys(dependent).length > 0) this.settings.set(dependent, { replace: true });
    this.#lastChanged = name;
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

  /** @param {number} step @param {boolean} mustReach */
  #open(step, mustReach) {
    this.model.showFields();
    try {
      this.run.open(this.model.start(this.settings.values(), this.settings.defaults), step, mustReach);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      this.run.unfreeze();
      this.onError({ field: error.field, message: error.message });
    }
  }

  /** @param {number} step */
  goTo(step) {
    this.run.play(false);
    this.run.seek(step);
  }

  /** @param {Point | undefined} cell */
  select(cell) {
    this.renderer.selected = cell;
    if (cell) this.run.play(false);
    this.run.refresh();
  }

  beginEdit() {
    this.#edits++;
    this.renderer.payoffs = undefined;
    this.run.freeze();
  }

  /** @param {boolean} kept */
  endEdit(kept) {
    // The cells were made under the settings last accepted, and a field that is in error would lose them.
    if (kept) this.#restartFromScreen(this.model.form.querySelector("[role=alert]") ? this.#accepted : {});
    else this.run.unfreeze();
  }

  /** @param {Values} values */
  async #restartFromScreen(values) {
    if (!this.renderer.cells) return;
    this.beginEdit();
    const edit = this.#edits;
    const cells = await pack(new Blob([this.renderer.cells.toRLE()]));
    if (edit === this.#edits) this.startFrom(cells, values);
  }

  /** Begins at step 0 from a packed pattern file. @param {string} cells @param {Values} values */
  startFrom(cells, values) {
    this.#lastChanged = "init";
    this.settings.set({ ...values, init: "own", step: "0", cells });
    this.#open(0, true);
  }

  wantedDetails() {
    const { cells, selected } = this.renderer;
    return { payoffs: this.renderer.payoffWindow(), explain: selected && cells?.has(...selected) && !this.run.running ? selected : undefined };
  }

  /** @param {Answer} answer @param {Request} request */
  show(answer, request) {
    const { renderer, run } = this;
    if (answer.look) {
      if (JSON.stringify(answer.look) !== JSON.stringify(renderer.cells?.look)) {
        renderer.setCells(new Cells(answer.look));
        showLook(answer.look);
      }
      if (!run.replacing) this.#accept();
    }
    const { cells } = renderer;
    if (!cells) return;
    cells.unpack(answer.body);
    renderer.payoffs = answer.payoffs && request.payoffs && { window: request.payoffs, texts: answer.payoffs };
    renderer.copied = answer.choice?.block.find((place) => place.copied)?.cell;
    if (renderer.selected && (run.running || !cells.has(...renderer.selected))) renderer.selected = undefined;
    renderer.draw();
    if (answer.choice || !this.wantedDetails().explain) this.#explain(answer.choice);
    showCounts(cells.look, answer);
    showCommand(find("#command"), answer.command);
    this.#plot.draw(cells.look, answer);
    this.counts = answer.counts;
    this.#absorbedAt = answer.absorbed_at;
    this.changed();
  }

  /** @param {Choice | undefined} choice */
  #explain(choice) {
    showChoice(this.renderer.cells?.look, choice, this.run.step > 0 && this.renderer.payoffs !== undefined, () => this.select(undefined));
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

  /** @param {ServerError} error */
  onError(error) {
    this.settings.showError(new Problem({ ...error, field: error.field ?? this.#lastChanged }));
    this.model.form.querySelector("[role=alert]")?.scrollIntoView({ block: "nearest" });
    if (!this.run.start) this.run.play(false);
  }

  /** Shows the state of the run, and soon puts it in the address. */
  changed() {
    const { running, lost, working, goal, step, delay } = this.run;
    find("#play").classList.toggle("running", running);
    patch(find("#play span"), running ? "Pause" : "Start");
    patch(find("#delay-text"), `${delay} ms a step`);
    patch(find("#status"),
      lost
      || (working && "Working…")
      || (!this.run.start && !this.run.replacing && "A setting needs mending first.")
      || (step === lastStep && "This is the lab's last step")
      || (goal > step + 1 && `Going to step ${goal}…`)
      || (this.#absorbedAt !== undefined && `Nothing changes after step ${this.#absorbedAt}`) || "");
    if (!this.#addressTimer) this.#addressTimer = setTimeout(() => this.#writeAddress(), running ? addressMilliseconds : addressMilliseconds / 3);
  }

  #moved() {
    const { renderer } = this;
    if (String(renderer.payoffWindow()) !== String(renderer.payoffs?.window)) this.run.refresh();
    this.changed();
  }

  #writeAddress() {
    const { camera: { zoom, focus }, selected, cells } = this.renderer;
    this.#addressTimer = 0;
    if (this.typing || !cells) return;
    const view = zoom > 1 ? [zoom, ...focus].map((x) => Number(x.toPrecision(4))).join() : "";
    this.settings.set({ step: String(this.run.goal), delay: String(this.run.delay), view, cell: selected?.join() ?? "" }, { replace: true });
    find("#too-long").hidden = this.settings.fits;
  }
}

/** Reads a list of so many numbers, if that is what the text is. @param {string} text @param {number} count */
function numbers(text, count) {
  const list = text.split(",").map(Number);
  return list.length === count && list.every(Number.isFinite) ? list : undefined;
}
