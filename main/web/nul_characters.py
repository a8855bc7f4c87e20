"""PostgreSQL can neither store nor search for the NUL character, which nobody means to send."""

from django.core.exceptions import BadRequest
from django.db import DataError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin


class RefuseNul(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        if "\0" in request.path:
            raise Http404
        if "%00" in request.META.get("QUERY_STRING", ""):
            raise BadRequest("The address holds a NUL character.")

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        """A form refuses one beside its field. This is for values that no one types, such as a button's."""
        if isinstance(exception, DataError) and "NUL" in str(exception):
            return render(request, "400.html", status=400)
        return None
