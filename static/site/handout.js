const button = document.getElementById("print");
button.hidden = false;
button.addEventListener("click", () => print());

// A handout belongs to no course, so only the browser knows which page led here.
document.getElementById("back").addEventListener("click", (event) => {
  if (history.length > 1 && document.referrer.startsWith(`${location.origin}/`)) {
    event.preventDefault();
    history.back();
  }
});
