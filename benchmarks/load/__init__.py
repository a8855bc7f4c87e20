"""A lecture hall's load on a real server, over HTTP on loopback. docs/capacity.md has the method."""
