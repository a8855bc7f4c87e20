// Table chat. Its panel outlasts the rounds, and its list is a log, so a screen reader reads each new line.
import { announce, spoken } from "../site/in_place.js";

const TIMEOUT_MS = 8000;

const byId = (id) => document.getElementById(id);
let isSending = false;

async function ask(options = {}) {
  const response = await fetch(byId("chat-form").action, {
    headers: { "X-Requested-With": "fetch" },
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
    ...options,
  });
  if (!response.ok && response.status !== 422) throw new Error(response.statusText);
  const answer = new DOMParser().parseFromString(await response.text(), "text/html");
  if (byId("chat")) add([...answer.querySelectorAll("li")].filter((line) => !byId(line.id)));
  return answer.querySelector(".fault")?.textContent ?? "";
}

function add(lines) {
  if (!lines.length) return;
  const log = byId("chat-log");
  const wasAtEnd = log.scrollHeight - log.scrollTop - log.clientHeight < 30;
  log.firstElementChild.append(...lines);
  if (wasAtEnd) log.scrollTop = log.scrollHeight;
  const last = lines.at(-1);
  byId("chat-last").textContent = spoken(last);
  if (byId("chat").open || last.matches(".is-mine")) return;
  byId("chat-new").hidden = false;
  announce(spoken(last));
}

let lastAskedFor = 0;

// `last` is the number of the table's last line.
export async function catchUp(last) {
  if (!last || !byId("chat") || byId(`line-${last}`) || last === lastAskedFor) return;
  await ask();
  // The line may have been erased since.
  lastAskedFor = byId(`line-${last}`) ? 0 : last;
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.id !== "chat-form") return;
  event.preventDefault();
  if (isSending) return;
  const [field, note] = [byId("chat-text"), byId("chat-fault")];
  const sent = field.value;
  isSending = true;
  const fault = await ask({ method: "POST", body: new URLSearchParams(new FormData(form)) }).catch(() => form.dataset.failed);
  isSending = false;
  if (!fault && field.value.startsWith(sent)) field.value = field.value.slice(sent.length);
  [note.textContent, note.hidden] = [fault, !fault];
  field.setAttribute("aria-invalid", Boolean(fault));
  if (fault) announce(fault);
}, { capture: true });

document.addEventListener("toggle", ({ target }) => {
  if (target.id !== "chat" || !target.open) return;
  byId("chat-new").hidden = true;
  byId("chat-log").scrollTop = byId("chat-log").scrollHeight;
}, { capture: true });
