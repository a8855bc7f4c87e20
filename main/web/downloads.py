"""Responses that are files."""

from collections.abc import Callable, Iterable
from itertools import chain

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.cache import get_conditional_response, patch_cache_control
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from engine.spreadsheets import BYTE_ORDER_MARK, csv_pieces


def attachment(name: str, extension: str) -> str:
    """A Content-Disposition header. `name` may be a user's text."""
    return content_disposition_header(True, f"{slugify(name)[:80] or 'mvsim'}.{extension}") or ""


def download(text: str, name: str, extension: str, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": attachment(name, extension)}
    return HttpResponse(text, f"{content_type}; charset=utf-8", headers=headers)


def stream_csv(rows: Iterable[Iterable[object]], name: str) -> StreamingHttpResponse:
    """The rows are read while the file is sent, so that a long one needs little memory."""
    return StreamingHttpResponse(
        chain([BYTE_ORDER_MARK], csv_pieces(rows)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": attachment(name, "csv")},
    )


def private_file(request: HttpRequest, version: str, content: Callable[[], bytes], content_type: str) -> HttpResponse:
    """Only the browser may keep it, and asks again each time. `content` is not called if it has this `version`."""
    etag = f'"{version}"'
    response = get_conditional_response(request, etag=etag) or HttpResponse(content(), content_type)
    response["ETag"] = etag
    # matplotlib's SVG has inline styles. Opened on its own, it may have those and nothing else.
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    patch_cache_control(response, private=True, no_cache=True)
    return response
