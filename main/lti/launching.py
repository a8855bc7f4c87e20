"""A launch's two halves: sending the browser to the platform, and accepting what it brings back."""

from datetime import timedelta
from urllib.parse import urlencode

from django.db import transaction
from django.http import HttpRequest, HttpResponse, QueryDict
from django.urls import reverse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from main.lti import courses, identities, members
from main.lti.claims import CLAIM, Message, Role, identifier, list_or_empty
from main.lti.refusals import Refused, forbidden, misconfigured, quoted, stale
from main.lti.tokens import verified
from main.models import LmsIdentity, LmsLaunch, LmsPlatform

TIME_TO_ARRIVE = timedelta(minutes=10)
TIME_TO_CHOOSE = timedelta(hours=2)
"""To link an account or a course, or to pick an assignment."""
LONGEST_HINT = 4000
HINTS = ("login_hint", "lti_message_hint")
LOGIN_PARAMETERS = ("iss", "client_id", "lti_deployment_id", *HINTS)

Stage = LmsLaunch.Stage


def login_query(given: QueryDict) -> dict[str, str]:
    query = {name: given[name] for name in LOGIN_PARAMETERS if given.get(name)}
    for name in ("iss", "login_hint"):
        if name not in query:
            raise misconfigured(f"The login request has no {name}.")
    for name, value in query.items():
        if not identifier(value, LONGEST_HINT):
            raise misconfigured(f"The login request's {name} is not text of at most {LONGEST_HINT:,} characters.")
    return {name: str(value) for name, value in query.items()}


def platform_for(query: dict[str, str]) -> LmsPlatform:
    found = list(LmsPlatform.objects.filter(issuer=query["iss"]))
    if "client_id" in query:
        found = [platform for platform in found if platform.client_id == query["client_id"]]
    elif len(found) > 1:
        found = [platform for platform in found if query.get("lti_deployment_id") in platform.deployments]
    if len(found) != 1:
        named = f"issuer={quoted(query['iss'])} client_id={quoted(query.get('client_id', ''))}"
        advice = _("Your LMS is not registered with this MVSim site. Please send the details below to its admin.")
        raise Refused(advice, f"No one platform is registered with {named}. Add it in the admin, or correct it.")
    _refuse_if_off(found[0])
    return found[0]


def begin(platform: LmsPlatform, query: dict[str, str], frame_secret: str) -> LmsLaunch:
    now = timezone.now()
    with transaction.atomic():
        LmsLaunch.objects.filter(expires__lte=now).delete()
        return LmsLaunch.objects.create(
            platform=platform, login_query=urlencode(query), frame_secret=frame_secret, expires=now + TIME_TO_ARRIVE
        )


def auth_address(launch: LmsLaunch, query: dict[str, str], redirect_uri: str) -> str:
    asked = {
        "scope": "openid",
        "response_type": "id_token",
        "response_mode": "form_post",
        "prompt": "none",
        "client_id": launch.platform.client_id,
        "redirect_uri": redirect_uri,
        "state": launch.state,
        "nonce": launch.nonce,
        **{name: query[name] for name in HINTS if name in query},
    }
    address = launch.platform.auth_url
    return address + ("&" if "?" in address else "?") + urlencode(asked)


def cookie_name(launch: LmsLaunch) -> str:
    """One for each launch, since a browser may have several under way."""
    return f"lms-{launch.state[:12]}"


def mark_browser(request: HttpRequest, response: HttpResponse, launch: LmsLaunch) -> None:
    """The cookie must come back with a post from the platform's site. Browsers allow SameSite=None only with HTTPS."""
    response.set_cookie(
        cookie_name(launch),
        launch.browser_secret,
        max_age=TIME_TO_ARRIVE,
        path="/lti/",
        secure=request.is_secure(),
        httponly=True,
        samesite="None" if request.is_secure() else None,
    )


def launch_with(state: str) -> LmsLaunch:
    launches = LmsLaunch.objects.filter(expires__gt=timezone.now()).select_related("platform", "identity__user")
    if (launch := launches.filter(state=identifier(state)).first()) is None:
        raise stale("The state is missing, unknown or more than ten minutes old.")
    return launch


def is_current(state: str) -> bool:
    return LmsLaunch.objects.filter(state=state, expires__gt=timezone.now()).exists()


def check_browser(request: HttpRequest, launch: LmsLaunch) -> None:
    """Without this, a page could sign its visitors in as its author."""
    if not constant_time_compare(request.COOKIES.get(cookie_name(launch), ""), launch.browser_secret):
        raise Refused(
            _("Your browser did not keep MVSim’s cookie. MVSim needs a window of its own, with cookies allowed."),
            "The launch came without its cookie: from a frame, or from another browser than began it.",
            retry=f"{reverse('lti_login')}?{launch.login_query}",
        )


def accept(request: HttpRequest, launch: LmsLaunch) -> None:
    """Check the platform's answer, and bring the person's account and place in the course up to date with it."""
    platform, used = launch.platform, stale("The launch's state and nonce have been used before.")
    _refuse_if_off(platform)
    if launch.stage != Stage.BEGUN:
        raise used
    check_browser(request, launch)
    if not launch.advance(Stage.BEGUN, Stage.ANSWERED):
        raise used
    if error := request.POST.get("error"):
        advice = _("Your LMS did not sign you in. Reload your course’s page there, and click the link again.")
        raise Refused(advice, f"The platform answered {quoted(error)}: {quoted(request.POST.get('error_description'))}")
    message = verified(request.POST.get("id_token", ""), platform, launch.nonce)
    with transaction.atomic():
        refusal = _take_in(launch, message)
    if refusal:
        raise refusal


def _take_in(launch: LmsLaunch, message: Message) -> Refused | None:
    """The refusal is returned, since raising it would undo the removal of someone who has lost their role."""
    platform, person = launch.platform, message.person
    lms_course = courses.linked_course(platform, message, locked=True)
    if lms_course is None and person.role in (Role.STUDENT, Role.ASSISTANT):
        advice = _("Your instructor has not set up MVSim for this course yet. They need only open this link once.")
        return forbidden(advice, f"context={quoted(message.context_id)} is linked to no course yet.")
    if person.role == Role.NONE:
        if lms_course and (known := identities.known(platform, person.subject)):
            members.keep_in_step(lms_course, known, person)
        advice = _("MVSim is for a course’s students, instructors and teaching assistants. You are none of these here.")
        roles = quoted([str(role).rpartition("/")[2] for role in list_or_empty(message.claims.get(CLAIM + "roles"))])
        return forbidden(advice, f"The launch has no Learner or Instructor role in its course, only {roles}.")
    identity = identities.identity_of(platform, person)
    if lms_course:
        # Before the member is locked, since the outbox takes its locks in that order.
        courses.note_launch(lms_course, message)
        if members.keep_in_step(lms_course, identity, person, last_launch=timezone.now()) == Role.NONE:
            advice = _("This course has been archived in MVSim, and takes no new members.")
            return forbidden(advice, f"Course {lms_course.course_id} is archived.")
    if refusal := refusal_of(identity):
        return refusal
    if message.is_deep_linking and person.role != Role.TEACHER:
        return forbidden(_("Only the course’s instructors can add MVSim to it."), "Deep linking by a non-instructor.")
    launch.stage, launch.identity, launch.claims = Stage.ACCEPTED, identity, message.claims
    launch.expires = timezone.now() + TIME_TO_CHOOSE
    launch.save(update_fields=["stage", "identity", "claims", "expires"])
    return None


def refusal_of(identity: LmsIdentity) -> Refused | None:
    reason = identities.why_barred(identity.user)
    return forbidden(reason, f"user={identity.user_id} is switched off, or has an admin's rights.") if reason else None


def _refuse_if_off(platform: LmsPlatform) -> None:
    if not platform.is_active:
        advice = _("The site’s admin has switched off the link between your LMS and MVSim.")
        raise forbidden(advice, f"Platform {platform.pk} is switched off.")
