"""What a course sets its students: the terms, the exceptions to them, and the pages for both."""
