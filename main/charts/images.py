"""Serves a chart as an image, drawing it only once."""

import hashlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.cache import get_conditional_response, patch_cache_control

from engine.charts.style import IMAGE_TYPES, encode, house_style
from main import throttles
from main.views.downloads import attachment

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KEPT_FOR_SECONDS = 3600


def chart_image(
    request: HttpRequest, identity: object, draw: Callable[[], "Figure"], name: str, image_type: str
) -> HttpResponse:
    """`identity` is a value whose repr changes whenever the chart would. With `?download`, it is saved as `name`."""
    digest = hashlib.sha256(repr((identity, image_type)).encode()).hexdigest()
    response = get_conditional_response(request, etag=f'"{digest}"')
    if response is None:
        if (image := cache.get(f"chart/{digest}")) is None:
            throttles.spend(request, throttles.CHARTS)
            with house_style():
                image = encode(draw(), image_type)
            cache.set(f"chart/{digest}", image, KEPT_FOR_SECONDS)
        response = HttpResponse(image, IMAGE_TYPES[image_type])
    response["ETag"] = f'"{digest}"'
    # matplotlib's SVG has inline styles. Opened on its own, it may have those and nothing else.
    response["Content-Security-Policy"] = "default-src 'none'; style-src 'unsafe-inline'"
    if "download" in request.GET:
        response["Content-Disposition"] = attachment(name, image_type)
    patch_cache_control(response, private=True, no_cache=True)
    return response
