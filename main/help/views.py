"""The manual's pages and pictures."""

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.http import FileResponse, Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.cache import patch_cache_control
from django.views.decorators.http import require_safe

from main import access
from main.help import manual, topics
from main.models import Assistant

PICTURE_SECONDS = 3600


def _teaches(user: User) -> bool:
    """In any course. Admins can read everything too, as some pages are theirs."""
    courses = Course.objects.filter(faculty_group__user=user)
    return bool(user.is_staff or courses.exists() or Assistant.objects.filter(user=user).exists())


@require_safe
def topic(request: HttpRequest) -> HttpResponseBase:
    """Every page's Help link comes here, so that those pages need no query for who is reading."""
    is_student = not _teaches(access.user_of(request))
    name, _mark, anchor = topics.topic_of(request.GET.get("about", ""), is_student).partition("#")
    return redirect(manual.address_of(name, anchor))


@require_safe
def page(request: HttpRequest, name: str) -> HttpResponseBase:
    is_student = not _teaches(access.user_of(request))
    if name not in manual.files() or (is_student and name not in manual.FOR_STUDENTS):
        raise Http404
    if name.endswith(manual.PICTURES):
        response = FileResponse(manual.files()[name].open("rb"))
        patch_cache_control(response, private=True, max_age=PICTURE_SECONDS)
        return response
    return render(request, "help/page.html", {"manual": manual.Page(name, is_student)})
