// Signs in and out, and shows #page only to those whom it is for.
import { fill, find, h } from "../lib/dom.js";
import { patch } from "../lib/patch.js";
import { ask, session } from "./api.js";
import { poll } from "./poll.js";
import { keepToken, signOut, takeLink, token } from "./token.js";

/** @import { Overview, Role } from "./types.js" */

const refusal = "This class does not know that token. Check that you copied all of it. If it has been reissued, only the new one works.";

function signInForm() {
  return h("form", { id: "sign-in", class: "card", hidden: true },
    h("h1", {}, "Sign in"),
    h("p", { class: "muted" }, "Students get their token from the instructor. The instructor’s is printed when the class is first served."),
    h("p", { id: "sign-in-error", class: "notice error", role: "alert", hidden: true }),
    h("label", { class: "field" }, h("span", {}, "Token"), h("input", { id: "token", type: "password", required: true, autocomplete: "off" })),
    h("label", { class: "check" }, h("input", { id: "stay", type: "checkbox" }), "Stay signed in on this device"),
    h("button", { id: "sign-in-submit", class: "primary" }, "Sign in"));
}

/**
 * Calls show with the overview, again and again, once the caller may see the page. It returns a function that does so at once.
 * @param {Role | "anyone"} audience
 * @param {number} pause in ms
 * @param {(overview: Overview, signal: AbortSignal) => unknown} show
 */
export function watchClass(audience, pause, show) {
  const [page, form, account] = [find("#page"), signInForm(), h("div", { id: "account" })];
  const elsewhere = h("p", { id: "elsewhere", class: "card", hidden: true });
  page.before(form, elsewhere);
  find("#help").before(account);
  const [field, error] = [find("#token", HTMLInputElement), find("#sign-in-error")];
  /** The token for which the page was drawn. */
  let drawnFor = "";

  const refresh = poll(pause, async (signal) => {
    /** @type {Overview} */
    const overview = await ask("/api/class", undefined, signal);
    const { role, member } = overview;
    // Nothing of one caller's may be left for the next.
    if (drawnFor && token() && drawnFor !== token()) return location.reload();
    const admitted = audience === "anyone" ? role !== "stranger" || overview.competitions.length > 0 : role === audience;
    const wasHidden = form.hidden;
    page.hidden = !admitted;
    form.hidden = role !== "stranger" || (admitted && error.hidden === true);
    if (wasHidden && !form.hidden) field.focus();
    elsewhere.hidden = admitted || role === "stranger";
    patch(elsewhere, h("span", {}, `You are signed in as ${member ? "a student" : "the instructor"}. `, h("a", { href: `/${role}` }, "Go to your page"), ", or sign out to use another token."));
    patch(account, role !== "stranger" && [
      h("bdi", { id: "who" }, (overview.student ?? member)?.name ?? "Instructor"),
      h("button", { id: "sign-out", type: "button", class: "quiet", onclick: signOut }, "Sign out"),
    ]);
    if (!admitted) return;
    drawnFor = token() || drawnFor;
    await show(overview, signal);
  });

  function signIn() {
    error.hidden = true;
    refresh();
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    keepToken(field.value, find("#stay", HTMLInputElement).checked);
    field.value = "";
    signIn();
  });
  // This comes before hashchange, and before a form of settings rewrites the address.
  addEventListener("popstate", () => takeLink() && signIn(), { capture: true });
  session.addEventListener("refused", () => {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    fill(error, refusal);
    error.hidden = false;
    refresh();
  });
  refresh();
  return refresh;
}
