"""How a room's tables are seated, played and timed. `main.live` has the pages. See docs/teaching/live.md."""
