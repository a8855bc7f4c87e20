"""A live room's load on a real server, over HTTP on loopback. docs/capacity.md has the method."""
