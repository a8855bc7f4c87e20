// The state editor: marks what differs from the default, reverts single values, and guards unsaved work.
const form = document.getElementById("editor");
let isUnsaved = false;

function markUnsaved() {
  isUnsaved = true;
  for (const outdated of document.querySelectorAll(".message-success")) outdated.style.visibility = "hidden";
  document.getElementById("unsaved").hidden = false;
}

const controlOf = (setting) => setting.querySelector("input, select");

function isAtDefault(setting) {
  // Only the server can tell for a list, so an edited one counts as changed until it is saved.
  if (!("default" in setting.dataset)) return false;
  const control = controlOf(setting);
  const text = control.type === "checkbox" ? String(control.checked) : control.value.trim();
  return text === setting.dataset.default || (text !== "" && Number(text.replace(/,/g, "")) === Number(setting.dataset.default));
}

function mark(setting) {
  setting.classList.toggle("changed", !isAtDefault(setting));
  const category = setting.closest(".category");
  const count = category.querySelectorAll(".changed").length;
  const tag = category.querySelector("[data-count]");
  tag.textContent = tag.dataset.count.replace("{}", count);
  tag.hidden = count === 0;
}

form.addEventListener("input", ({ target }) => {
  if (target.closest("[data-filter]")) return;
  markUnsaved();
  const setting = target.closest(".setting");
  if (setting) mark(setting);
});

// A list is reverted by the server, which sends the form back as typed and still unsaved.
form.addEventListener("click", (event) => {
  const setting = event.target.closest("[name=revert]")?.closest("[data-default]");
  if (!setting) return;
  event.preventDefault();
  const control = controlOf(setting);
  if (control.type === "checkbox") control.checked = setting.dataset.default === "true";
  else control.value = setting.dataset.default;
  control.dispatchEvent(new Event("input", { bubbles: true }));
  control.focus();
});

form.addEventListener("submit", () => (isUnsaved = false));
addEventListener("beforeunload", (event) => isUnsaved && event.preventDefault());

if ("unsaved" in form.dataset) markUnsaved();
document.getElementById("faults")?.focus();
