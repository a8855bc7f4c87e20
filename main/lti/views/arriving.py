"""What a platform and its users' browsers call: login, launch, keys and registration."""

import re
from urllib.parse import urlencode

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_GET, require_http_methods, require_safe

from main.lti import courses, launching, linking, members, own_keys, registering
from main.lti.claims import Message, Role
from main.lti.destinations import destination
from main.lti.refusals import stale
from main.lti.views.pages import PLATFORM_ID, framable, launch_step, tool_at
from main.models import LmsIdentity, LmsLaunch
from main.models.lti import new_secret
from main.web.lanes import LAUNCHES, in_lane

Stage = LmsLaunch.Stage


@login_not_required
@csrf_exempt
@never_cache
@require_http_methods(["GET", "POST"])
@launch_step
def login(request: HttpRequest) -> HttpResponse:
    """A frame may have no cookies, so a launch in one begins again in a window of its own."""
    given = request.POST or request.GET
    query = launching.login_query(given)
    platform = launching.platform_for(query)
    if request.headers.get("Sec-Fetch-Dest") in ("iframe", "frame"):
        frame = new_secret()
        address = f"{request.path}?{urlencode(query | {'frame': frame})}"
        return framable("lti/open.html", {"address": address, "frame": frame})
    frame = given.get("frame", "")
    launch = launching.begin(platform, query, frame if re.fullmatch("[0-9a-f]{40}", frame) else "")
    response = HttpResponseRedirect(launching.auth_address(launch, query, tool_at(request).launch_url))
    launching.mark_browser(request, response, launch)
    return response


@in_lane(LAUNCHES)
@login_not_required
@csrf_exempt
@never_cache
@sensitive_post_parameters()
@launch_step
def launch(request: HttpRequest) -> HttpResponse:
    """A post from another site comes without the session's cookie, so signing in waits for the next request."""
    if request.method != "POST":
        raise stale("The launch address was opened without a post from a platform.")
    found = launching.launch_with(request.POST.get("state", ""))
    request.META[PLATFORM_ID] = found.platform_id
    launching.accept(request, found)
    return redirect("lti_arrive", found.state)


@login_not_required
@never_cache
@require_GET
@launch_step
def arrive(request: HttpRequest, state: str) -> HttpResponse:
    """Signs the person in, once, and sends them on. An instructor passes here again after linking the course."""
    found = launching.launch_with(state)
    request.META[PLATFORM_ID] = found.platform_id
    if (identity := found.identity) is None:
        raise stale("The launch was never accepted.")
    is_first_visit = identity.user.last_login is None
    _sign_in(request, found, identity)
    response = redirect(_next_page(request, found, identity, is_first_visit))
    response.delete_cookie(launching.cookie_name(found), path="/lti/")
    return response


def _sign_in(request: HttpRequest, launch: LmsLaunch, identity: LmsIdentity) -> None:
    """Someone who is signed in already keeps their session, so the forms in their other tabs still work."""
    is_signed_in = request.user.pk == identity.user_id
    if launch.stage == Stage.ACCEPTED:
        launching.check_browser(request, launch)
    if not launch.advance(Stage.ACCEPTED, Stage.SIGNED_IN) and not is_signed_in:
        raise stale("The launch has signed someone in before.")
    if refusal := launching.refusal_of(identity):
        raise refusal
    if not is_signed_in:
        auth.login(request, identity.user, backend="django.contrib.auth.backends.ModelBackend")


def _next_page(request: HttpRequest, launch: LmsLaunch, identity: LmsIdentity, is_first_visit: bool) -> str:
    message = Message(launch.claims)
    if (lms_course := courses.linked_course(launch.platform, message)) is None:
        return reverse("lti_link_course", args=[launch.state])
    if members.role_in(lms_course.course, identity.user) != message.person.role or message.person.role == Role.NONE:
        raise stale("The person's role in the course has changed since this launch.")
    # `launch` still has the stage at which this request found it.
    if (
        launch.stage == Stage.ACCEPTED
        and identity.made_account
        and (is_first_visit or _is_yet_to_play(identity, message))
    ):
        linking_page = reverse("lti_link_account", args=[launch.state])
        if linking.has_lookalike(identity, lms_course.course):
            return linking_page
        offer = format_html('<a href="{}">{}</a>', linking_page, _("Use it instead, before you play."))
        messages.info(request, format_html("{} {}", _("Did you already have an MVSim account?"), offer))
    if message.is_deep_linking:
        return reverse("lti_pick", args=[launch.state])
    return destination(request, lms_course, message)


def _is_yet_to_play(identity: LmsIdentity, message: Message) -> bool:
    return message.person.role == Role.STUDENT and not identity.user.games.exists()


@login_not_required
@require_safe
def keys(request: HttpRequest) -> HttpResponse:
    """Not in the lane of launches: a platform asks for them while a registration there waits for it."""
    return JsonResponse({"keys": [own_keys.jwk_of(key) for key in own_keys.published_keys()]})


@in_lane(LAUNCHES)
@login_not_required
@never_cache
@require_GET
@launch_step
def register(request: HttpRequest) -> HttpResponse:
    link = registering.usable_link(request.GET.get("link", ""))
    if not (configuration := request.GET.get("openid_configuration")):
        return framable("lti/paste_link.html", {})
    platform = registering.register(link, tool_at(request), configuration, request.GET.get("registration_token", ""))
    return framable("lti/registered.html", {"platform": platform})
