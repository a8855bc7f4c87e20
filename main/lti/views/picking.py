"""The page on which an instructor picks what a new link in the LMS opens."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from main import access
from main.lti import courses, picking
from main.lti.addresses import origin_of
from main.lti.claims import DEEP_LINKING_CLAIM, Message
from main.lti.refusals import misconfigured, stale
from main.lti.views.frames import reply_to_platform
from main.lti.views.pages import launch_step, tool_at
from main.lti.views.setting_up import my_launch


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
@launch_step
def pick(request: HttpRequest, state: str) -> HttpResponse:
    launch, _identity = my_launch(request, state)
    message = Message(launch.claims)
    settings = message.part(DEEP_LINKING_CLAIM)
    if not (message.is_deep_linking and launch.platform.is_active):
        raise stale("The launch does not ask for a link, or its platform has been switched off.")
    if origin_of(message.return_url) is None:
        raise misconfigured("The deep_link_return_url is missing, or is not an HTTPS address.")
    if (lms_course := courses.linked_course(launch.platform, message)) is None:
        return redirect("lti_link_course", state)
    course = access.taught_course(request, lms_course.course_id)
    if "cancel" in request.POST:
        return reply_to_platform(request, launch, picking.signed_reply(launch, []), {"is_cancelled": True})
    form = picking.PickForm(request.POST if request.method == "POST" else None, course)
    if not form.is_valid():
        context = {"form": form, "course": course, "lms": launch.platform.name}
        return render(request, "lti/pick.html", context, status=400 if form.errors else 200)
    graded = (
        picking.set_grading(lms_course, form.chosen, form.cleaned_data["timing"], settings) if form.chosen else None
    )
    item = picking.item_for(form.chosen, graded, tool_at(request).launch_url, settings)
    advice = picking.advice_on(graded)
    signed = picking.signed_reply(launch, [item], advice)
    return reply_to_platform(request, launch, signed, {"advice": advice, "graded": graded})
