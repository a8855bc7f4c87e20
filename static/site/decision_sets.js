// Keeps the terms form's named set of decisions and its tick boxes saying the same.
const select = document.querySelector("select[data-sets]");
const sets = JSON.parse(select.dataset.sets);
const boxes = [...select.form.querySelectorAll("input[name=decisions]")];

select.addEventListener("change", () => {
  if (!select.value) return;
  for (const box of boxes) box.checked = sets[select.value].includes(box.value);
});

for (const box of boxes) {
  box.addEventListener("change", () => {
    const isTicked = ({ value }) => value && boxes.every((one) => one.checked === sets[value].includes(one.value));
    select.value = [...select.options].find(isTicked)?.value ?? "";
  });
}
