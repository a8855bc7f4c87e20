// The game page of any engine: keeps the plan as a draft, fetches its forecast, and asks before a dangerous turn.
const TYPING_PAUSE_MS = 350;
const FORECAST_TIMEOUT_MS = 15000;

const form = document.getElementById("plan");
const panel = document.getElementById("forecast-body");
const verdict = document.getElementById("verdict");
const dialog = document.getElementById("confirm");

const plan = () => new URLSearchParams(new FormData(form));
const controls = () => [...form.querySelectorAll("input:not([type=hidden]), select")];
const isBox = (control) => control.type === "checkbox";

// The draft lets a player read an old report, or sign in again, without losing the plan.
const draftKey = `plan/${form.dataset.draft.split("/")[0]}`;
const layout = () => `${form.dataset.draft} ${controls().map((control) => control.name)}`;

function saveDraft() {
  const values = controls().map((control) => (isBox(control) ? control.checked : control.value));
  try {
    sessionStorage.setItem(draftKey, JSON.stringify({ layout: layout(), values }));
  } catch {
    // Storage is switched off or full; the page works without it.
  }
}

function restoreDraft() {
  let draft = null;
  try {
    draft = JSON.parse(sessionStorage.getItem(draftKey));
  } catch {
    return;
  }
  if (draft?.layout !== layout()) return;
  controls().forEach((control, index) => (control[isBox(control) ? "checked" : "value"] = draft.values[index]));
  form.dispatchEvent(new Event("input"));
}

let latest = { body: null, shown: Promise.resolve() };

// Resolves once the panel shows the forecast of the plan as it now stands.
function forecast() {
  const body = plan();
  if (panel && String(body) !== latest.body) {
    const request = (latest = { body: String(body) });
    panel.setAttribute("aria-busy", "true");
    request.shown = fetchForecast(body).then((answer) => request === latest && show(answer));
  }
  return latest.shown;
}

async function fetchForecast(body) {
  try {
    const response = await fetch(form.dataset.forecast, {
      method: "POST",
      body,
      headers: { "X-Requested-With": "fetch" },
      signal: AbortSignal.timeout(FORECAST_TIMEOUT_MS),
    });
    if (response.redirected || response.status === 403) return { failure: panel.dataset.signedOut };
    return response.ok ? { html: await response.text() } : { failure: panel.dataset.failed };
  } catch {
    return { failure: panel.dataset.failed };
  }
}

function show({ html, failure }) {
  if (failure) {
    panel.textContent = failure;
    latest.body = null;
  } else {
    panel.innerHTML = html;
  }
  panel.setAttribute("aria-busy", "false");
  const summary = panel.querySelector("[data-verdict]")?.dataset ?? { verdict: "", tone: "" };
  if (verdict.textContent !== summary.verdict) verdict.textContent = summary.verdict;
  verdict.dataset.tone = summary.tone;
}

async function isConfirmed() {
  let awaited;
  while (awaited !== latest) {
    const shown = forecast();
    awaited = latest;
    await shown;
  }
  const danger = panel?.querySelector("[data-danger]");
  if (!danger) return true;
  document.getElementById("confirm-reasons").replaceChildren(danger.cloneNode(true));
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue === "play";
}

let ending = false;
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (ending) return;
  ending = true;
  if (await isConfirmed()) {
    HTMLFormElement.prototype.submit.call(form);
    setTimeout(() => (ending = false), 5000);
  } else {
    ending = false;
  }
});
addEventListener("pageshow", () => (ending = false));

let pause;
form.addEventListener("input", () => {
  saveDraft();
  clearTimeout(pause);
  pause = setTimeout(forecast, TYPING_PAUSE_MS);
});

// A turn cannot be taken back, so Enter in a field must not end it.
form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches("input")) {
    event.preventDefault();
    forecast();
  }
});

form.querySelector("[data-without-script]")?.remove();
document.getElementById("end-turn").hidden = false;
if (!("posted" in form.dataset)) restoreDraft();
document.getElementById("faults")?.focus();
forecast();
