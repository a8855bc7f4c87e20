// While a job is active, fetches its page again and swaps in the parts that have changed.
const PARTS = ["job-status", "job-meter", "job-result"];
const FOCUSABLE = "a, button, input, select, summary, [tabindex]";
const shown = new Map(PARTS.map((id) => [id, document.getElementById(id)?.innerHTML]));
const panel = document.getElementById("job-progress");
const offline = document.getElementById("job-offline");
let delay = 700;

function swap(id, page) {
  const part = document.getElementById(id);
  const fresh = page.getElementById(id);
  if (!part || !fresh || shown.get(id) === fresh.innerHTML) return;
  shown.set(id, fresh.innerHTML);
  const focused = [...part.querySelectorAll(FOCUSABLE)].indexOf(document.activeElement);
  const opened = [...part.querySelectorAll("details")].map((details) => details.open);
  part.replaceChildren(...fresh.childNodes);
  part.querySelectorAll("details").forEach((details, at) => (details.open = opened[at] ?? details.open));
  part.querySelectorAll(FOCUSABLE)[focused]?.focus({ preventScroll: true });
}

// Gives whether the job is still active.
async function refresh() {
  const response = await fetch(location.href, { cache: "no-store", signal: AbortSignal.timeout(30_000) });
  if (response.status >= 500) throw new Error(response.statusText);
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const fresh = page.getElementById("job-progress");
  if (!fresh) {
    // The job was deleted, the user signed out, or the page has moved on.
    location.reload();
    return false;
  }
  for (const id of PARTS) swap(id, page);
  panel.className = fresh.className;
  if ("active" in fresh.dataset) return true;
  delete panel.dataset.active;
  document.getElementById("job-controls").remove();
  return false;
}

async function poll() {
  try {
    const isActive = document.hidden || (await refresh());
    offline.hidden = true;
    if (!isActive) return;
  } catch {
    offline.hidden = false;
  }
  delay = Math.min(1.1 * delay, 3000);
  setTimeout(poll, delay);
}

setTimeout(poll, delay);
