// Shows a dataset in a dialog, as a table whose values link to their cells.
import { createButton, createElement, createLink, getById } from "./dom.js";
import { copySheets, downloadSheets } from "./export.js";
import { addressHandlers, setAddress } from "./navigation.js";
import { fillList } from "./outline.js";
import { data } from "./report.js";

const dialog = getById("dataset");
const getDatasetAddress = (dataset) => `dataset-${dataset.name}`;

function createValueCell(value, cell) {
  const isNumber = /^-?[\d.]+$/.test(value);
  // A leading apostrophe only protects text from a spreadsheet.
  const text = isNumber ? value.replace(/\d+/, (digits) => BigInt(digits).toLocaleString("en")) : value.replace(/^'/, "");
  return createElement("td", isNumber ? "figure" : "", cell >= 0 && text ? createLink("", data.cellIds[cell], text) : text);
}

function buildDatasetView(dataset) {
  const header = createElement("tr", "", ...dataset.header.map((name) => createElement("th", "", name)));
  const rows = dataset.rows.map((row, index) =>
    createElement("tr", "", ...row.map((value, column) => createValueCell(value, dataset.cells[index][column]))),
  );
  return [
    createElement(
      "div",
      "title",
      createElement("h2", "", dataset.name),
      createButton("action", () => copySheets([dataset]), "Copy"),
      createButton("action", () => downloadSheets([dataset], dataset.name), "CSV"),
      createButton("action", () => dialog.requestClose(), "Close"),
    ),
    ...dataset.warnings.map((warning) => createElement("p", "mismatch", warning)),
    createElement("table", "", createElement("thead", "", header), createElement("tbody", "", ...rows)),
  ];
}

fillList("datasets", data.datasets.map((dataset) => createLink("", getDatasetAddress(dataset), `${dataset.name} (${dataset.rows.length})`)));

addressHandlers.push((address) => {
  const dataset = data.datasets.find((other) => getDatasetAddress(other) === address);
  if (dataset) {
    dialog.replaceChildren(...buildDatasetView(dataset));
    dialog.showModal();
  } else {
    dialog.close();
  }
  return Boolean(dataset);
});
dialog.addEventListener("cancel", () => setAddress(""));
