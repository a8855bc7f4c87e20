"""The manual, shown inside the site from the same files as in docs/."""
