"""Where a launch leads. A link's custom parameter `assignment` or `room` holds an ID, which `links` makes sense of."""

from courseaffils.models import Course
from django.contrib import messages
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils.translation import gettext as _

from main import access
from main.lti import links
from main.lti.claims import Message, Role
from main.matches import seating
from main.models import LmsCourse, Room


def destination(request: HttpRequest, lms_course: LmsCourse, message: Message) -> str:
    course, role = access.my_course(request, lms_course.course_id), message.person.role
    try:
        if message.custom(links.ASSIGNMENT) or message.custom(links.ROOM):
            named = links.named_by(message)
            if not (target := named and links.own_target(lms_course, named)):
                raise Http404
            return (_room if target.kind == links.ROOM else _assignment)(request, course, target.id, role)
    except Http404:
        messages.warning(request, _not_here(role))
    return reverse(_course_page(role), args=[course.pk])


def _course_page(role: Role) -> str:
    return {Role.TEACHER: "teach", Role.ASSISTANT: "assist"}.get(role, "my_games")


def _assignment(request: HttpRequest, course: Course, assignment_id: int, role: Role) -> str:
    assignment, terms = access.my_assignment(request, course, assignment_id)
    if assignment.room_id:
        return _room(request, course, assignment.room_id, role)
    if role == Role.STUDENT and not terms.has_closed:
        games = access.user_of(request).games.filter(offering=assignment, original=None, is_removed=False)
        if under_way := next(
            (game for game in games.defer("plans").order_by("-last_played") if not game.finished), None
        ):
            return under_way.get_absolute_url()
    return reverse("assignment", args=[course.pk, assignment.pk])


def _room(request: HttpRequest, course: Course, room_id: int, role: Role) -> str:
    room = access.my_room(request, room_id)
    if role == Role.TEACHER:
        return reverse("room", args=[course.pk, room.pk])
    while successor := Room.objects.filter(previous=room).first():
        room = successor
    if role == Role.STUDENT and not course.archived:
        seating.enter(room, access.user_of(request))
    return reverse("room_lobby", args=[room.pk])


def _not_here(role: Role) -> str:
    if role == Role.TEACHER:
        return _(
            "That link leads to something that is not in this course. It may have been deleted, or the link may have "
            "been copied from another course. Edit the link in your LMS and pick again."
        )
    return _("That link leads to something that is not open to you in this course. Here is what is.")
