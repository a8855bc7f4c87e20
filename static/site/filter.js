// Narrows a page's [data-item]s to those whose data-words have every word searched for, and opens their groups.
const filter = document.querySelector("[data-filter]");
const search = filter.querySelector("[type=search]");
const only = filter.querySelector("[data-only]");
const status = filter.querySelector("[role=status]");

function narrow() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  const isNarrowed = words.length > 0 || Boolean(only?.checked);
  const matches = (text = "") => words.every((word) => text.toLowerCase().includes(word));
  const items = [...document.querySelectorAll("[data-item]")];
  for (const item of items) {
    item.hidden = !matches(item.dataset.words) || Boolean(only?.checked && !item.matches(only.dataset.only));
  }
  const named = items.filter((item) => !item.hidden && matches(item.dataset.name));
  for (const group of document.querySelectorAll("[data-group]")) {
    group.hidden = isNarrowed && !group.querySelector("[data-item]:not([hidden])");
    // A group that only mentions the words in passing stays shut, unless no item is named by them.
    if (group.matches("details")) group.open = isNarrowed && (!named.length || named.some((item) => group.contains(item)));
  }
  status.textContent = isNarrowed && !document.querySelector("[data-item]:not([hidden])") ? status.dataset.none : "";
}

filter.addEventListener("input", narrow);
search.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
filter.hidden = false;
