"""A lecture hall's load on a real server, over HTTP on loopback. docs/reference/figures.md has the method."""
