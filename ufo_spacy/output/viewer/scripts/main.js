// The entry point. Each module attaches its own event listeners.
import "./datasets.js";
import "./keyboard.js";
import { restoreFromHistory } from "./navigation.js";

restoreFromHistory();
