// The contents: the mismatches, and an outline that follows the section in view.
import { createElement, createLink, getById, main, truncateText } from "./dom.js";
import { setNavigationOpen } from "./navigation.js";
import { data } from "./report.js";

const outline = getById("outline");
const entriesByHeading = new Map([...outline.children].map((entry) => [getById(entry.hash.slice(1)), entry]));
const navigation = outline.closest("nav");

export function setCurrentEntry(list, entry) {
  list.querySelector(".current")?.classList.remove("current");
  entry.classList.add("current");
  const offset = entry.offsetTop - navigation.scrollTop;
  if (offset < 0 || offset > navigation.clientHeight - 40) navigation.scrollTop += offset - navigation.clientHeight / 2;
}

export function fillList(id, entries) {
  getById(id).append(...entries);
  getById(id).firstElementChild.append(` (${entries.length})`);
  getById(id).hidden = !entries.length;
}

fillList(
  "mismatches",
  data.phrases
    .filter((phrase) => phrase.mismatch)
    .map(({ id, text, mismatch }) =>
      createLink("entry", id, createElement("small", "", truncateText(mismatch.sentence, 40)), createElement("b", "", text), `, expected ${mismatch.expected}`),
    ),
);

for (const entry of outline.children) entry.title = entry.textContent;
main.addEventListener("scroll", () => {
  const top = main.getBoundingClientRect().top + 30;
  const heading = [...entriesByHeading.keys()].findLast((element) => element.parentNode.getBoundingClientRect().top <= top);
  if (heading && outline.checkVisibility()) setCurrentEntry(outline, entriesByHeading.get(heading));
});
getById("open-navigation").addEventListener("click", (event) => setNavigationOpen(event.target.ariaExpanded !== "true"));
main.addEventListener("focusin", () => setNavigationOpen(false));
