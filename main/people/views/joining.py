"""Joining a course with a section's code, or a room's."""

from collections.abc import Callable

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.db import IntegrityError, transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from main import access
from main.models import CourseSection, Invitation
from main.people.enrolment import enrol
from main.people.forms import CodeForm, NewcomerForm
from main.people.join_codes import CodeRefused, open_section, plain_code, room_with_code
from main.people.students import admit

PASSWORD_BACKEND = "django.contrib.auth.backends.ModelBackend"
Welcome = Callable[[HttpRequest, CourseSection], HttpResponse]
"""Answers the request of someone who has just joined."""


@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest) -> HttpResponse:
    form = CodeForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            open_section(request, code := plain_code(form.cleaned_data["code"]))
        except CodeRefused as refusal:
            form.add_error("code", str(refusal))
        else:
            return redirect("enter_room" if room_with_code(code) else "join_section", code)
    return render(request, "people/join.html", {"form": form, "refusal": ""})


@login_not_required
@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def join_section(request: HttpRequest, code: str) -> HttpResponse:
    try:
        section = open_section(request, code)
    except CodeRefused as refusal:
        return refused(request, code, refusal)
    if room := room_with_code(code):
        return redirect("enter_room", room.code)
    if request.user.is_authenticated:
        return join_with_account(request, access.user_of(request), section, _welcome)
    return join_as_newcomer(request, section, _welcome)


def refused(request: HttpRequest, code: str, refusal: CodeRefused) -> HttpResponse:
    context = {"form": CodeForm(initial={"code": code[:50]}), "refusal": str(refusal)}
    return render(request, "people/join.html", context, status=refusal.status)


def join_with_account(request: HttpRequest, user: User, section: CourseSection, welcome: Welcome) -> HttpResponse:
    course = section.course
    is_member = course.is_true_member(user)
    # If faculty invited them to a section, they join that one and not the code's.
    invitation = Invitation.objects.filter(course=course, user=user).first()
    section = (invitation and invitation.section) or section
    if request.POST.get("join_as") != str(user.pk):
        return render(request, "people/join_confirm.html", {"section": section, "is_member": is_member})
    admit(user, section)
    return welcome(request, section)


def join_as_newcomer(
    request: HttpRequest, section: CourseSection, welcome: Welcome, form_class: type[NewcomerForm] = NewcomerForm
) -> HttpResponse:
    form = form_class(request.POST if "username" in request.POST else None)
    if form.is_valid():
        form.user.set_password(form.cleaned_data["password"])
        try:
            with transaction.atomic():
                form.user.save()
                enrol(form.user, section)
        except IntegrityError:
            form.add_error("username", _("That username has just been taken. If that was you, sign in."))
        else:
            auth.login(request, form.user, backend=PASSWORD_BACKEND)
            messages.success(request, _("Your username is %s. Keep it for next time.") % form.user.username)
            return welcome(request, section)
    return render(request, "people/join_newcomer.html", {"section": section, "form": form})


def _welcome(request: HttpRequest, section: CourseSection) -> HttpResponse:
    messages.success(request, _("You have joined %s.") % section.course.title)
    return redirect("my_games", section.course_id)
