"""What faculty do with a course's starting states, offerings and events, apart from the pages for it."""
