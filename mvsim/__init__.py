"""The Django project: settings, URLs, WSGI and the `mvsim` command."""
