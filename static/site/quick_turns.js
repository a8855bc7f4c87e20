// The game page of an engine with quick turns: plays a move in place, keeps the focus, and reads out the outcome.
const DOUBLE_CLICK_MS = 250;
const TIMEOUT_MS = 15000;
const ONE_COLUMN = matchMedia("(max-width: 991px)");

const main = document.getElementById("main");
const turnForm = (page = document) => page.getElementById("quick-turn");

// A live region speaks only if it outlasts the change, so it stands outside what is replaced.
const announcer = Object.assign(document.createElement("p"), { id: "announcer", className: "visually-hidden" });
announcer.setAttribute("role", "status");
main.after(announcer);
document.documentElement.classList.add("has-keys");

async function play(form, button) {
  const response = await fetch(form.action, {
    method: "POST",
    body: new URLSearchParams(new FormData(form, button)),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (turnForm(page) || page.getElementById("halted")) show(page, button?.id);
  // The form stays as it was filled in, so the same press sends the move again.
  else if (response.status >= 500 || response.status === 409) showFailure(form, page.getElementById("failure")?.textContent);
  else if (response.redirected) location.assign(response.url);
  else location.reload();
}

function show(page, pressed) {
  const wasAt = document.getElementById(pressed)?.getBoundingClientRect().top;
  const opened = [...main.querySelectorAll("details[id][open]")].map((details) => details.id);
  for (const id of opened) page.getElementById(id)?.setAttribute("open", "");
  const next = page.querySelector("[data-next-move]");
  next?.removeAttribute("autofocus");
  next?.removeAttribute("aria-describedby");
  const focus = page.querySelector("#faults, #halted") ?? page.getElementById(pressed) ?? next;
  const told = [...page.querySelectorAll("#main > [role=status], #last-turn, h1")].reverse();
  told.push(...page.querySelectorAll("[data-told]"));

  document.title = page.title;
  main.replaceChildren(...page.getElementById("main").childNodes);
  main.dispatchEvent(new Event("turn-shown"));
  focus?.focus({ preventScroll: true });
  if (ONE_COLUMN.matches && focus?.matches("button")) showInOneColumn(focus, focus.id === pressed ? wasAt : null);
  else focus?.scrollIntoView({ block: "nearest" });
  announcer.textContent = told.map(spoken).join(" ");
}

// A button that was just pressed stays under the finger, and a new one leaves room for the board above it.
// Both give way to an outcome above them, which is shown from its top if it is taller than the screen.
function showInOneColumn(button, wasAt) {
  if (wasAt === null) button.scrollIntoView({ block: "end" });
  else scrollBy(0, button.getBoundingClientRect().top - wasAt);
  if (button.matches(":focus-visible")) button.scrollIntoView({ block: "nearest" });
  const outcome = document.getElementById("last-turn");
  if (outcome.getBoundingClientRect().top > button.getBoundingClientRect().top) return;
  outcome.scrollIntoView({ block: outcome.offsetHeight > innerHeight ? "start" : "nearest" });
}

function spoken(part) {
  const copy = part.cloneNode(true);
  for (const unspoken of copy.querySelectorAll("[aria-hidden], details:not([open])")) unspoken.remove();
  return copy.textContent.replace(/\s+/g, " ").trim();
}

function showFailure(form, reason) {
  const message = Object.assign(document.createElement("p"), { className: "message message-error" });
  announcer.textContent = message.textContent = reason ?? form.dataset.failed;
  document.getElementById("last-turn").replaceChildren(message);
  message.scrollIntoView({ block: "nearest" });
}

main.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form !== turnForm()) return;
  event.preventDefault();
  if (main.ariaBusy === "true") return;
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
