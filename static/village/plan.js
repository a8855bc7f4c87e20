// The village's form: running totals of hours, cash and fund, and − and + buttons. The server enforces the rules.
import { unitFor } from "../site/units.js";

const DAYS_IN_SEASON = 180;
const KCAL_IN_FOOD_UNIT = 1800;
// What the server reads as a number. Anything else counts as nothing, and the forecast names it.
const WHOLE_NUMBER = /^\+?(\d+|[1-9]\d{0,2}([,\s]\d{3})+)(\.0)?$/;

const form = document.getElementById("plan");
const tally = document.getElementById("tally");
const all = (selector) => [...form.querySelectorAll(selector)];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
const written = (number) => number.toLocaleString("en-US").replace("-", "−");
const fill = (text, ...numbers) => text.replace(/\{\}/g, () => written(numbers.shift()));

function amountOf(input) {
  if (!input) return 0;
  if (input.type === "checkbox") return Number(input.checked);
  const text = input.value.trim();
  return WHOLE_NUMBER.test(text) ? Number(text.replace(/[,\s]/g, "")) : 0;
}

function set(input, amount) {
  input.value = amount;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

// What a person can work depends on school, and for the mother on trying for a child.
function updateMostHours(adjust) {
  for (const member of all("[data-most-hours]")) {
    const byChoice = JSON.parse(member.dataset.mostHours);
    const most = byChoice[amountOf(form.elements.try_for_child)][amountOf(member.querySelector("[data-school]"))];
    const hours = member.querySelector("[data-worker]");
    const workedAll = amountOf(hours) === Number(hours.dataset.most);
    if (adjust && (workedAll || amountOf(hours) > most)) hours.value = most;
    hours.dataset.most = most;
  }
}

function showHours() {
  const workers = all("[data-worker]");
  const available = workers.length ? sum(workers.map(amountOf)) : Number(tally.dataset.hoursNow);
  const spare = available - sum(all("[data-task]").map(amountOf));
  const cell = document.getElementById("tally-hours");
  const { exact, over } = cell.dataset;
  cell.textContent = spare ? fill(spare > 0 ? cell.dataset.spare : over, Math.abs(spare)) : fill(exact, available);
  cell.className = spare < 0 ? "over" : spare > 0 ? "unused" : "";
}

function showMoney(kind, opening, debtLimit) {
  const left = opening + sum(all(`[data-${kind}]`).map((input) => amountOf(input) * input.dataset[kind]));
  const short = -debtLimit - left;
  const cell = document.getElementById(`tally-${kind}`);
  cell.textContent =
    short > 0 ? fill(cell.dataset.over, Math.ceil(short)) : fill(cell.dataset.spare, Math.floor(left + 1e-9));
  cell.className = short > 0 ? "over" : "";
}

function showRation() {
  const food = document.getElementById("food")?.dataset;
  if (!food) return;
  const share = (Number(food.store) + KCAL_IN_FOOD_UNIT * amountOf(form.elements.food_to_buy)) / food.people;
  const rations = all("[data-ration]");
  const equal = Math.floor(share / DAYS_IN_SEASON);
  const uneven = rations.some((input) => input.value.trim());
  const daily = uneven ? Math.min(...rations.map((input) => (input.value.trim() ? amountOf(input) : equal))) : equal;
  const loss = Math.round((food.need - daily * DAYS_IN_SEASON) * food.loss);
  const line = document.getElementById("ration");
  const short = line.dataset[uneven ? "uneven" : "short"].replace("{unit}", unitFor(loss, line.dataset.forms));
  line.textContent = share < food.need ? fill(short, daily, loss) : line.dataset.enough;
}

function showUnits() {
  for (const unit of all(".amount > [data-forms]")) {
    unit.textContent = unitFor(amountOf(unit.parentElement.querySelector("input")), unit.dataset.forms);
  }
}

function update(event) {
  updateMostHours(event?.target.matches("[data-school], [name=try_for_child]"));
  showHours();
  showMoney("cash", Number(tally.dataset.cashNow), Number(tally.dataset.debtLimit));
  showMoney("fund", Number(tally.dataset.fundNow), 0);
  showRation();
  showUnits();
}

function nudge(input, direction) {
  const amount = amountOf(input) + direction * input.dataset.step;
  set(input, Math.max(0, Math.min(amount, input.dataset.most ?? Infinity)));
}

// The buttons are for pointers; the keyboard has the arrow keys, and two fewer stops for each field.
function stepButton(input, direction) {
  const button = Object.assign(document.createElement("button"), { type: "button", tabIndex: -1 });
  button.textContent = direction > 0 ? "+" : "−";
  button.setAttribute("aria-hidden", "true");
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", () => nudge(input, direction));
  return button;
}

for (const input of all("[data-step]")) {
  input.before(stepButton(input, -1));
  input.after(stepButton(input, +1));
  input.addEventListener("keydown", (event) => {
    const direction = { ArrowUp: +1, ArrowDown: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    nudge(input, direction);
  });
}

for (const button of all("[data-fill]")) {
  button.hidden = false;
  button.addEventListener("click", () => set(form.elements[button.dataset.fill], button.dataset.with));
}

form.addEventListener("input", update);
tally.hidden = false;
update();
