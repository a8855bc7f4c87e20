"""The pages of a class that plays together. `main.matches` has the rules, and docs/live.md describes both."""
