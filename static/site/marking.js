// Lets a marker work from the keyboard, and warns before an unsaved mark is lost.
const form = document.getElementById("mark");
const { points, comment, next } = form.elements;
let isSending = false;

// On a phone the form is below the answers, and focus would open the keyboard over them.
if (matchMedia("(min-width: 860px)").matches) {
  points.focus({ preventScroll: true });
  points.select();
}
// Scrolling through the answers must not change the mark.
points.addEventListener("wheel", () => points.blur(), { passive: true });
form.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  form.requestSubmit(next);
});
form.addEventListener("submit", (event) => {
  // A number input sends nothing for text that is not a number, which would clear the mark.
  if (points.validity.badInput) {
    event.preventDefault();
    points.reportValidity();
  } else isSending = true;
});
addEventListener("beforeunload", (event) => {
  const isUnsaved = "posted" in form.dataset || [points, comment].some((field) => field.value !== field.defaultValue);
  if (isUnsaved && !isSending) event.preventDefault();
});
