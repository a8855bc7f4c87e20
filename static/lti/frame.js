// In an LMS's frame, once MVSim has been opened in a window: wait for a reply that the LMS's dialog needs.
const BETWEEN_LOOKS = 2000;
const MOST_LOOKS = 3600;
const link = document.getElementById("open");

async function watch() {
  document.getElementById("opened").hidden = false;
  for (let look = 0; look < MOST_LOOKS; look++) {
    await new Promise((wake) => setTimeout(wake, BETWEEN_LOOKS));
    const { status } = await fetch(link.dataset.status).then((answer) => answer.json()).catch(() => ({}));
    if (status === "reply") return location.replace(link.dataset.reply);
    if (status === "done") return;
  }
}

// A link can be opened by a click of any button, or from its menu.
let watching;
for (const type of ["click", "auxclick", "contextmenu"]) link.addEventListener(type, () => (watching ??= watch()));
