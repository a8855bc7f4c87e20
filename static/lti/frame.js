// In an LMS's frame, once MVSim has been opened in a window: wait for a reply that the LMS's dialog needs.
const BETWEEN_LOOKS = 2000;
// A launch that was refused never arrives.
const MOST_LOOKS_IN_VAIN = 90;
const link = document.getElementById("open");

async function watch() {
  document.getElementById("opened").hidden = false;
  let inVain = 0;
  while (inVain < MOST_LOOKS_IN_VAIN) {
    await new Promise((wake) => setTimeout(wake, BETWEEN_LOOKS));
    if (document.hidden) continue;
    const { status } = await fetch(link.dataset.status).then((answer) => answer.json()).catch(() => ({}));
    if (status === "reply") return location.replace(link.dataset.reply);
    if (status === "done") return;
    if (status !== "choosing") inVain++;
  }
}

// A link can be opened by a click of any button, or from its menu.
let watching;
for (const type of ["click", "auxclick", "contextmenu"]) link.addEventListener(type, () => (watching ??= watch()));
