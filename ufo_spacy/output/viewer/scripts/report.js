// The report's data, and the element and the address of each cell, table, phrase and paragraph.
import { getById, main } from "./dom.js";

/** Each list is parsed on first use. */
export const data = new Proxy({}, { get: (cache, name) => (cache[name] ??= JSON.parse(getById(`data-${name}`)?.textContent ?? "[]")) });

export const cellElements = [];
for (const cell of main.querySelectorAll("td")) cellElements[cell.dataset.cell] = cell;

/** A phrase has several elements if another one interrupts it. */
export const phraseElements = data.phrases.map(() => []);
for (const mark of main.querySelectorAll("mark")) phraseElements[mark.dataset.phrase].push(mark);

export function getAddress(element) {
  const { cell, phrase, table } = element.dataset;
  if (cell) return data.cellIds[cell];
  if (phrase) return data.phrases[phrase].id;
  return table ? data.tables[table].id : element.id;
}

/** Ids from the filing are looked up in the data, so that none becomes an element's id. */
export function findElement(address) {
  const hasAddress = (item) => item.id === address;
  return (
    cellElements[data.cellIds.indexOf(address)] ??
    phraseElements[data.phrases.findIndex(hasAddress)]?.[0] ??
    main.querySelector(`[data-table="${data.tables.findIndex(hasAddress)}"]`) ??
    (main.contains(getById(address)) ? getById(address) : null)
  );
}
