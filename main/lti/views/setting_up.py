"""What may follow a first launch: linking the course, and linking an account that the person already had."""

import time

from django.contrib import auth, messages
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.html import format_html
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from main import access
from main.courses.copying import TooManyCourses
from main.lti import courses, launching, linking, links
from main.lti.claims import Message, Role
from main.lti.forms import CourseLinkForm, copy_of
from main.lti.refusals import stale
from main.lti.views.pages import launch_step
from main.models import LmsIdentity, LmsLaunch

LINKING = "lms_linking"
SECONDS_TO_SIGN_IN = 600


def my_launch(request: HttpRequest, state: str) -> tuple[LmsLaunch, LmsIdentity]:
    """A launch that signed this user in. Raises Refused."""
    launch = launching.launch_with(state)
    identity = launch.identity
    if identity is None or identity.user_id != request.user.pk or launch.stage != LmsLaunch.Stage.SIGNED_IN:
        raise stale("The launch is not this user's.")
    return launch, identity


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@launch_step
def link_course(request: HttpRequest, state: str) -> HttpResponse:
    launch, identity = my_launch(request, state)
    message, platform = Message(launch.claims), launch.platform
    if courses.linked_course(platform, message):
        return redirect("lti_arrive", state)
    if message.person.role != Role.TEACHER:
        raise stale("The course has been unlinked since this launch.")
    sections, named = message.person.sections, links.named_by(message)
    # A link that was copied in the LMS tells which course last term's is.
    last_term = copy_of(links.course_id_of(named) if named else None)
    form = CourseLinkForm(
        request.POST if request.method == "POST" else None,
        identity.user,
        courses.linkable_courses(identity.user, platform, message),
        has_sections=sections is not None,
        initial={"course": last_term, "title": message.title, "makes_sections": len(sections or ()) > 1},
    )
    if form.is_valid():
        try:
            with transaction.atomic():
                linked = courses.link(identity, message, form.save(), form.cleaned_data.get("makes_sections", False))
        except IntegrityError:
            return redirect(request.path)  # Someone else was quicker, and the page now says what is left.
        except TooManyCourses as refusal:
            form.add_error("course", str(refusal))
        else:
            names = {"course": linked.course.title, "lms": platform.name}
            messages.success(request, _("“%(course)s” is linked. Your students can now open it from %(lms)s.") % names)
            if form.makes_copy:
                check = _("Check the copy’s opening and closing dates.")
                messages.info(
                    request, format_html('<a href="{}">{}</a>', reverse("teach", args=[linked.course_id]), check)
                )
            return redirect("lti_arrive", state)
    context = {"form": form, "launch": launch, "title": message.title, "can_swap": linking.can_be_given_up(identity)}
    return render(request, "lti/link_course.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@launch_step
def link_account(request: HttpRequest, state: str) -> HttpResponse:
    """Signs them out, and leaves the proof of their launch in the new session."""
    launch, identity = my_launch(request, state)
    can_swap = linking.can_be_given_up(identity)
    if request.method != "POST" or not can_swap:
        return render(request, "lti/link_account.html", {"launch": launch, "can_swap": can_swap})
    auth.logout(request)
    request.session[LINKING] = {"identity": identity.pk, "state": state, "until": time.time() + SECONDS_TO_SIGN_IN}
    messages.info(request, _("Sign in to the account that you already have. You need do so only this once."))
    return redirect(reverse("login", query={"next": reverse("lti_confirm_link")}))


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@launch_step
def confirm_link(request: HttpRequest) -> HttpResponse:
    """It asks, since the next person to sign in on a shared computer would arrive here too."""
    account, asked = access.user_of(request), request.session.get(LINKING, {})
    identity = LmsIdentity.objects.filter(pk=asked["identity"]).first() if asked else None
    if identity is None or asked["until"] < time.time():
        raise stale("No account is waiting to be linked in this session.")
    if identity.user_id == account.pk:
        return _go_on(asked["state"])
    obstacle = linking.why_not(identity, account)
    if request.method == "POST" and not obstacle:
        try:
            linking.link(identity.pk, account)
        except linking.CannotLink as refusal:
            obstacle = str(refusal)
        else:
            messages.success(request, _("From now on, %s signs you in to this account.") % identity.platform.name)
            return _go_on(asked["state"])
    context = {"identity": identity, "obstacle": obstacle}
    return render(request, "lti/confirm_link.html", context, status=403 if obstacle else 200)


def _go_on(state: str) -> HttpResponse:
    return redirect("lti_arrive", state) if launching.is_current(state) else redirect("home")
