"""Ready lessons. Each is a page in docs/lessons/, and a little data from which a course sets it up."""
