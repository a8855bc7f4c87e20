"""Risk on machine integers, for the lab. It plays the same games as `rules`, which is the one to read first."""
