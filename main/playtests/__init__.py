"""Test-play: bots tell faculty how hard a starting state is. docs/test-play.md describes it."""
