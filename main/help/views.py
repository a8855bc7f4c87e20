"""The manual's pages and pictures."""

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.http import FileResponse, Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from main import access
from main.help import manual
from main.models import Assistant

PICTURE_SECONDS = 3600


def _teaches(user: User) -> bool:
    """In any course. Admins can read everything too, as some pages are theirs."""
    courses = Course.objects.filter(faculty_group__user=user)
    return bool(user.is_staff or courses.exists() or Assistant.objects.filter(user=user).exists())


@require_safe
def page(request: HttpRequest, name: str) -> HttpResponseBase:
    if name not in manual.files():
        raise Http404
    if name.endswith(manual.PICTURES):
        response = FileResponse(manual.files()[name].open("rb"))
        patch_cache_control(response, private=True, max_age=PICTURE_SECONDS)
        return response
    is_student = not _teaches(access.user_of(request))
    if is_student and not manual.is_for_students(name):
        raise Http404
    return render(request, "help/page.html", {"manual": manual.Page(name, is_student)})
