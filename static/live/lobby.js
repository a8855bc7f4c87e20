// When the room moves on, the lobby is loaded again, and the server sends the student where they belong.
import { poll } from "./poll.js";

const lobby = document.getElementById("lobby");
// An answer can be a moment older than the page, so only a step forwards counts.
const STAGES = { lobby: 0, playing: 1, paused: 1, ended: 2 };

poll(
  lobby.dataset.poll,
  async (answer) => {
    if (STAGES[answer.status] <= STAGES[lobby.dataset.status] && !answer.next) return;
    location.replace(location.pathname);
    // A further poll would start the load afresh. This one gives it time, and tries again if it fails.
    await new Promise((resolve) => setTimeout(resolve, 10_000));
  },
  (isConnected) => (document.getElementById("trouble").hidden = isConnected),
);
