// A live game page, of any engine: sends the plan, and replaces the page when the table has moved on.
import { announce, news, replacePage, showQuickTurn } from "../site/in_place.js";
import { showCounters, showPlanState, showTrouble } from "./bar.js";
import { catchUp } from "./chat.js";
import { poll } from "./poll.js";

const TIMEOUT_MS = 15000;
const DOUBLE_CLICK_MS = 250;

const main = document.getElementById("main");
const byId = (id) => document.getElementById(id);
const bar = () => byId("live-bar");
const typed = () => (byId("plan") ? String(new URLSearchParams(new FormData(byId("plan")))) : "");
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// The counters of the page that is shown, and its form as the server has it. That is null for a form that came back.
let shown;
let settled;
let formsShown = 0;
let isSending = false;
let isLeaving = false;

const hasUnsentChanges = () => typed() !== settled;
const planState = () => (!shown.plan ? "open" : hasUnsentChanges() ? "changed" : "in");

function start() {
  shown = JSON.parse(bar().dataset.counters);
  settled = byId("plan")?.matches("[data-posted]") ? null : typed();
  showPlanState(planState());
  showCounters(shown);
}

// One request at a time, so that an older page never replaces a newer one.
let queue = Promise.resolve();
function inTurn(work) {
  const done = queue.then(() => isLeaving || work());
  queue = done.catch(() => {});
  return done;
}

class Refusal extends Error {}

function leave() {
  isLeaving = true;
  location.replace(bar().dataset.page);
  return {};
}

// Gives a `receipt` or a `page`, or neither if the game has ended or the student must sign in again.
async function ask(address, body) {
  const response = await fetch(address, {
    method: body ? "POST" : "GET",
    body,
    headers: { "X-Requested-With": "fetch" },
    cache: "no-store",
    redirect: "manual",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (response.headers.get("Content-Type") === "application/json") return { receipt: await response.json() };
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (page.getElementById("live-bar")) return { page };
  if (response.status >= 500 || response.status === 429) throw new Refusal(page.getElementById("failure")?.textContent);
  return leave();
}

// If the focus was in what has been replaced, it goes to the same control of the new page. Tells whether it has a place.
function keepFocus(focused) {
  if (focused.isConnected || document.activeElement !== document.body) return true;
  const twin = byId(focused.id) ?? main.querySelector(`[name="${CSS.escape(focused.name ?? "")}"]`);
  twin?.focus({ preventScroll: true });
  if (twin?.selectionStart != null) twin.setSelectionRange(focused.selectionStart, focused.selectionEnd);
  return document.activeElement === twin;
}

async function show(page) {
  const focused = document.activeElement;
  const isNewRound = page.getElementById("live-bar").dataset.step !== bar().dataset.step;
  const scripts = [...page.querySelectorAll("script[data-for-form]")].map((script) => script.getAttribute("src"));
  replacePage(page);
  start();
  keepFocus(focused);
  main.classList.toggle("is-new-round", isNewRound);
  if (isNewRound) announce(news());
  if (isNewRound && byId("plan") && !byId("chat")?.contains(focused)) scrollTo({ top: 0, behavior: "instant" });
  // A module runs once for each address, and the fragment makes a new one without another download.
  formsShown += 1;
  for (const script of scripts) await import(`${script}#${formsShown}`);
  // Some controls are hidden until their script has run.
  if (!keepFocus(focused)) bar().focus({ preventScroll: true });
}

async function refresh() {
  const form = byId("plan");
  const keeps = form && hasUnsentChanges();
  const { page } = await (keeps ? ask(`${form.action}?unsent`, new URLSearchParams(typed())) : ask(bar().dataset.page));
  if (page) await show(page);
}

function isOutOfDate(answer) {
  if (!answer.version || answer.at <= shown.at) return false;
  // A plan that was sent from another tab or device does not replace one that is being typed here.
  return answer.version !== shown.version || (answer.plan !== shown.plan && !hasUnsentChanges());
}

async function onAnswer(answer) {
  if (isLeaving || !answer.version || answer.at <= shown.at) return;
  if (isOutOfDate(answer)) {
    await inTurn(() => isOutOfDate(answer) && refresh());
  } else {
    showCounters(answer);
    if (!isSending) notePlan(answer.plan);
  }
  await catchUp(answer.chat);
}

function notePlan(plan) {
  shown.plan = plan;
  const form = byId("plan");
  if (form) form.dataset.turn = `${bar().dataset.step}-${plan}`;
  return showPlanState(planState());
}

async function send(form, { button, flags = [] }) {
  const body = new URLSearchParams(new FormData(form, button));
  const sent = typed();
  // Only a new page takes away a fault, or a note that the plan makes untrue.
  const asks = main.querySelector("#faults, .live-note") ? flags : [...flags, "receipt"];
  const { receipt, page } = await ask(`${form.action}?${asks.join("&")}`, body);
  if (receipt) {
    [settled, shown.at] = [sent, receipt.at];
    for (const one of form.querySelectorAll("button[aria-pressed]")) one.setAttribute("aria-pressed", one === button);
    showTrouble("unsent", false);
    announce(notePlan(receipt.plan));
  } else if (page && button) {
    main.classList.remove("is-new-round");
    showQuickTurn(page, button.id);
    start();
  } else if (page) {
    const step = bar().dataset.step;
    await show(page);
    if (step === bar().dataset.step && planState() === "in") announce(showPlanState("in"));
  }
}

async function sendOnce(form, detail) {
  if (isSending) return;
  isSending = true;
  main.ariaBusy = "true";
  const isPlayedAtOnce = detail.button && !bar().querySelector("[data-when]");
  // A move that is played at once is followed by a button in the same place.
  const rest = pause(isPlayedAtOnce ? DOUBLE_CLICK_MS : 0);
  try {
    await inTurn(() => send(form, detail));
  } catch (error) {
    showTrouble("unsent", true, (error instanceof Refusal && error.message) || undefined);
  }
  await rest;
  isSending = false;
  main.ariaBusy = "false";
}

main.addEventListener("plan-ready", (event) => {
  event.preventDefault();
  sendOnce(event.target, event.detail);
});

main.addEventListener("submit", (event) => {
  if (event.target.id !== "come-back") return;
  event.preventDefault();
  const { action } = event.target;
  const body = new URLSearchParams(new FormData(event.target));
  inTurn(async () => {
    await ask(action, body);
    await refresh();
  }).catch(() => showTrouble("offline", true));
});

// Capturing, as the event for a restored draft does not bubble. The wait lets the form's own script adjust its fields.
main.addEventListener("input", () => setTimeout(() => showPlanState(planState())), { capture: true });

start();
poll(() => bar().dataset.poll, onAnswer, (isBack) => showTrouble("offline", !isBack));
