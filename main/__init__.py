"""The site: courses, games and their pages."""
