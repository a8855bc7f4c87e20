// Adds and removes the entries of a list in a Deform form.
let entriesAdded = 0;

function add(list) {
  const template = list.querySelector(":scope > template");
  const entry = template.content.firstElementChild.cloneNode(true);
  entriesAdded += 1;
  for (const attribute of ["id", "for", "aria-describedby"]) {
    for (const element of entry.querySelectorAll(`[${attribute}]`)) {
      element.setAttribute(attribute, `${element.getAttribute(attribute)}-new-${entriesAdded}`);
    }
  }
  template.before(entry);
  entry.querySelector("input:not([type=hidden]), select")?.focus();
}

function addOrRemove({ target }) {
  const list = target.closest("[data-list]");
  if (target.closest("[data-add]")) {
    add(list);
  } else if (target.closest("[data-remove]")) {
    target.closest("[data-entry]").remove();
    list.querySelector(":scope > [data-add]").focus();
  } else {
    return;
  }
  list.dispatchEvent(new Event("input", { bubbles: true }));
}

// Not on the document, as a live page runs this script again for each new form.
for (const form of document.forms) form.addEventListener("click", addOrRemove);
