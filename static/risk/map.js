// Risk's map. It only fills in the form's list of legal moves, so the list can do all that the map can.
import { showOdds } from "./odds.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const TOKEN_RADIUS = 21;

const main = document.getElementById("main");
const byId = (id) => document.getElementById(id);
const marker = (name) => byId(`at-${name}`);
const list = () => main.querySelector("select[data-moves]");
const moves = () => [...(list()?.options ?? [])].filter((option) => option.value);
const chosen = () => moves().find((option) => option.selected);

// The page is replaced at each move, so what outlasts a move is kept here.
let isZoomed = matchMedia("(max-width: 767px)").matches;
let scrolled = null;
let wasWaiting = Boolean(document.getElementById("now-playing"));
let source = null;

function choose(name) {
  const onward = moves().find(({ dataset }) => dataset.from === source && dataset.to === name);
  const placing = moves().find(({ dataset }) => !dataset.from && dataset.to === name);
  const isSource = moves().some(({ dataset }) => dataset.from === name);
  const into = moves().filter(({ dataset }) => dataset.to === name);
  const strongest = into.sort((a, b) => b.dataset.most - a.dataset.most)[0];
  // A second click on where armies would go makes it where they start, so that any move can be reached.
  const move = placing ?? (onward?.selected && isSource ? null : (onward ?? (isSource ? null : strongest)));
  source = move ? move.dataset.from : isSource && name !== source ? name : null;
  list().value = move?.value ?? "";
  offerArmies();
  draw();
  if (move && "atOnce" in list().dataset) byId("place").click();
}

function offerArmies() {
  const [armies, move] = [byId("field-amount"), chosen()?.dataset];
  if (armies && move?.from) armies.value = "";
}

function draw() {
  const move = chosen()?.dataset;
  const onward = moves().filter(({ dataset }) => source && dataset.from === source);
  const starts = new Set(moves().map(({ dataset }) => dataset.from ?? dataset.to));
  const ends = new Set(moves().map(({ dataset }) => dataset.to));
  for (const part of main.querySelectorAll("[data-territory]")) {
    const name = part.dataset.territory;
    const target = onward.find(({ dataset }) => dataset.to === name);
    const isChosen = name === source || name === move?.to;
    part.classList.toggle("is-playable", starts.has(name) || Boolean(target));
    part.classList.toggle("is-target", Boolean(target));
    part.classList.toggle("is-chosen", isChosen);
    if (!part.matches(".marker")) continue;
    part.querySelector(".chance").textContent = target?.dataset.chance ?? "";
    if (!starts.has(name) && !ends.has(name)) continue;
    part.setAttribute("role", "button");
    part.setAttribute("aria-pressed", isChosen);
    part.setAttribute("tabindex", -1);
  }
  (marker(move?.to ?? source) ?? main.querySelector(".marker.is-playable"))?.setAttribute("tabindex", 0);
  drawMarch(move);
  showOdds(move, marker(move?.to)?.querySelector(".chance"));
}

function place(part) {
  const { e: x, f: y } = part.transform.baseVal[0].matrix;
  return { x, y };
}

function drawMarch(move) {
  const arrow = byId("march");
  arrow.removeAttribute("d");
  if (!move?.from) return;
  const [from, to] = [place(marker(move.from)), place(marker(move.to))];
  const { width } = arrow.ownerSVGElement.viewBox.baseVal;
  // Between Alaska and Kamchatka the short way is round the back.
  if (Math.abs(to.x - from.x) > width / 2) from.x += Math.sign(to.x - from.x) * width;
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const back = (point, length, turn = 0) => ({
    x: point.x - length * Math.cos(angle + turn),
    y: point.y - length * Math.sin(angle + turn),
  });
  const tip = back(to, TOKEN_RADIUS);
  const points = [back(from, -TOKEN_RADIUS), tip, back(tip, 10, 0.6), tip, back(tip, 10, -0.6)];
  arrow.setAttribute("d", `M${points.map(({ x, y }) => `${x},${y}`).join(" ")}`);
}

function nearest(from, [right, down]) {
  const here = place(from);
  const cost = (other) => {
    const [dx, dy] = [place(other).x - here.x, place(other).y - here.y];
    const ahead = dx * right + dy * down;
    return ahead > 0 ? ahead + 2 * Math.abs(dx * down + dy * right) : Infinity;
  };
  const reachable = [...main.querySelectorAll(".marker[role=button]")].filter((other) => cost(other) < Infinity);
  return reachable.sort((a, b) => cost(a) - cost(b))[0];
}

function centre(part) {
  if (!part) return;
  const pane = byId("world-window");
  const [inner, outer] = [part.getBoundingClientRect(), pane.getBoundingClientRect()];
  const middle = (box) => [box.left + box.width / 2, box.top + box.height / 2];
  pane.scrollBy(middle(inner)[0] - middle(outer)[0], middle(inner)[1] - middle(outer)[1]);
}

function showZoom() {
  const button = byId("zoom");
  button.hidden = false;
  button.textContent = isZoomed ? button.dataset.out : button.dataset.in;
  button.parentElement.classList.add("can-zoom");
  button.parentElement.classList.toggle("is-zoomed", isZoomed);
}

function isInSight(part) {
  const [inner, outer] = [part.getBoundingClientRect(), byId("world-window").getBoundingClientRect()];
  return inner.left >= outer.left && inner.right <= outer.right && inner.top >= outer.top && inner.bottom <= outer.bottom;
}

function centreOnPlay() {
  const likely = main.querySelector(".marker.is-playable") ?? main.querySelector(".marker.is-mine");
  centre(marker(chosen()?.dataset.to ?? source) ?? likely);
}

function start() {
  const likely = moves().find(({ dataset }) => dataset.from === list().dataset.start);
  source = (chosen() ?? likely)?.dataset.from;
  showZoom();
  draw();
  if (scrolled) byId("world-window").scrollTo(...scrolled);
  if (scrolled && byId("now-playing")) return;
  if (source || ![...main.querySelectorAll(".marker.is-playable")].some(isInSight)) centreOnPlay();
}

// In a live game, a student who is waiting follows the fighting, and is brought back to the map as their turn begins or ends.
function follow() {
  const isWaiting = Boolean(byId("now-playing"));
  const battle = isWaiting && marker(byId("world-window").dataset.battle);
  if (battle && !isInSight(battle)) centre(battle);
  if (isWaiting !== wasWaiting && !document.activeElement.matches("input, textarea") && byId("quick-turn")?.getBoundingClientRect().top < 0) {
    byId("quick-turn").scrollIntoView({ block: "start", behavior: "instant" });
  }
  wasWaiting = isWaiting;
}

main.addEventListener("click", ({ target }) => {
  const name = target.closest("[data-territory]")?.dataset.territory;
  if (name && marker(name).matches("[role=button]")) choose(name);
  if (target.id !== "zoom") return;
  isZoomed = !isZoomed;
  showZoom();
  centreOnPlay();
});

main.addEventListener("change", ({ target }) => {
  if (target !== list()) return;
  source = chosen()?.dataset.from;
  offerArmies();
  draw();
  centreOnPlay();
});

main.addEventListener("input", ({ target }) => target.id === "field-amount" && draw());

main.addEventListener("keydown", (event) => {
  if (!event.target.matches(".marker")) return;
  if (event.key in ARROWS) nearest(event.target, ARROWS[event.key])?.focus();
  else if (event.key === "Enter" || event.key === " ") choose(event.target.dataset.territory);
  else return;
  event.preventDefault();
});

main.addEventListener("turn-leaving", () => (scrolled = [byId("world-window").scrollLeft, byId("world-window").scrollTop]));
main.addEventListener("turn-shown", start);
main.addEventListener("turn-shown", follow);
start();
follow();
