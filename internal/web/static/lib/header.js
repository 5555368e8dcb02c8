// Binds the buttons in every page's header: the theme switch and the list of keys.
import { onKey, showKeys } from "./keys.js";
import { switchTheme } from "./theme.js";

onKey("?", "List the keys", showKeys, "#help");
onKey("T", "Switch the theme", switchTheme, "#theme");
