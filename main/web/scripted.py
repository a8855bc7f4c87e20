"""Tells the requests of our own scripts from a browser's."""

from django.http import HttpRequest


def is_from_script(request: HttpRequest) -> bool:
    return request.headers.get("X-Requested-With") == "fetch"
