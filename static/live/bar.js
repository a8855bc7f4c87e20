// The bar of a live game page: its clock, who is awaited, and whether the student's plan is in.
import { announce, spoken } from "../site/in_place.js";
import { clockText, countdown } from "./poll.js";

const HURRY_SECONDS = 10;

const part = (name) => document.getElementById(`live-${name}`);
let lastShown = null;

const setClock = countdown((seconds) => {
  const clock = part("clock");
  if (!clock) return;
  clock.hidden = seconds === null;
  if (seconds === null) return;
  clock.querySelector("b").textContent = clockText(seconds);
  const mustHurry = seconds <= HURRY_SECONDS && ["open", "changed"].includes(part("bar").dataset.state);
  clock.classList.toggle("is-short", mustHurry);
  if (mustHurry && lastShown > HURRY_SECONDS) announce(clock.dataset.hurry.replace("{}", seconds));
  lastShown = seconds;
});

export function showCounters({ left, status, awaited }) {
  const [paused, isPaused] = [part("paused"), status === "paused"];
  if (paused.hidden === isPaused) announce(isPaused ? spoken(paused.firstElementChild) : paused.dataset.resumed);
  paused.hidden = !isPaused;
  setClock(left, isPaused);
  const count = part("awaited")?.querySelector("b");
  if (count && count.textContent !== String(awaited)) count.textContent = awaited;
}

// `state` is "open", "in" or "changed". Gives its words. A seat that holds no plan has none of them.
export function showPlanState(state) {
  const shown = part("bar").querySelector(`[data-when=${state}]`);
  if (!shown) return "";
  for (const words of part("bar").querySelectorAll("[data-when]")) words.hidden = words !== shown;
  part("bar").dataset.state = state;
  return spoken(shown);
}

// `kind` is "offline" or "unsent", and `reason` the server's own words for it.
export function showTrouble(kind, isOn, reason) {
  const trouble = part(kind);
  if (!trouble) return;
  if (isOn) trouble.textContent = reason ?? trouble.dataset.usual;
  trouble.hidden = !isOn;
  if (isOn) announce(trouble.textContent);
}
