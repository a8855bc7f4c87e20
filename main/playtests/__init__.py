"""Test-play: bots tell faculty how hard a starting state is. docs/teaching/scenarios.md describes it."""
