"""What a class did: its progress, statistics, debrief, high scores and exports."""
