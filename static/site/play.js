// The game page of any engine: keeps the plan as a draft, fetches its forecast, and asks before a dangerous turn.
const TYPING_PAUSE_MS = 500;
const FORECAST_TIMEOUT_MS = 15000;

const form = document.getElementById("plan");
const panel = document.getElementById("forecast-body");
const verdict = document.getElementById("verdict");
const dialog = document.getElementById("confirm");
const turnAddress = form.getAttribute("action");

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

// The plan, as a query string, whose forecast the panel shows.
let shownPlan = null;
let inFlight = false;
let pause = null;
let ending = false;

// One request at a time. If the plan has changed when it returns, the newest plan goes next.
async function forecast() {
  clearTimeout(pause);
  pause = null;
  if (!panel || inFlight || ending) return;
  const body = plan();
  panel.setAttribute("aria-busy", String(body) !== shownPlan);
  if (String(body) === shownPlan) return;
  inFlight = true;
  const answer = await fetchForecast(body);
  inFlight = false;
  if (String(body) === String(plan())) show(answer, String(body));
  else if (!pause) forecast();
}

function forecastAfterPause() {
  clearTimeout(pause);
  pause = setTimeout(forecast, TYPING_PAUSE_MS);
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

function show({ html, failure }, forPlan) {
  if (failure) panel.textContent = failure;
  else panel.innerHTML = html;
  shownPlan = failure ? null : forPlan;
  panel.setAttribute("aria-busy", "false");
  showVerdict();
}

function showVerdict() {
  const summary = panel.querySelector("[data-verdict]")?.dataset ?? { verdict: "", tone: "" };
  if (verdict.textContent !== summary.verdict) verdict.textContent = summary.verdict;
  verdict.dataset.tone = summary.tone;
}

async function isConfirmed() {
  const danger = panel?.querySelector("[data-danger]");
  if (!danger) return true;
  document.getElementById("confirm-reasons").replaceChildren(danger.cloneNode(true));
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  return dialog.returnValue === "play";
}

function send({ askIfRisky = false } = {}) {
  ending = true;
  form.setAttribute("action", askIfRisky ? `${turnAddress}?ask_if_risky` : turnAddress);
  HTMLFormElement.prototype.submit.call(form);
  setTimeout(() => (ending = false), 5000);
}

// This never waits for a forecast: the server checks a plan whose forecast the player has not seen.
async function endTurn() {
  if (ending || dialog.open) return;
  if (panel && String(plan()) !== shownPlan) send({ askIfRisky: true });
  else if (await isConfirmed()) send();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  endTurn();
});
addEventListener("pageshow", (event) => {
  if (!event.persisted) return;
  ending = false;
  forecastAfterPause();
});

form.addEventListener("input", () => {
  saveDraft();
  forecastAfterPause();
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
if ("risky" in form.dataset) {
  // The server has sent the plan back unplayed, with its forecast.
  shownPlan = String(plan());
  showVerdict();
  if (panel.querySelector("[data-danger]")) endTurn();
} else {
  // A player who types or ends the turn at once needs no forecast of the plan that the page began with.
  forecastAfterPause();
}
