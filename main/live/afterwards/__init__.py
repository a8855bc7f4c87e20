"""What a room leaves behind: the class's debrief, and the file of every move."""
