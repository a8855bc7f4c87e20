"""Speed and strength measurements. `make bench` runs them; docs/reference/figures.md has the figures."""
