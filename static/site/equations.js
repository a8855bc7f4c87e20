// Filters the map as one types, and opens the step that a link points to. Without script the server filters.
const filter = document.getElementById("filter");
const openAll = document.getElementById("open-all");
const folds = [...document.querySelectorAll(".map details")];
const allOpen = () => folds.every((fold) => fold.open || fold.hidden);

function narrow() {
  const words = filter.value.toLowerCase().replaceAll("_", " ").split(/\s+/).filter(Boolean);
  for (const item of document.querySelectorAll("[data-search]")) {
    item.hidden = !words.every((word) => item.dataset.search.includes(word));
  }
  const found = "[data-search]:not([hidden])";
  for (const group of document.querySelectorAll("[data-group]")) group.hidden = !group.querySelector(found);
  for (const fold of folds) fold.open = words.length > 0;
  document.getElementById("nothing-found").hidden = Boolean(document.querySelector(found));
}

function openLinkedStep() {
  const step = document.getElementById(location.hash.slice(1));
  const fold = step?.closest("details");
  if (!fold) return;
  fold.open = true;
  step.scrollIntoView();
}

if (filter) {
  document.querySelector("[data-without-script]").hidden = true;
  openAll.hidden = false;
  openAll.addEventListener("click", () => {
    const open = !allOpen();
    for (const fold of folds) fold.open = open;
  });
  for (const fold of folds) {
    fold.addEventListener("toggle", () => (openAll.textContent = openAll.dataset[allOpen() ? "close" : "open"]));
  }
  filter.addEventListener("input", narrow);
  // The browser restores the filter's text on going back, but not what it hid.
  addEventListener("pageshow", () => filter.value !== filter.defaultValue && narrow());
  addEventListener("hashchange", openLinkedStep);
  openLinkedStep();
}
