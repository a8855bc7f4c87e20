from collections.abc import Callable
from typing import Any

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
    """Holds each user to the rates in main.web.throttles."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        assert request.resolver_match
        if rate := throttles.RATE_OF_ROUTE.get(request.resolver_match.view_name):
            try:
                throttles.spend(request, rate)
            except throttles.TooFast as refusal:
                return self.process_exception(request, refusal)
        return None

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, throttles.TooFast):
            return None
        response = render(request, "429.html", status=429)
        response["Retry-After"] = "5"
        return response
