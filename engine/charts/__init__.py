"""Drawing with matplotlib, for the site and the lab alike. It is slow to import, so it is imported only to draw."""
