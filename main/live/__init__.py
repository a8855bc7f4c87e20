"""The pages of a class that plays together. `main.matches` has the rules, and docs/teaching/live.md says more."""
