// A form is sent once, however many times its button is clicked.
const sending = new Set();

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || form.getAttribute("method") !== "post") return;
  if (sending.has(form)) event.preventDefault();
  sending.add(form);
  // If the page is still here by then, the request was stopped or lost.
  setTimeout(() => sending.delete(form), 5000);
});

addEventListener("pageshow", () => sending.clear());

// An archived course's forms are there to be read.
for (const control of document.querySelectorAll('.archived main form[method="post"] :is(input, select, textarea)')) {
  if (control.type === "textarea") control.readOnly = true;
  else if (control.type !== "search" && !control.closest("[data-filter]")) control.disabled = true;
}

// Not every browser unfolds what an address points to.
document.getElementById(location.hash.slice(1))?.closest("details")?.setAttribute("open", "");
