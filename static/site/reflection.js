// Keeps an unsaved reflection in the browser until the server has it.
const form = document.getElementById("reflection-form");
if (form) keepDraft(form);

function keepDraft(form) {
  const { version } = form.elements;
  const answers = [...form.querySelectorAll("textarea")];
  const key = `reflection/${form.dataset.draft}`;
  const status = document.getElementById("reflection-status");
  const statusOnArrival = status.textContent;
  const unsaved = () => answers.filter((answer) => answer.value.trim() !== answer.dataset.saved);
  // Text for questions that have been removed since it was typed, by field name.
  let strays = {};
  let isKept = true;

  function show() {
    for (const printed of document.querySelectorAll(".printed-answer")) {
      printed.textContent = form.elements[printed.dataset.for].value;
    }
    const message = unsaved().length ? status.dataset.unsaved : statusOnArrival;
    if (status.textContent !== message) status.textContent = message;
  }

  function keep() {
    const draft = { ...strays, ...Object.fromEntries(unsaved().map((answer) => [answer.name, answer.value])) };
    try {
      if (Object.keys(draft).length) localStorage.setItem(key, JSON.stringify({ ...draft, version: version.value }));
      else localStorage.removeItem(key);
    } catch {
      isKept = false;
    }
    show();
  }

  function restore({ version: begunFrom, ...draft }) {
    const saved = [...document.querySelectorAll("#reflection .words")].map((words) => words.textContent);
    for (const [name, text] of Object.entries(draft)) {
      if (form.elements[name]) form.elements[name].value = text;
      else if (text.trim() && !saved.includes(text.trim())) strays[name] = text;
    }
    // With the version that it began from, so that the server can tell if another has been saved since.
    if (unsaved().length) version.value = begunFrom;
    const box = document.getElementById("reflection-strays");
    for (const text of Object.values(strays)) {
      box.append(Object.assign(document.createElement("p"), { className: "written mb-0", textContent: text }));
      box.hidden = false;
    }
    if (unsaved().length || !box.hidden) form.hidden = false;
  }

  try {
    const draft = JSON.parse(localStorage.getItem(key));
    if (draft && !("posted" in form.dataset)) restore(draft);
  } catch {
    isKept = false;
  }
  keep();
  form.addEventListener("input", keep);

  let isSending = false;
  form.addEventListener("submit", () => {
    isSending = true;
    strays = {};
    keep();
  });
  addEventListener("beforeunload", (event) => {
    if (!isKept && !isSending && unsaved().length) event.preventDefault();
  });
}
