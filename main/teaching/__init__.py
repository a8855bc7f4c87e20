"""What faculty do with a course's starting states and events."""
