"""The site's URLs, and the trivial signed-in view that others are measured against."""

from django.http import HttpRequest, HttpResponse
from django.urls import include, path


def trivial(request: HttpRequest) -> HttpResponse:
    return HttpResponse(request.user.get_username())


urlpatterns = [path("trivial/", trivial), path("", include("mvsim.urls"))]
