"""Serves a chart as an image, drawing it only once."""

import hashlib
from collections.abc import Callable
from typing import TYPE_CHECKING

from django.core.cache import cache
from django.http import HttpRequest, HttpResponse

from engine.charts.style import IMAGE_TYPES
from main.charts import matplotlib_process
from main.web import throttles
from main.web.downloads import attachment, private_file

if TYPE_CHECKING:
    from matplotlib.figure import Figure

KEPT_FOR_SECONDS = 3600


def chart_image(
    request: HttpRequest, identity: object, draw: Callable[[], "Figure"], name: str, image_type: str
) -> HttpResponse:
    """`identity` is a value whose repr changes whenever the chart would. With `?download`, it is saved as `name`.

    `draw` may run in another process, so it must not refer to the request. Put the view in the lane for pictures.
    """
    digest = hashlib.sha256(repr((identity, image_type)).encode()).hexdigest()

    def drawn_once() -> bytes:
        image: bytes | None = cache.get(f"chart/{digest}")
        if image is None:
            throttles.spend(request, throttles.CHARTS)
            image = matplotlib_process.image_of(draw, image_type)
            cache.set(f"chart/{digest}", image, KEPT_FOR_SECONDS)
        return image

    response = private_file(request, digest, drawn_once, IMAGE_TYPES[image_type])
    if "download" in request.GET:
        response["Content-Disposition"] = attachment(name, image_type)
    return response
