// Asks a room for its counters, as often as it says, and counts its clock down. main/live/polling.py lists what an answer holds.
const AT_FIRST_MS = 900;
const WHILE_HIDDEN_MS = 15000;
const TIMEOUT_MS = 8000;
const FAILURES_TO_TELL = 3;

// `address` may be a function, for a page that is replaced in place. `onConnection` hears false when the server has
// stopped answering, and true when it is back. The next poll waits for an `onAnswer` that is async.
export function poll(address, onAnswer, onConnection = () => {}) {
  let timer;
  let isAsking = false;
  let failures = 0;
  let again = AT_FIRST_MS;

  async function ask() {
    if (isAsking) return;
    clearTimeout(timer);
    isAsking = true;
    const began = performance.now();
    try {
      const options = { cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) };
      const response = await fetch(typeof address === "function" ? address() : address, options);
      // The token is too old, or the room is gone. The page itself will say which.
      if (response.status === 404) return location.replace(location.pathname + location.search);
      if (!response.ok) throw new Error(response.statusText);
      const answer = await response.json();
      again = answer.again * 1000;
      await onAnswer(answer);
      if (failures >= FAILURES_TO_TELL) onConnection(true);
      failures = 0;
    } catch {
      if (++failures === FAILURES_TO_TELL) onConnection(false);
    }
    isAsking = false;
    const every = document.hidden ? WHILE_HIDDEN_MS : again + AT_FIRST_MS * Math.min(failures, 3);
    timer = setTimeout(ask, Math.max(every - (performance.now() - began), every / 3));
  }

  document.addEventListener("visibilitychange", () => document.hidden || ask());
  addEventListener("online", ask);
  addEventListener("pageshow", (event) => event.persisted && ask());
  timer = setTimeout(ask, Math.random() * AT_FIRST_MS);
}

// Gives a function to call with the server's seconds (null without a clock) and whether they stand still.
// `show` hears each whole second. The device's time of day is never read, as it may be wrong.
export function countdown(show) {
  let timer;
  return function set(seconds, isPaused = false) {
    clearTimeout(timer);
    if (seconds === null) return show(null);
    const ends = performance.now() + seconds * 1000;
    (function tick() {
      const left = Math.max(ends - performance.now(), 0);
      show(Math.ceil(left / 1000));
      if (left && !isPaused) timer = setTimeout(tick, (left % 1000) + 5);
    })();
  };
}

// As 0:42, 12:05 or 23:59:30.
export function clockText(seconds) {
  const two = (part) => String(part).padStart(2, "0");
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}
