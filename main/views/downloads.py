from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify


def attachment(name: str, extension: str) -> str:
    """A Content-Disposition header. `name` may be a user's text."""
    return content_disposition_header(True, f"{slugify(name)[:80] or 'mvsim'}.{extension}") or ""


def download(text: str, name: str, extension: str, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": attachment(name, extension)}
    return HttpResponse(text, f"{content_type}; charset=utf-8", headers=headers)
