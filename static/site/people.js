for (const button of document.querySelectorAll("[data-copy]")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const source = document.getElementById(button.dataset.copy);
    let copied = true;
    try {
      await navigator.clipboard.writeText(source.textContent);
    } catch {
      // A site on plain HTTP has no clipboard API.
      getSelection().selectAllChildren(source);
      copied = document.execCommand("copy");
    }
    document.getElementById("copy-status").textContent = copied ? button.dataset.copied : button.dataset.selected;
  });
}

const list = document.getElementById("student-list");
if (list) {
  const all = list.querySelector("[data-tick-all]");
  const boxes = [...list.querySelectorAll("[name=student]")];
  const count = () => {
    const ticked = boxes.filter((box) => box.checked).length;
    all.checked = ticked === boxes.length;
    all.indeterminate = ticked > 0 && !all.checked;
    list.querySelector("[data-ticked]").textContent = `: ${ticked}`;
  };
  all.closest("label").hidden = false;
  list.addEventListener("change", (event) => {
    if (event.target === all) for (const box of boxes) box.checked = all.checked;
    count();
  });
  addEventListener("pageshow", count);
}
