"""Going to the campus's sign-in page, and coming back with a ticket."""

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.crypto import constant_time_compare, get_random_string
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from main.campus import server
from main.campus.accounts import identity_of
from main.campus.affiliations import place

LONGEST_NEXT = 1000


@login_not_required
@never_cache
@require_GET
def sign_in(request: HttpRequest) -> HttpResponse:
    if not server.is_on():
        raise Http404
    wanted = request.GET.get("next", "")
    is_ours = wanted.startswith("/") and len(wanted) <= LONGEST_NEXT and url_has_allowed_host_and_scheme(wanted, None)
    request.session["campus_next"] = wanted if is_ours else reverse("home")
    request.session.setdefault("campus_state", get_random_string(32))
    return HttpResponseRedirect(server.sign_in_url(_service(request)))


@login_not_required
@never_cache
@require_GET
def come_back(request: HttpRequest) -> HttpResponse:
    if not server.is_on():
        raise Http404
    # The state ties the ticket to the browser that set out, so that a link cannot sign someone in as its sender.
    state, ticket = request.session.get("campus_state"), request.GET.get("ticket")
    if not (state and ticket and constant_time_compare(state, request.GET.get("state", ""))):
        if request.user.is_authenticated:
            return HttpResponseRedirect(reverse("home"))
        return _refuse(request, _("That campus sign-in has expired, or began in another browser. Please try again."))
    try:
        person = server.holder_of(ticket, _service(request))
    except server.NoAnswer:
        return _refuse(request, _("The campus sign-in service is not answering. Please try again in a few minutes."))
    except server.SiteRefused:
        return _refuse(
            request, _("The campus sign-in service does not accept this site. Please tell the site’s admin.")
        )
    if person is None:
        return _refuse(request, _("The campus did not confirm your sign-in. Please try again."))
    identity = identity_of(person)
    if not identity.user.is_active:
        return _refuse(request, _("Your account here has been switched off. Please ask the site’s admin."))
    place(identity, person.affiliations)
    del request.session["campus_state"]
    destination = request.session.pop("campus_next", reverse("home"))
    auth.login(request, identity.user, backend="django.contrib.auth.backends.ModelBackend")
    return HttpResponseRedirect(destination)


def _service(request: HttpRequest) -> str:
    path = f"{reverse('campus_return')}?state={request.session['campus_state']}"
    return request.build_absolute_uri(path)


def _refuse(request: HttpRequest, reason: str) -> HttpResponse:
    messages.error(request, reason)
    wanted = request.session.get("campus_next")
    return HttpResponseRedirect(reverse("login", query={"next": wanted} if wanted else None))
