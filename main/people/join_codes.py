"""Finding a section by its code, without letting anyone try them all."""

import re
import threading
import time
import unicodedata

from django.core.cache import cache
from django.http import HttpRequest
from django.utils.translation import gettext as _

from main.models import CourseSection

MOST_WRONG_CODES = 100
WINDOW_SECONDS = 60
MOST_MEMBERS = 5000

_counting = threading.Lock()


class CodeRefused(Exception):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def plain_code(typed: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).upper()


def spaced_code(code: str) -> str:
    return f"{code[:4]}-{code[4:]}"


def open_section(request: HttpRequest, typed: str) -> CourseSection:
    """The section that this code lets people into. Raises CodeRefused."""
    code = plain_code(typed)[:50]
    # Past the limit a right code is refused too, or the answer would still tell a guesser which is which. Whoever
    # has already given this code can carry on.
    if request.session.get("join_code") != code and len(_wrong_codes(request)[1]) >= MOST_WRONG_CODES:
        raise CodeRefused(_("Too many wrong codes have come from your network. Try again in a minute."), 429)
    section = CourseSection.objects.select_related("course").filter(join_code=code).first()
    if section is None:
        _count_wrong_code(request, code)
        raise CodeRefused(_("No course has that code. Check it, or ask your instructor whether it has changed."), 404)
    request.session["join_code"] = code
    course = section.course
    if request.user.is_authenticated and course.is_true_member(request.user):
        return section
    # Where the members' group is also a faculty group, a code would hand out the right to teach.
    if not section.is_open_to_join or course.group.faculty_of.exists():
        raise CodeRefused(_("That code is closed. Ask your instructor to reopen it."), 403)
    if course.group.user_set.count() >= MOST_MEMBERS:
        raise CodeRefused(_("That course is full. Please tell your instructor."), 403)
    return section


def _key(request: HttpRequest) -> str:
    return f"wrong-join-codes:{request.META.get('REMOTE_ADDR')}"


def _wrong_codes(request: HttpRequest) -> tuple[float, set[str]]:
    """When this address's count ends, and its codes. A set, so that a whole class with one stale link counts once."""
    return cache.get(_key(request)) or (time.time() + WINDOW_SECONDS, set())


def _count_wrong_code(request: HttpRequest, code: str) -> None:
    with _counting:
        ends, codes = _wrong_codes(request)
        cache.set(_key(request), (ends, codes | {code}), ends - time.time())
