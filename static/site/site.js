import "./times.js";

// A form is sent once, however many times its button is clicked.
const sending = new Set();

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  // A button that opens a new tab leaves this page in use, so it waits alone, and only for a double click.
  const [sender, wait] = event.submitter?.formTarget === "_blank" ? [event.submitter, 1000] : [form, 5000];
  if (sending.has(sender)) return event.preventDefault();
  sending.add(sender);
  // If the page is still here by then, the request was stopped or lost.
  setTimeout(() => sending.delete(sender), wait);
});

addEventListener("pageshow", () => sending.clear());

// An archived course's forms are there to be read.
for (const control of document.querySelectorAll('.archived main form[method="post"] :is(input, select, textarea)')) {
  if (control.type === "textarea") control.readOnly = true;
  else if (control.type !== "search" && !control.closest("[data-filter]")) control.disabled = true;
}

// Not every browser unfolds what an address points to.
document.getElementById(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");
