"""Rosters: `files` and `reading` make students of a file, `planning` says what they change, `applying` does it."""
