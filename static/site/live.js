// Keeps the live view up to date. Only what changed is touched, so focus, selection and scroll stay where they are.
const EVERY = 10_000;
const live = document.getElementById("live");
const toggle = document.getElementById("live-switch");
const status = document.getElementById("live-status");
let timer;
let isFetching = false;

function patch(shown, fresh) {
  if (shown.isEqualNode(fresh)) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    shown.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of shown.getAttributeNames()) if (!fresh.hasAttribute(name)) shown.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (shown.getAttribute(name) !== value) shown.setAttribute(name, value);

  // A child is paired by its id or, without one, with the next of its kind.
  const spare = Map.groupBy(shown.childNodes, keyOf);
  const children = [...fresh.childNodes].map((child) => {
    const partner = spare.get(keyOf(child))?.shift();
    if (partner) patch(partner, child);
    return partner ?? child;
  });
  for (const leftOver of [...spare.values()].flat()) leftOver.remove();
  let next = shown.firstChild;
  for (const child of children) {
    if (child === next) next = next.nextSibling;
    else shown.insertBefore(child, next);
  }
}

function keyOf(node) {
  return node.id || node.nodeName;
}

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
