// Binds a form to the address, so that whatever is on show can be bookmarked, and Back and Forward work.
import { Problem, wasCancelled } from "./api.js";
import { h } from "./dom.js";

/** @typedef {Record<string, string>} Values */
/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

/** A longer address would be refused or cut by some browsers and mail programs. */
const maxAddress = 32_000;

/** Returns a seed that is easy to retype. */
export function freshSeed() {
  return String(crypto.getRandomValues(new Uint32Array(1))[0] % 1_000_000);
}

/**
 * Each named control is a key of the address, and its value in the HTML is the default. A hidden input
 * holds a value with no control, and form="ID" joins a control that is elsewhere. A blank "seed" is
 * filled in. Changing a control marked data-view makes no entry in the history.
 */
export class Settings {
  /**
   * Reads the address. Fill the form's menus first, and then draw the page from values().
   * @param {HTMLFormElement} form
   * @param {(name: string) => unknown} changed gets the name of the control that the user changed,
   *   or "" after Back, Forward or a submit, when any may have
   */
  constructor(form, changed) {
    this.form = form;
    /** @type {Values} */
    this.defaults = Object.fromEntries(this.#controls().filter(hasValue).map((c) => [c.name, read(c)]));
    /** Whether the address holds every value. The longest are left out of one that would be too long. */
    this.fits = true;
    this.#load();
    document.addEventListener("change", ({ target }) => {
      const control = this.#controls().find((c) => c === target);
      if (!control) return;
      this.set({}, { replace: "view" in control.dataset });
      changed(control.name);
    });
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.set({});
      changed("");
    });
    addEventListener("popstate", () => {
      if (location.search === this.#search) return; // only the fragment changed
      this.#load();
      changed("");
    });
  }

  #search = "";
  /** @type {HTMLElement | undefined} */
  #error;

  #controls() {
    return /** @type {Control[]} */ ([...this.form.elements].filter((e) => e.matches(":is(input, select)[name]:not([type=file])")));
  }

  #load() {
    this.set({ ...this.defaults, ...Object.fromEntries(new URLSearchParams(location.search)) }, { replace: true });
  }

  /**
   * Returns the values of the controls that are not disabled: all of them, or those named.
   * @param {...string} names
   * @returns {Values}
   */
  values(...names) {
    const wanted = this.#controls().filter((c) => hasValue(c) && !c.matches(":disabled") && (names.length === 0 || names.includes(c.name)));
    return Object.fromEntries(wanted.map((c) => [c.name, read(c)]));
  }

  /**
   * Changes controls and the address, and does not call back.
   * @param {Values} values
   * @param {{replace?: boolean}} [options] replace makes no entry in the history
   */
  set(values, { replace = false } = {}) {
    for (const control of this.#controls()) {
      if (Object.hasOwn(values, control.name)) write(control, values[control.name]);
      if (control.name === "seed" && !control.value.trim()) control.value = freshSeed();
    }
    const pairs = Object.entries(this.values()).filter(([name, value]) => value !== "" || this.defaults[name]);
    this.fits = encode(pairs).length <= maxAddress;
    while (encode(pairs).length > maxAddress) {
      const lengths = pairs.map(([, value]) => value.length);
      pairs.splice(lengths.indexOf(Math.max(...lengths)), 1);
    }
    const address = new URL(location.pathname + encode(pairs), location.href);
    if (address.search !== location.search) history[replace ? "replaceState" : "pushState"](null, "", address);
    this.#search = address.search;
  }

  /**
   * Shows a Problem beside its field, or else at the top of the form. It ignores a cancelled request,
   * and throws anything else, which is a bug.
   * @param {unknown} error
   */
  showError(error) {
    if (wasCancelled(error)) return;
    if (!(error instanceof Problem)) throw error;
    this.clearError();
    const control = this.#controls().find((c) => c.name === error.field);
    const field = control?.closest(".field, .check, fieldset");
    const text = (error.line ? `Line ${error.line}: ` : "") + error.message;
    const id = `${this.form.getAttribute("id") ?? "form"}-error`;
    this.#error = h("span", { id, role: "alert", class: field ? "error" : "notice error" }, text);
    if (control && field) {
      control.setAttribute("aria-invalid", "true");
      control.setAttribute("aria-describedby", id);
      control.closest("details")?.setAttribute("open", "");
      field.append(this.#error);
    } else {
      this.form.prepend(this.#error);
    }
  }

  clearError() {
    this.#error?.remove();
    for (const control of this.#controls().filter((c) => c.hasAttribute("aria-invalid"))) {
      control.removeAttribute("aria-invalid");
      control.removeAttribute("aria-describedby");
    }
  }
}

/**
 * Leaves alone the punctuation of lists and parameters, so that people can read the address.
 * @param {[string, string][]} pairs
 */
function encode(pairs) {
  const query = String(new URLSearchParams(pairs)).replace(/%(2C|3A|2F)/g, decodeURIComponent);
  return query && `?${query}`;
}

/** @param {Control} control */
function hasValue(control) {
  return control.type !== "radio" || control.matches(":checked");
}

/** @param {Control} control */
function read(control) {
  return control.type === "checkbox" ? String(control.matches(":checked")) : control.value;
}

/**
 * @param {Control} control
 * @param {string} value
 */
function write(control, value) {
  if (control instanceof HTMLInputElement && (control.type === "checkbox" || control.type === "radio")) {
    control.checked = control.type === "radio" ? control.value === value : /^(true|yes|on|1)$/i.test(value);
    return;
  }
  // A value that the menu lacks is kept, so that the server can say what is wrong with it.
  if (control instanceof HTMLSelectElement && value && ![...control.options].some((o) => o.value === value)) control.add(new Option(value, value));
  if (control.value !== value) control.value = value;
}
