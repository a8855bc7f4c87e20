// The village's form: running totals of hours, cash and fund, − and + buttons, and the forecast beside the fields.
// The server enforces the rules.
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

// What each person can work depends on school, and for the mother on trying for a child. Gives the family's total.
function updateWorkers(adjust) {
  const people = all("[data-most-hours]");
  if (!people.length) return Number(tally.dataset.hoursNow);
  return sum(
    people.map(({ name, dataset }) => {
      const [hours, school] = ["hours", "school"].map((part) => form.elements[name.replace(/name$/, part)]);
      const byChoice = JSON.parse(dataset.mostHours)[amountOf(form.elements.try_for_child)];
      const most = byChoice[school ? amountOf(school) : dataset.atSchool];
      if (!hours) return most;
      const workedAll = amountOf(hours) === Number(hours.dataset.most);
      if (adjust && (workedAll || amountOf(hours) > most)) hours.value = most;
      hours.dataset.most = most;
      return amountOf(hours);
    }),
  );
}

function showHours(available) {
  const tasks = all("[data-task]");
  const spare = available - sum(tasks.map(amountOf));
  const cell = document.getElementById("tally-hours");
  if (!cell) return;
  const { exact, over } = cell.dataset;
  cell.textContent = spare ? fill(spare > 0 ? cell.dataset.spare : over, Math.abs(spare)) : fill(exact, available);
  cell.className = spare < 0 ? "over" : spare > 0 && !("shared" in cell.dataset) ? "unused" : "";
  for (const task of tasks) task.closest(".decision").style.setProperty("--share", amountOf(task) / (available || 1));
}

// The bank takes what is `due` from the cash that the plan leaves, and none of it from the allowance for debt.
function showMoney(kind, opening, debtLimit = 0, due = 0) {
  const cell = document.getElementById(`tally-${kind}`);
  if (!cell) return;
  const left = opening + sum(all(`[data-${kind}]`).map((input) => amountOf(input) * input.dataset[kind])) - due;
  const short = -left - (due ? 0 : debtLimit);
  cell.textContent =
    short > 1e-9 ? fill(cell.dataset.over, Math.ceil(short)) : fill(cell.dataset.spare, Math.floor(left + 1e-9));
  cell.className = short > 1e-9 ? "over" : "";
}

function showRation() {
  const food = document.getElementById("food")?.dataset;
  if (!food) return;
  const atHand = (Number(food.store) + KCAL_IN_FOOD_UNIT * amountOf(form.elements.food_to_buy)) / DAYS_IN_SEASON;
  const typed = all("[data-ration]").filter((input) => input.value.trim()).map(amountOf);
  const blank = food.people - typed.length;
  const share = blank ? Math.max(0, Math.floor((atHand - sum(typed)) / blank)) : Infinity;
  const daily = Math.min(share, ...typed);
  const loss = Math.round((food.need - daily * DAYS_IN_SEASON) * food.loss);
  const line = document.getElementById("ration");
  const short = line.dataset[typed.length ? "uneven" : "short"].replace("{unit}", unitFor(loss, line.dataset.forms));
  const isCovered = atHand * DAYS_IN_SEASON >= food.people * food.need - 1e-6;
  line.textContent = isCovered ? line.dataset.enough : fill(short, daily, loss);
  line.closest("section").classList.toggle("is-covered", isCovered);
}

// Each field's hint gives way to what the forecast expects of that field.
const plainHints = new Map(all(".decision > .hint").map((hint) => [hint, hint.textContent]));

function showExpectations({ isCurrent }) {
  const notes = new Map(all("[data-beside]").map((note) => [`hint-${note.dataset.beside}`, note]));
  for (const [hint, plain] of plainHints) {
    const note = isCurrent && notes.get(hint.id);
    hint.textContent = note ? note.textContent : plain;
    hint.dataset.tone = note ? (note.dataset.tone ?? "expected") : "";
  }
}

function showUnits() {
  for (const unit of all(".amount > [data-forms]")) {
    unit.textContent = unitFor(amountOf(unit.parentElement.querySelector("input")), unit.dataset.forms);
  }
}

function update(event) {
  const { cashNow, debtLimit, loanDue, fundNow } = tally.dataset;
  showHours(updateWorkers(event?.target.matches("[name$='.school'], [name=try_for_child]")));
  showMoney("cash", Number(cashNow), Number(debtLimit), Number(loanDue));
  showMoney("fund", Number(fundNow));
  showRation();
  showUnits();
}

function nudge(input, direction) {
  const amount = amountOf(input) + direction * input.dataset.step;
  set(input, Math.max(0, Math.min(amount, input.dataset.most ?? Infinity)));
}

// The buttons are for pointers; the keyboard has the arrow keys, and two fewer stops for each field.
function stepButton(input, direction) {
  // Not a <button>: inside a label, that would take the label from the field.
  const button = Object.assign(document.createElement("span"), { className: "step" });
  button.textContent = direction > 0 ? "+" : "−";
  button.setAttribute("aria-hidden", "true");
  button.addEventListener("mousedown", (event) => event.preventDefault());
  button.addEventListener("click", (event) => {
    event.preventDefault();
    nudge(input, direction);
  });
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

// On a narrow screen the forecast is a sheet above the bar, which its verdict opens and closes.
const side = form.querySelector(".play-side");
const verdict = document.getElementById("verdict");

function showSheet(isOpen) {
  side.classList.toggle("sheet-open", isOpen);
  verdict.setAttribute("aria-expanded", isOpen);
}

verdict.addEventListener("click", (event) => {
  event.preventDefault();
  showSheet(!side.classList.contains("sheet-open"));
  if (side.classList.contains("sheet-open")) document.getElementById("forecast").focus({ preventScroll: true });
});
form.addEventListener("keydown", (event) => event.key === "Escape" && showSheet(false));
side.classList.add("has-sheet");
showSheet(false);

// A phone has less room, so there these open only when asked.
if (matchMedia("(max-width: 575px)").matches) {
  for (const fold of all("[data-open-if-room], .play-form > .guide")) fold.open = false;
}

// A link to a field at fault unfolds it, and closes the sheet that would hide it.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#field-"]');
  if (!link || !form.isConnected) return;
  showSheet(false);
  document.getElementById(link.getAttribute("href").slice(1))?.closest("details")?.setAttribute("open", "");
});

form.addEventListener("forecast-shown", (event) => showExpectations(event.detail));
form.addEventListener("input", update);
showExpectations({ isCurrent: true });
tally.hidden = false;
update();
