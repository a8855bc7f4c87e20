from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from main.web import throttles

View = Callable[[HttpRequest], HttpResponse]

# Bootstrap draws its check marks with data: images.
POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


class CostlyRequests(MiddlewareMixin):
    """Answers a user who has gone past a rate in main.web.throttles."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, throttles.TooFast):
            return None
        response = render(request, "429.html", status=429)
        response["Retry-After"] = "5"
        return response
