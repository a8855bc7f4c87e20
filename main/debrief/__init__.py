"""Looking back on a game: its story, its what-ifs, and the proof that it replays."""
