"""Making password links, and using one."""

import csv
import re

from django.contrib import auth, messages
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from engine.spreadsheets import BYTE_ORDER_MARK
from main import access
from main.models.courses import students_of
from main.people import password_links
from main.people.forms import PasswordForm
from main.people.password_links import LIFETIME, Link, has_password, links_for
from main.people.students import students_by_section
from main.people.views.joining import PASSWORD_BACKEND

# Where a spreadsheet could begin a formula: at the start of a cell, or after what it might take for a separator.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[\s\"]*[-=+@\uff0d\uff1d\uff0b\uff20])")


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def for_student(request: HttpRequest, course_id: int, user_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    links = links_for(students_of(course).filter(pk=user_id), course, access.user_of(request))
    if not links:
        raise Http404
    link = links[0]
    context = {
        "course": course,
        "student": link.student,
        "refusal": link.refusal,
        "address": _address(request, link) if link.token and request.method == "POST" else "",
        "expires": timezone.now() + LIFETIME,
    }
    return render(request, "people/password_link.html", context)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def for_course(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    local = students_of(course).filter(campus_identity=None, lms_identity=None).order_by("username")
    links = [link for link in links_for(local, course, access.user_of(request)) if not has_password(link.student)]
    made = [link for link in links if link.token]
    if request.method != "POST" or not made:
        refused = [link for link in links if link.refusal]
        context = {"course": course, "count": len(made), "refused": refused, "days": LIFETIME.days}
        context["has_invited"] = course.invitations.of_students().exists()
        return render(request, "people/password_links.html", context)
    sections = {each.pk: section.name for section, members in students_by_section(course).items() for each in members}
    expires = timezone.localtime(timezone.now() + LIFETIME).strftime("%Y-%m-%d %H:%M %Z")
    response = HttpResponse(BYTE_ORDER_MARK, content_type="text/csv; charset=utf-8")
    response["Content-Disposition"] = 'attachment; filename="password-links.csv"'
    writer = csv.writer(response)
    writer.writerow(["username", "name", "email", "section", "link", "expires"])
    for link in made:
        student = link.student
        texts = [student.username, student.get_full_name(), student.email, sections.get(student.pk, "")]
        writer.writerow([*(_FORMULA.sub(r"\1'", text) for text in texts), _address(request, link), expires])
    return response


@login_not_required
@never_cache
@sensitive_post_parameters()
@require_http_methods(["GET", "HEAD", "POST"])
def use(request: HttpRequest, token: str) -> HttpResponse:
    if holder := password_links.holder_of(token):
        student, course = holder
        form = PasswordForm(request.POST if request.method == "POST" else None, student)
        if not form.is_valid():
            return render(request, "people/set_password.html", {"course": course, "student": student, "form": form})
        if user := password_links.use(token, form.cleaned_data["password"]):
            auth.login(request, user, backend=PASSWORD_BACKEND)
            messages.success(request, _("Your password has been set. Your username is %s.") % user.username)
            return redirect("my_games", course.pk)
    return render(request, "people/link_gone.html", status=404)


def _address(request: HttpRequest, link: Link) -> str:
    return request.build_absolute_uri(reverse("use_password_link", args=[link.token]))
