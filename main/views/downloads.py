from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify


def download(text: str, name: str, extension: str, content_type: str) -> HttpResponse:
    """`name` may be a user's text."""
    disposition = content_disposition_header(True, f"{slugify(name)[:80] or 'mvsim'}.{extension}") or ""
    return HttpResponse(text, f"{content_type}; charset=utf-8", headers={"Content-Disposition": disposition})
