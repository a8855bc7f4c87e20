// Keeps the live view up to date.
import { patch } from "./patch.js";

const EVERY = 10_000;
const live = document.getElementById("live");
const toggle = document.getElementById("live-switch");
const status = document.getElementById("live-status");
let timer;
let isFetching = false;

function show(fresh) {
  const focused = document.activeElement;
  const row = focused.closest("tr");
  patch(live, fresh);
  if (document.activeElement === focused) return;
  // Its row has moved, or now shows another attempt.
  (focused.isConnected ? focused : row?.querySelector("a"))?.focus({ preventScroll: true });
}

async function refresh() {
  clearTimeout(timer);
  if (document.hidden || !toggle.checked || isFetching) return;
  isFetching = true;
  try {
    const options = { redirect: "error", cache: "no-store", signal: AbortSignal.timeout(3 * EVERY) };
    const response = await fetch(live.dataset.source, options);
    if (!response.ok) throw new Error(response.statusText);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    show(page.getElementById("live"));
    status.textContent = "";
  } catch {
    if (!status.textContent) status.textContent = status.dataset.failed;
  }
  isFetching = false;
  timer = setTimeout(refresh, EVERY);
}

if (live) {
  toggle.closest("label").hidden = false;
  toggle.addEventListener("change", refresh);
  document.addEventListener("visibilitychange", refresh);
  timer = setTimeout(refresh, EVERY);
}
