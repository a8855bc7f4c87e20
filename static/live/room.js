// Keeps the instructor's view and the projector up to date.
import { patch } from "../site/patch.js";
import { clockText, countdown, poll } from "./poll.js";

// Chat, settings and silent phones do not change the poll's version.
const AT_LEAST_EVERY_MS = 5000;
// In a large room the page is slow to draw, and must leave the server to the students.
const REST_FOR_EACH_MS = 5;
const TIMEOUT_MS = 20_000;
const NEWS_MS = 10_000;

const now = document.getElementById("now");
const setClock = countdown((seconds) => {
  const clock = document.getElementById("clock");
  if (clock && seconds !== null) clock.textContent = clockText(seconds);
});
let version;
let fetchedAt = performance.now();
let restUntil = 0;

function startClock() {
  const clock = document.getElementById("clock");
  setClock(clock && Number(clock.dataset.left), now.dataset.status === "paused");
}

// Another refresh would start the load afresh, so there is none for a while.
function leaveFor(address) {
  restUntil = performance.now() + TIMEOUT_MS;
  location.assign(address);
}

async function refresh() {
  const began = performance.now();
  const address = new URL(location);
  address.searchParams.set("part", "");
  const response = await fetch(address, { redirect: "manual", cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) });
  // Signed out, or no longer a teacher here. The page itself will say which.
  if (response.type === "opaqueredirect" || response.status === 404) return leaveFor(location.pathname + location.search);
  if (!response.ok) throw new Error(response.statusText);
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html").getElementById("now");
  if (fresh.dataset.next && !now.dataset.next) return leaveFor(fresh.dataset.next);
  // Names that were asked for in the lobby must not follow the class into the game.
  if (now.dataset.status === "lobby" && fresh.dataset.status !== "lobby" && location.search) {
    history.replaceState(null, "", location.pathname);
    return refresh();
  }
  patch(now, fresh);
  startClock();
  fetchedAt = performance.now();
  restUntil = fetchedAt + Math.min(REST_FOR_EACH_MS * (fetchedAt - began), AT_LEAST_EVERY_MS);
}

// This page stays open for a whole class, and what a button did is soon out of date.
setTimeout(() => {
  for (const message of document.querySelectorAll("main > .message-success")) message.classList.add("room-old-news");
}, NEWS_MS);

startClock();
poll(
  () => now.dataset.poll,
  async (answer) => {
    const latest = `${answer.version}-${answer.next}`;
    const isDue = latest !== version || performance.now() - fetchedAt > AT_LEAST_EVERY_MS;
    if (!isDue || performance.now() < restUntil) return;
    await refresh();
    version = latest;
  },
  (isConnected) => (document.getElementById("trouble").hidden = isConnected),
);
