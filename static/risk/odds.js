// The odds of the chosen attack. The list has them for all the armies; for any other number, the server is asked.
const TIMEOUT_MS = 15000;

let latest = null;

// `move` is the chosen option's data, and `badge` the place for its chance on the map.
export async function showOdds(move, badge) {
  const panel = document.getElementById("odds");
  const request = (latest = {});
  if (!panel) return;
  const isAll = !move || !document.getElementById("field-amount")?.value.trim();
  panel.ariaBusy = String(!isAll);
  if (isAll) return void (panel.textContent = move?.odds ?? "");
  badge.textContent = "";
  const { chance, words } = await fetchOdds(panel).catch(() => ({ words: panel.dataset.failed }));
  if (request !== latest) return;
  badge.textContent = chance ?? "";
  panel.textContent = words;
  panel.ariaBusy = "false";
}

async function fetchOdds(panel) {
  const response = await fetch(panel.dataset.forecast, {
    method: "POST",
    body: new URLSearchParams(new FormData(panel.closest("form"), document.getElementById("blitz"))),
    headers: { "X-Requested-With": "fetch" },
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok || response.redirected) throw new Error(`The odds were answered with ${response.status}.`);
  const answer = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("[data-chance], li");
  const words = answer.matches("li") ? answer.textContent.replace(/\s+/g, " ").trim() : answer.textContent;
  return { chance: answer.dataset.chance, words };
}
