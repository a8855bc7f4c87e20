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
