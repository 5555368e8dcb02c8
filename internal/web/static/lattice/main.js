// Connects the buttons and the keys to the page.
import { fill, find, h } from "../lib/dom.js";
import { freshSeed } from "../lib/form.js";
import { onKey } from "../lib/keys.js";
import { bindFiles } from "./files.js";
import { ModelForm, completeAddress } from "./model.js";
import { Page } from "./page.js";
import { presets } from "./presets.js";
import { Tools } from "./tools.js";

const delays = [1, 2, 5, 10, 16, 33, 50, 100, 200, 500, 1000];
const zoomFactor = 1.6;

const firstVisit = location.search === "";
const model = new ModelForm(find("#settings", HTMLFormElement));
await model.fillMenus();
completeAddress();
const page = new Page(model);
const { run, renderer } = page;

bindPlayback();
bindTools();
bindForm();
bindFiles(page);
if (firstVisit && !matchMedia("(prefers-reduced-motion: reduce)").matches) run.play(true);

function bindPlayback() {
  onKey(" ", "Start or pause", () => run.play(!run.running), "#play");
  onKey(".", "Take a step", () => page.goTo(run.goal + 1), "#forward");
  onKey(",", "Go back a step", () => page.goTo(run.goal - 1), "#back");
  onKey("r", "Go back to the start", () => page.goTo(0), "#reset");

  const goTo = find("#go-to", HTMLInputElement);
  goTo.addEventListener("focus", () => run.play(false));
  goTo.addEventListener("change", () => {
    const digits = goTo.value.replaceAll(/[\s,]/g, "");
    page.goTo(/^\d+$/.test(digits) ? Number(digits) : run.step);
    goTo.blur();
  });

  const slider = find("#delay-slider", HTMLInputElement);
  slider.max = String(delays.length - 1);
  const showDelay = () => (slider.value = String(delays.findLastIndex((delay) => delay <= run.delay)));
  slider.addEventListener("input", () => {
    run.delay = delays[slider.valueAsNumber];
    page.changed();
  });
  showDelay();
  addEventListener("popstate", showDelay);
  fill(find("#presets"), presets.map(({ title, values }, i) => {
    const open = () => {
      page.preset(values);
      showDelay();
      find("#play").focus({ preventScroll: true }); // so that Space pauses
    };
    onKey(String(i + 1), title, open);
    return h("button", { type: "button", onclick: open }, title);
  }));
}

function bindTools() {
  const brush = find("#brush", HTMLSelectElement);
  const stamp = find("#stamp", HTMLSelectElement);
  /** @type {Tools} */
  const tools = new Tools(renderer, page, () => ({ draw: [[brush.selectedIndex]], stamp: model.stamps[stamp.selectedIndex]?.rows })[tools.tool] ?? []);
  const showTool = () => {
    tools.tool = find("#tools :checked", HTMLInputElement).value;
    for (const name of ["draw", "stamp"]) find(`[data-tool=${name}]`).hidden = name !== tools.tool;
    fill(find("#stamp-hint"), model.stamps[stamp.selectedIndex]?.description);
    renderer.canvas.dataset.mode = tools.tool;
  };
  fill(stamp, model.stamps.map(({ name }) => h("option", { selected: name === "glider" }, name)));
  stamp.addEventListener("change", showTool);
  find("#tools").addEventListener("change", () => {
    // The rarest strategy is the one that shows.
    brush.selectedIndex = page.counts.indexOf(Math.min(...page.counts));
    showTool();
  });
  showTool();
  for (const [key, tool, help] of [["i", "look", "Inspect cells"], ["d", "draw", "Draw cells"], ["s", "stamp", "Stamp a pattern"]]) {
    onKey(key, help, () => find(`#tools [value=${tool}]`).click());
  }
  find("#flood").addEventListener("click", () => {
    page.beginEdit();
    renderer.cells?.flood(brush.selectedIndex);
    page.endEdit(true);
  });

  const magnify = (/** @type {number} */ factor) => renderer.move((camera) => camera.magnify(factor, renderer.selected && camera.pixelOf(renderer.selected)));
  onKey("+", "Zoom in", () => magnify(zoomFactor), "#zoom-in");
  onKey("-", "Zoom out", () => magnify(1 / zoomFactor), "#zoom-out");
  onKey("0", "Show the whole lattice", () => magnify(0), "#fit");
  onKey("c", "Go to the cells, where the arrows and Enter work", () => renderer.canvas.focus());
  onKey("Escape", "Close a cell's reasons", () => page.select(undefined));
}

function bindForm() {
  const { form } = model;
  form.addEventListener("input", () => (page.typing = true));
  for (const type of ["change", "focusout"]) form.addEventListener(type, () => (page.typing = false));
  for (const slider of model.sliders()) {
    const name = slider.dataset.for ?? "";
    slider.addEventListener("input", () => {
      model.control(name).value = slider.value;
      page.change(name);
    });
    slider.addEventListener("change", () => page.settings.set({}));
  }
  onKey("n", "Draw a new seed", () => page.set({ seed: freshSeed() }), "#reseed");
  const colorblind = find("#colorblind", HTMLInputElement);
  colorblind.addEventListener("change", () => page.set({ palette: colorblind.checked ? "colorblind" : "" }));
  const addAgent = find("#add-agent", HTMLSelectElement);
  addAgent.addEventListener("change", () => {
    const listed = model.control("agents").value.trim();
    // One agent has nobody to compete with, so the first comes with a rival.
    const rival = addAgent.value === "random" ? "fictitious-play" : "random";
    page.set({ agents: [listed || rival, addAgent.value].join(listed.includes(";") ? ";" : ",") });
    addAgent.value = "";
  });
}
