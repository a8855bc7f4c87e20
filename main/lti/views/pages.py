"""What a launch's pages share. The few that a platform may frame never act for a signed-in user."""

import logging
from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers

from main.lti.refusals import Refused
from main.lti.tool import Tool
from main.web.middleware import POLICY

View = Callable[..., HttpResponse]

PLATFORM_ID = "mvsim.lms_platform_id"
_NONE = "'none'"

logger = logging.getLogger("main.lti")


def framable(template: str, context: dict[str, Any], status: int = HTTPStatus.OK, posts_to: str = "") -> HttpResponse:
    """Any site may frame it, as a platform's pages need not be at any address that it registered."""
    response = HttpResponse(render_to_string(template, context), status=status)
    policy = POLICY.replace("frame-ancestors 'none'", "frame-ancestors *")
    response["Content-Security-Policy"] = policy.replace("form-action 'self'", f"form-action {posts_to or _NONE}")
    response.xframe_options_exempt = True
    add_never_cache_headers(response)
    return response


def launch_step(view: View) -> View:
    """For a view on the way from a platform and back. It answers Refused with a page, and a line in the log."""

    @wraps(view)
    def step(request: HttpRequest, **parts: str) -> HttpResponse:
        try:
            response = view(request, **parts)
        except Refused as refusal:
            logger.warning("LTI refused: platform=%s %s", request.META.get(PLATFORM_ID, "-"), refusal.cause)
            response = framable("lti/refused.html", {"refusal": refusal}, refusal.status)
        # A platform that opened this in a pop-up hears the result through window.opener, which Django's default cuts.
        response["Cross-Origin-Opener-Policy"] = "unsafe-none"
        return response

    return step


def tool_at(request: HttpRequest) -> Tool:
    return Tool(request.build_absolute_uri("/").removesuffix("/"))
