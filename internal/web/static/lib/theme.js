const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");

function isDark() {
  return root.dataset.theme ? root.dataset.theme === "dark" : system.matches;
}

export function switchTheme() {
  root.dataset.theme = isDark() ? "light" : "dark";
  try {
    localStorage.setItem("theme", root.dataset.theme);
  } catch {
    // Storage is forbidden, so the choice lasts for this page only.
  }
  dispatchEvent(new Event("themechange"));
}

/**
 * Calls back when the theme changes, as a canvas needs.
 * @param {() => void} redraw
 */
export function onTheme(redraw) {
  addEventListener("themechange", redraw);
  system.addEventListener("change", redraw);
}

/**
 * Returns a token's colour in the present theme, as "rgb(...)". It is too slow to call for every frame.
 * @param {string} token as in "--accent"
 */
export function colour(token) {
  const probe = root.appendChild(document.createElement("i"));
  probe.style.color = `var(${token})`;
  const value = getComputedStyle(probe).color;
  probe.remove();
  return value;
}
