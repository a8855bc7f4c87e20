"""Finding a section by its code, without letting anyone try them all."""

import re
import unicodedata
from datetime import timedelta
from io import BytesIO

import segno
from django.http import HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.utils.translation import gettext as _

from main.demo import is_loopback
from main.models import CourseSection, Room
from main.web import throttles

# Two slips each for a lecture hall behind one address.
MOST_WRONG_CODES = 600
WINDOW = timedelta(minutes=1)
MOST_MEMBERS = 5000


class CodeRefused(Exception):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def plain_code(typed: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", typed)).upper()


def spaced_code(code: str) -> str:
    return f"{code[:4]}-{code[4:]}"


def qr_image(link: str) -> HttpResponse:
    image = BytesIO()
    segno.make_qr(link, error="m").save(image, kind="svg", light="#fff", omitsize=True)
    return HttpResponse(image.getvalue(), content_type="image/svg+xml")


def is_only_this_computer(request: HttpRequest) -> bool:
    """Whether a link to the address that was asked for would lead a phone nowhere."""
    host = split_domain_port(request.get_host())[0]
    return is_loopback(host) or host.endswith(".localhost")


def room_with_code(typed: str) -> Room | None:
    return Room.objects.defer("start").filter(code=plain_code(typed)[:50], is_rehearsal=False).first()


def open_section(request: HttpRequest, typed: str) -> CourseSection:
    """The section that this code lets people into. A room's is its own, or else the default. Raises CodeRefused."""
    code = plain_code(typed)[:50]
    wrong_codes = f"join codes from {throttles.client_network(request)}"
    # Past the limit a right code is refused too, or the answer would still tell a guesser which is which. Whoever
    # has already given this code can carry on.
    if request.session.get("join_code") != code and throttles.strikes(wrong_codes) >= MOST_WRONG_CODES:
        raise CodeRefused(_("Too many wrong codes have come from your network. Try again in a minute."), 429)
    sections, room = CourseSection.objects.select_related("course"), None
    section = sections.filter(join_code=code).first()
    if section is None and (room := room_with_code(code)):
        section = room.section or sections.get(course=room.course_id, is_default=True)
    if section is None:
        # A whole class with one stale link counts once.
        throttles.strike(wrong_codes, code, WINDOW)
        raise CodeRefused(_("No course has that code. Check it, or ask your instructor whether it has changed."), 404)
    request.session["join_code"] = code
    course = section.course
    if request.user.is_authenticated and course.is_true_member(request.user):
        return section
    if room and room.status == Room.Status.ENDED:
        raise CodeRefused(_("That game has ended. Ask your instructor for a new code."), 403)
    # Where the members' group is also a faculty group, a code would hand out the right to teach.
    if not section.is_open_to_join or hasattr(course, "archive") or course.group.faculty_of.exists():
        raise CodeRefused(_("That code is closed. Ask your instructor to reopen it."), 403)
    if course.group.user_set.count() >= MOST_MEMBERS:
        raise CodeRefused(_("That course is full. Please tell your instructor."), 403)
    return section
