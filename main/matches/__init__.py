"""How a room's tables are seated, played and timed. `main.live` has the pages. docs/live.md describes both."""
