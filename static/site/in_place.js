// Replaces a game page without loading it, and reads out what has changed.
const ONE_COLUMN = matchMedia("(max-width: 991px)");

const main = document.getElementById("main");

// A live region speaks only if it outlasts the change, so it stands outside what is replaced.
const announcer = Object.assign(document.createElement("p"), { id: "announcer", className: "visually-hidden" });
announcer.setAttribute("role", "status");
main.after(announcer);

export function announce(text) {
  announcer.textContent = text;
}

export function spoken(part) {
  const copy = part.cloneNode(true);
  for (const unspoken of copy.querySelectorAll("[aria-hidden], [hidden], noscript, details:not([open])")) unspoken.remove();
  return copy.textContent.replace(/\s+/g, " ").trim();
}

// A live game's script sends the plan in place of the form's own.
export function isSentElsewhere(form, detail) {
  return !form.dispatchEvent(new CustomEvent("plan-ready", { detail, bubbles: true, cancelable: true }));
}

// A child of #main that has `data-kept` in both pages is never moved, so it keeps its focus and what was typed.
export function replacePage(page) {
  const opened = [...main.querySelectorAll("details[id][open]")].map((details) => details.id);
  for (const id of opened) page.getElementById(id)?.setAttribute("open", "");
  const next = page.querySelector("[data-next-move]");
  next?.removeAttribute("autofocus");
  next?.removeAttribute("aria-describedby");
  const fresh = [...page.getElementById("main").childNodes];
  const [kept, at] = [main.querySelector(":scope > [data-kept]"), fresh.indexOf(page.querySelector("[data-kept]"))];

  main.dispatchEvent(new Event("turn-leaving"));
  document.title = page.title;
  if (kept && at >= 0) {
    for (const old of [...main.childNodes]) if (old !== kept) old.remove();
    kept.before(...fresh.slice(0, at));
    kept.after(...fresh.slice(at + 1));
  } else {
    main.replaceChildren(...fresh);
  }
  main.dispatchEvent(new Event("turn-shown"));
}

export function news() {
  const told = ["h1", "[data-told-first]", "#last-turn, #news", "#main > [role=status]", "[data-told]"];
  return told.flatMap((parts) => [...main.querySelectorAll(parts)].map(spoken)).join(" ");
}

// The answer to a press of the button with the id `pressed`.
export function showQuickTurn(page, pressed) {
  const wasAt = document.getElementById(pressed)?.getBoundingClientRect().top;
  const focus =
    page.querySelector("#faults, #halted") ??
    page.getElementById(pressed) ??
    page.querySelector("[data-next-move]") ??
    page.getElementById("live-bar");
  replacePage(page);
  focus?.focus({ preventScroll: true });
  if (ONE_COLUMN.matches && focus?.matches("button")) showInOneColumn(focus, focus.id === pressed ? wasAt : null);
  else focus?.scrollIntoView({ block: "nearest" });
  announce(news());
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
