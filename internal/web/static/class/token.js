// Keeps the caller's token: for this tab, or on this device if they ask.

const key = "token";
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

let current = stores.map((store) => withStore(store, (s) => s.getItem(key))).find(Boolean) ?? "";

export const token = () => current;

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

/** Forgets the token in use. One that another tab asked to stay is left, unless all is true. */
export function forgetToken(all = false) {
  for (const store of stores) withStore(store, (s) => (all || s.getItem(key) === current) && s.removeItem(key));
  current = "";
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
