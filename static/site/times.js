// The server shows times in the zone that this cookie names: see main/web/zones.py.
const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
if (timeZone) {
  const secure = location.protocol === "https:" ? "; secure" : "";
  document.cookie = `zone=${timeZone}; path=/; max-age=31536000; samesite=lax${secure}`;
}

// A browser sends a half-typed date or time as an empty one, which the server could not tell from none.
document.addEventListener("submit", (event) => {
  const halfTyped = [...event.target.querySelectorAll(".moment input")].find((input) => input.validity.badInput);
  if (!halfTyped) return;
  event.preventDefault();
  halfTyped.closest("details")?.setAttribute("open", "");
  halfTyped.reportValidity();
}, { capture: true });
