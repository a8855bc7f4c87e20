"""Adding, renaming and deleting a section, and showing its join code."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from main import access
from main.models import CourseSection
from main.models.courses import new_join_code
from main.people import sections
from main.people.enrolment import default_section
from main.people.forms import SectionForm
from main.people.join_codes import is_only_this_computer, qr_image, spaced_code
from main.web.edit_conflicts import one_save_at_a_time


@require_http_methods(["GET", "HEAD", "POST"])
@transaction.atomic
def add(request: HttpRequest, course_id: int) -> HttpResponse:
    course = access.taught_course(request, course_id)
    form = SectionForm(request.POST if request.method == "POST" else None, course)
    if not form.is_valid():
        return render(request, "people/name_section.html", {"course": course, "section": None, "form": form})
    section = sections.add_section(course, form.cleaned_data["name"])
    messages.success(request, _("“%s” has been added. It gets the course’s assignments.") % section.name)
    return redirect("people", course.pk)


@require_http_methods(["GET", "HEAD", "POST"])
@one_save_at_a_time
def rename(request: HttpRequest, course_id: int, section_id: int) -> HttpResponse:
    section = access.taught_section(request, course_id, section_id)
    form = SectionForm(request.POST if request.method == "POST" else None, section.course, section)
    if not form.is_valid():
        context = {"course": section.course, "section": section, "form": form}
        return render(request, "people/name_section.html", context, status=form.status())
    section.name = form.cleaned_data["name"]
    section.save(update_fields=["name"])
    messages.success(request, _("The section is now called “%s”.") % section.name)
    return redirect("people", course_id)


@require_http_methods(["GET", "HEAD", "POST"])
@transaction.atomic
def delete(request: HttpRequest, course_id: int, section_id: int) -> HttpResponse:
    section = access.taught_section(request, course_id, section_id)
    why_kept = sections.why_kept(section)
    if why_kept or request.method != "POST":
        context = {"section": section, "default": default_section(section.course), "why_kept": why_kept}
        return render(request, "people/delete_section.html", context)
    sections.delete_section(section)
    messages.success(request, _("“%s” has been deleted.") % section.name)
    return redirect("people", course_id)


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def code(request: HttpRequest, course_id: int, section_id: int) -> HttpResponse:
    section = access.taught_section(request, course_id, section_id)
    if request.method == "POST":
        action, row = request.POST.get("action"), CourseSection.objects.filter(pk=section.pk)
        if action == "renew":
            row.update(join_code=new_join_code(), is_open_to_join=True)
            messages.success(request, _("This is the new code. The old code, link and QR code no longer work."))
        elif action in ("open", "close"):
            row.update(is_open_to_join=action == "open")
        return redirect("section_code", course_id, section_id)
    if "renew" in request.GET:
        return render(request, "people/renew_code.html", {"section": section, "code": spaced_code(section.join_code)})
    context = {
        "course": section.course,
        "section": section,
        "code": spaced_code(section.join_code),
        "link": _join_link(request, section),
        "join_page": request.build_absolute_uri(reverse("join")),
        "is_loopback": is_only_this_computer(request),
    }
    return render(request, "people/section_code.html", context)


@never_cache
@require_safe
def qr_code(request: HttpRequest, course_id: int, section_id: int) -> HttpResponse:
    return qr_image(_join_link(request, access.taught_section(request, course_id, section_id)))


def _join_link(request: HttpRequest, section: CourseSection) -> str:
    return request.build_absolute_uri(reverse("join_section", args=[section.join_code]))
