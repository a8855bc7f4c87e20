// The state editor's selects: they offer what is invented in the same form, and show the picture that is chosen.
const form = document.getElementById("editor");
const followed = new WeakMap(); // For each select, the option that follows each invention's name.

function offerNames(select) {
  if (!followed.has(select)) followed.set(select, new Map());
  const options = followed.get(select);
  const lists = select.dataset.namedIn.split(" ");
  const inputs = lists.flatMap((list) => [...form.querySelectorAll(`#setting-${list} input[name=name]`)]);
  for (const input of inputs) {
    if (!options.has(input)) {
      const drawn = input.defaultValue && [...select.options].find(({ value }) => value === input.defaultValue);
      options.set(input, drawn || select.appendChild(new Option()));
    }
    const option = options.get(input);
    option.value = option.text = input.value;
    option.hidden = !input.value.trim();
  }
  // One that is still chosen stays, so that saving names the fault instead of choosing something else.
  for (const [input, option] of options) if (!input.isConnected && !option.selected) option.remove();
}

function showPicture(select) {
  if (!select.parentElement.matches(".pictured")) {
    const row = Object.assign(document.createElement("div"), { className: "pictured" });
    row.innerHTML = '<svg aria-hidden="true"><use/></svg>';
    select.before(row);
    row.append(select);
  }
  select.previousElementSibling.firstChild.setAttribute("href", `${select.dataset.pictures}#${select.value}`);
}

function refresh() {
  form.querySelectorAll("select[data-named-in]").forEach(offerNames);
  form.querySelectorAll("select[data-pictures]").forEach(showPicture);
}

form.addEventListener("input", refresh);
refresh();
