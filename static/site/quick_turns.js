// The game page of an engine with quick turns: plays a move in place, keeps the focus, and reads out the outcome.
import { announce, isSentElsewhere, showQuickTurn } from "./in_place.js";

const DOUBLE_CLICK_MS = 250;
const TIMEOUT_MS = 15000;

const main = document.getElementById("main");
const turnForm = (page = document) => page.getElementById("quick-turn");

document.documentElement.classList.add("has-keys");

async function play(form, button) {
  const response = await fetch(form.action, {
    method: "POST",
    body: new URLSearchParams(new FormData(form, button)),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (turnForm(page) || page.getElementById("halted")) showQuickTurn(page, button?.id);
  // The form stays as it was filled in, so the same press sends the move again.
  else if (response.status >= 500 || response.status === 409) showFailure(form, page.getElementById("failure")?.textContent);
  else if (response.redirected) location.assign(response.url);
  else location.reload();
}

function showFailure(form, reason) {
  const message = Object.assign(document.createElement("p"), { className: "message message-error" });
  message.textContent = reason ?? form.dataset.failed;
  announce(message.textContent);
  document.getElementById("last-turn").replaceChildren(message);
  message.scrollIntoView({ block: "nearest" });
}

main.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form !== turnForm()) return;
  event.preventDefault();
  if (isSentElsewhere(form, { button: event.submitter }) || main.ariaBusy === "true") return;
  main.ariaBusy = "true";
  const pause = new Promise((resolve) => setTimeout(resolve, DOUBLE_CLICK_MS));
  await play(form, event.submitter).catch(() => showFailure(form));
  await pause;
  main.ariaBusy = "false";
});

// A list, and a box that holds only a number, have no use for a letter that is shown on a button.
function isTyping({ target, key }) {
  if (target.matches("input[inputmode=numeric]")) return /\d/.test(key) || /\D/.test(target.value.trim());
  return target.matches("input, textarea");
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  // A move cannot be taken back, so a key that is held down makes only one.
  if (event.repeat && event.key === "Enter") return event.preventDefault();
  const buttons = [...(turnForm()?.querySelectorAll("[aria-keyshortcuts]") ?? [])];
  const button = buttons.find((one) => one.getAttribute("aria-keyshortcuts") === event.key?.toUpperCase());
  if (!button || isTyping(event)) return;
  event.preventDefault();
  if (!event.repeat) button.click();
});

document.getElementById("faults")?.focus();
