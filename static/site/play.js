// The game page of any engine: keeps the plan as a draft, fetches its forecast, and asks before a dangerous turn.
import { isSentElsewhere } from "./in_place.js";

const TYPING_PAUSE_MS = 500;
const FORECAST_TIMEOUT_MS = 15000;
// In a live game the whole class gets a new form at once, so their first forecasts are spread over these times.
const LIVE_PAUSE_MS = { least: 2000, most: 8000 };

const form = document.getElementById("plan");
const panel = document.getElementById("forecast-body");
const failureNote = document.getElementById("forecast-failure");
const verdict = document.getElementById("verdict");
const dialog = document.getElementById("confirm");
const turnAddress = form.getAttribute("action");

const plan = () => new URLSearchParams(new FormData(form));
const controls = () => [...form.querySelectorAll("input:not([type=hidden]), select")];
const isBox = (control) => control.type === "checkbox" || control.type === "radio";

// The draft lets a player read an old report, reload, or sign in again, without losing the plan.
const draftKey = `plan${form.dataset.page}`;

// Each control under a key that is the same on a page that came back with faults, and so with more fields.
function keyedControls() {
  const seen = {};
  return controls().map((control) => {
    const name = isBox(control) ? `${control.name}=${control.value}` : control.name;
    seen[name] = (seen[name] ?? 0) + 1;
    return [`${name}#${seen[name]}`, control, isBox(control) ? "checked" : "value"];
  });
}

function saveDraft() {
  const values = Object.fromEntries(keyedControls().map(([key, control, property]) => [key, control[property]]));
  try {
    sessionStorage.setItem(draftKey, JSON.stringify({ turn: form.dataset.turn, values }));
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
  if (draft?.turn !== form.dataset.turn) return;
  for (const [key, control, property] of keyedControls()) {
    if (!(key in draft.values) || control[property] === draft.values[key]) continue;
    control[property] = draft.values[key];
    control.closest("details")?.setAttribute("open", "");
  }
  form.dispatchEvent(new Event("input"));
}

// A page that answers a post takes the game's own address, so that Reload and Back fetch it and send nothing again.
// A form that grows rows keeps its post, as only that brings the rows back.
function keepPostedPlan() {
  history.replaceState({ hasDraft: true }, "", form.querySelector("template") ? undefined : form.dataset.page);
  saveDraft();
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
  if (!panel?.isConnected || inFlight || ending) return;
  const body = plan();
  panel.setAttribute("aria-busy", String(body) !== shownPlan);
  if (String(body) === shownPlan) return;
  inFlight = true;
  const answer = await fetchForecast(body);
  inFlight = false;
  if (String(body) === String(plan())) show(answer, String(body));
  else if (!pause) forecast();
}

function forecastAfterPause(wait = TYPING_PAUSE_MS) {
  clearTimeout(pause);
  pause = setTimeout(forecast, wait);
}

async function fetchForecast(body) {
  try {
    const response = await fetch(form.dataset.forecast, {
      method: "POST",
      body,
      headers: { "X-Requested-With": "fetch" },
      signal: AbortSignal.timeout(FORECAST_TIMEOUT_MS),
    });
    if (response.redirected || response.status === 403) return { failure: failureNote.dataset.signedOut };
    return response.ok ? { html: await response.text() } : { failure: failureNote.dataset.failed };
  } catch {
    return { failure: failureNote.dataset.failed };
  }
}

// When a plan gets no forecast, the last warning of danger stays: nothing has shown that the danger is over.
function show({ html, failure = "" }, forPlan) {
  const danger = panel.querySelector("[data-danger]");
  const wasUnfolded = panel.querySelector("details[open]");
  if (!failure) panel.innerHTML = html;
  else if (!danger) panel.replaceChildren();
  if (wasUnfolded) panel.querySelector("details")?.setAttribute("open", "");
  const untried = panel.querySelector("[data-untried]");
  if (untried && danger) untried.append(danger);
  failureNote.textContent = failure;
  failureNote.hidden = !failure;
  shownPlan = failure ? null : forPlan;
  panel.setAttribute("aria-busy", "false");
  showVerdict();
  form.dispatchEvent(new CustomEvent("forecast-shown", { detail: { isCurrent: !failure } }));
}

function showVerdict() {
  const summary = panel.querySelector("[data-verdict]")?.dataset ?? { verdict: verdict.dataset.unknown, tone: "" };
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

function send(flags) {
  if (isSentElsewhere(form, { flags })) return;
  ending = true;
  form.setAttribute("action", `${turnAddress}?${[...flags, "next"].join("&")}`);
  HTMLFormElement.prototype.submit.call(form);
  setTimeout(() => (ending = false), 5000);
}

// This never waits for a forecast: the server checks a plan whose forecast the player has not seen.
async function endTurn(flags = []) {
  if (ending || dialog.open) return;
  const isUnseen = panel && (String(plan()) !== shownPlan || panel.querySelector("[data-untried]"));
  if (isUnseen) send([...flags, "ask_if_risky"]);
  else if (await isConfirmed()) send(flags);
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  endTurn(event.submitter?.id === "repeat" ? ["repeat"] : []);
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
for (const button of form.querySelectorAll("#end-turn, #repeat")) button.hidden = false;
const postedPlan = String(plan());
if ("posted" in form.dataset && !history.state?.hasDraft) keepPostedPlan();
else restoreDraft();
if (!("posted" in form.dataset) && location.pathname === turnAddress) history.replaceState(null, "", form.dataset.page);
document.getElementById("faults")?.focus();
if ("risky" in form.dataset && String(plan()) === postedPlan) {
  // The server has sent the plan back unplayed, with its forecast.
  shownPlan = postedPlan;
  showVerdict();
  if (panel.querySelector("[data-danger]")) endTurn();
} else {
  // A player who types or ends the turn at once needs no forecast of the plan that the page began with.
  const { least, most } = LIVE_PAUSE_MS;
  forecastAfterPause("live" in form.dataset ? least + Math.random() * (most - least) : TYPING_PAUSE_MS);
}
