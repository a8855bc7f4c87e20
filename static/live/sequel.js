// After a live game: waits for the instructor to play again. A page on which nothing is typed then goes there.
import { poll } from "./poll.js";

const note = document.getElementById("sequel");

poll(note.dataset.poll, async (answer) => {
  if (!answer.next || note.firstElementChild.matches("p")) return;
  note.replaceChildren(note.querySelector("template").content);
  if (!document.querySelector("main textarea")) location.assign(note.querySelector("a").href);
});
