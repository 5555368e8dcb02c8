// What every page has: the theme switch and the list of keys.
import { find } from "./dom.js";
import { onKey, showKeys } from "./keys.js";
import { switchTheme } from "./theme.js";

find("#theme").addEventListener("click", switchTheme);
find("#help").addEventListener("click", showKeys);
onKey("?", "List the keys", showKeys);
onKey("T", "Switch the theme", switchTheme);
