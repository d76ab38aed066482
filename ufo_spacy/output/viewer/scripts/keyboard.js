// Keyboard control. Each table is one Tab stop, and the arrow keys move within it.
import { focusElement, getById, main, panel } from "./dom.js";
import { setNavigationOpen } from "./navigation.js";
import { openAdjacentResult, resultBlock, searchInput } from "./search.js";
import { selectedElement, selectElement } from "./selection.js";

// Safari sends the key that ends a composition after `compositionend`, with this code.
const IME_KEY_CODE = 229;

for (const table of main.querySelectorAll(".grid > table")) {
  const first = table.querySelector("td[class]");
  if (first) first.tabIndex = 0;
}

function findAdjacentCell(cell, key) {
  const getFilledCells = (row) => [...row.cells].filter((other) => other.hasAttribute("class"));
  const step = key === "ArrowLeft" || key === "ArrowUp" ? -1 : 1;
  if (key === "ArrowLeft" || key === "ArrowRight") {
    const cells = getFilledCells(cell.parentNode);
    return cells[cells.indexOf(cell) + step];
  }
  const rows = [...cell.closest("table").rows].map(getFilledCells).filter((row) => row.length);
  const row = rows[rows.findIndex((other) => other.includes(cell)) + step];
  const getDistance = (other) => Math.abs(other.offsetLeft - cell.offsetLeft);
  return row?.sort((a, b) => getDistance(a) - getDistance(b))[0];
}

function handleEscape(target) {
  setNavigationOpen(false);
  if (main.contains(target)) selectElement(null);
  else focusElement(selectedElement ?? main);
}

/** Returns the action for a key, if it has one. */
function findKeyAction({ key, target, shiftKey }) {
  if (key === "Escape") return () => handleEscape(target);
  if (key === "/" && target !== searchInput) return () => searchInput.select();
  if (key === "Enter" && (target === searchInput || target === resultBlock)) return () => openAdjacentResult(shiftKey ? -1 : 1);
  if (key === "Enter" && target.matches("main :is(mark, td, .marker)")) {
    return () => {
      selectElement(target);
      focusElement(panel);
    };
  }
  const cell = key.startsWith("Arrow") && target.matches("main td") && findAdjacentCell(target, key);
  if (!cell) return null;
  return () => {
    focusElement(cell);
    cell.scrollIntoView({ block: "nearest", inline: "end" });
  };
}

document.addEventListener("keydown", (event) => {
  const isReserved = event.altKey || event.ctrlKey || event.metaKey || getById("dataset").open;
  if (isReserved || event.isComposing || event.keyCode === IME_KEY_CODE) return;
  const action = findKeyAction(event);
  if (!action) return;
  event.preventDefault();
  action();
});
