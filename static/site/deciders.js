// The terms form's shortcuts, each of which sets every row of "Who decides what".
for (const button of document.querySelectorAll("[data-deciders]")) {
  const deciders = JSON.parse(button.dataset.deciders);
  button.addEventListener("click", () => {
    for (const select of button.form.querySelectorAll(".deciders select")) select.value = deciders[select.name] ?? "";
  });
  button.parentElement.hidden = false;
}
