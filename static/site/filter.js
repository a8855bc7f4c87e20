// Narrows a page's [data-item]s to those whose data-words have every word searched for, and opens their groups.
const filter = document.querySelector("[data-filter]");
const search = filter.querySelector("[type=search]");
const only = filter.querySelector("[data-only]");
const status = filter.querySelector("[role=status]");

function narrow() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const isNarrowed = words.length > 0 || Boolean(only?.checked);
  for (const item of document.querySelectorAll("[data-item]")) {
    const text = item.dataset.words.toLowerCase();
    item.hidden = !words.every((word) => text.includes(word)) || Boolean(only?.checked && !item.matches(only.dataset.only));
  }
  for (const group of document.querySelectorAll("[data-group]")) {
    group.hidden = isNarrowed && !group.querySelector("[data-item]:not([hidden])");
    if (group.matches("details")) group.open = isNarrowed;
  }
  status.textContent = isNarrowed && !document.querySelector("[data-item]:not([hidden])") ? status.dataset.none : "";
}

filter.addEventListener("input", narrow);
search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
filter.hidden = false;
