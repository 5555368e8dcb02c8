// Keeps the caller's token: for this tab, or on this device if they ask.

const key = "token";
/** Under this key the device keeps a mark of its last signing out, and each tab the mark that it knows of. */
const markKey = "signed-out";
const stores = /** @type {const} */ (["sessionStorage", "localStorage"]);

/**
 * @template T
 * @param {(typeof stores)[number]} store
 * @param {(storage: Storage) => T} use
 */
function withStore(store, use) {
  try {
    return use(window[store]);
  } catch {
    return undefined; // Storage is forbidden, so the token lasts for this page only.
  }
}

let knownMark = withStore("sessionStorage", (s) => s.getItem(markKey));

/** Reports whether any tab has signed out since this one last looked, and if so forgets this tab's token. */
function catchUp() {
  const mark = withStore("localStorage", (s) => s.getItem(markKey));
  if (!mark || mark === knownMark) return false;
  knownMark = mark;
  withStore("sessionStorage", (s) => {
    s.removeItem(key);
    s.setItem(markKey, mark);
  });
  return true;
}

// This tab may have been closed, asleep or on another site at the time.
catchUp();
let current = stores.map((store) => withStore(store, (s) => s.getItem(key))).find(Boolean) ?? "";
let leaving = false;

export const token = () => current;

/** Reports whether this tab has signed out, and only waits for the page to load again. Nothing may keep it open then. */
export const isLeaving = () => leaving;

/**
 * @param {string} text a token or a link with one, and whatever blanks a mail program put in it
 * @param {boolean} stay
 */
export function keepToken(text, stay) {
  const bare = text.replace(/[\s\p{Cf}]/gu, "");
  // Escaped, anything is fit for a header, and the server can say that it is wrong.
  current = encodeURIComponent((bare.match(/#token=([^&]*)/)?.[1] ?? bare).slice(0, 200)).replace(/%(2B|2F|3D)/g, decodeURIComponent);
  withStore("sessionStorage", (s) => s.removeItem(key));
  withStore(stay ? "localStorage" : "sessionStorage", (s) => s.setItem(key, current));
}

/** Forgets the token in use. One that another tab asked to stay is left. */
export function forgetToken() {
  for (const store of stores) withStore(store, (s) => s.getItem(key) === current && s.removeItem(key));
  current = "";
}

/** Signs out every tab of this browser. */
export function signOut() {
  // The page is asked about unsaved work first, since there is no way back afterwards.
  const isSaved = dispatchEvent(new Event("beforeunload", { cancelable: true }));
  if (!isSaved && !confirm("Sign out, and lose what you have not saved?")) return;
  for (const store of stores) withStore(store, (s) => s.removeItem(key));
  withStore("localStorage", (s) => s.setItem(markKey, crypto.getRandomValues(new Uint32Array(2)).join()));
  leave();
}

/** Loads the page again with no token. It is hidden at once, since the server may be slow. */
function leave() {
  leaving = true;
  current = "";
  document.body.style.display = "none";
  location.reload();
}

/** Takes a token out of the address, and reports whether there was one. */
export function takeLink() {
  const { hash } = location;
  if (!hash.startsWith("#token=")) return false;
  history.replaceState(null, "", location.pathname + location.search);
  keepToken(hash, false);
  return true;
}

takeLink();
// Capturing puts this ahead of the polls, which start when the page comes back into view.
for (const event of ["storage", "pageshow", "visibilitychange"]) addEventListener(event, () => catchUp() && leave(), { capture: true });
