"""Rosters: `reading` makes students of a file, `planning` says what they would change, and `applying` does it."""
