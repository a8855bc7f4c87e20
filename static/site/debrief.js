// Prints the debrief, and keeps an unsaved reflection in the browser until the server has it.
const print = document.getElementById("print");
print.hidden = false;
print.addEventListener("click", () => window.print());

const form = document.getElementById("reflection-form");
if (form) keepDraft(form);

function keepDraft(form) {
  const { text, version } = form.elements;
  const key = `reflection/${form.dataset.draft}`;
  const status = document.getElementById("reflection-status");
  const statusOnArrival = status.textContent;
  const isSaved = (words) => words.trim() === form.dataset.saved;
  let isKept = true;

  function show() {
    document.getElementById("reflection-printed").textContent = text.value;
    const message = isSaved(text.value) ? statusOnArrival : status.dataset.unsaved;
    if (status.textContent !== message) status.textContent = message;
  }

  function keep() {
    try {
      if (isSaved(text.value)) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify({ text: text.value, version: version.value }));
    } catch {
      isKept = false;
    }
    show();
  }

  try {
    const draft = JSON.parse(localStorage.getItem(key));
    // With the version that it began from, so that the server can tell if another has been saved since.
    if (draft && !isSaved(draft.text) && !("posted" in form.dataset)) {
      text.value = draft.text;
      version.value = draft.version;
    }
  } catch {
    isKept = false;
  }
  keep();
  text.addEventListener("input", keep);

  let isSending = false;
  form.addEventListener("submit", () => (isSending = true));
  addEventListener("beforeunload", (event) => {
    if (!isKept && !isSending && !isSaved(text.value)) event.preventDefault();
  });
}
