"""Erasing a person: their account, all that they made, and their name wherever it was copied."""

import logging

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import connection, transaction
from django.utils.translation import gettext as _

from main.jobs import attempts
from main.matches.leaving import vacate
from main.models import ChatLine, Job, Reflection
from main.operations import traces
from main.tournaments.access import EVENT

logger = logging.getLogger(__name__)


def why_not_erasable(user: User) -> str:
    if user.is_staff or user.is_superuser:
        return _("%s is an admin. Take that away first.") % user.username
    if course := Course.objects.filter(faculty_group__user=user).first():
        return _("%(name)s teaches %(course)s. Remove them from its faculty first.") % {"name": user, "course": course}
    return ""


def what_would_go(user: User) -> dict[str, int]:
    return {
        _("Games"): user.games.count(),
        _("Reflections"): Reflection.objects.filter(game__player=user).count(),
        _("Marks and grades given by hand"): user.marks.count() + user.overrides.count(),
        _("Lines of chat"): ChatLine.objects.filter(game__player=user).count(),
        _("Tournament entries"): user.tournament_entries.count(),
        _("Experiments and trials"): user.jobs.count(),
        _("Roster entries"): user.roster_entries.count(),
    }


@transaction.atomic
def erase(user: User) -> None:
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA secure_delete=ON")
    for job in list(traces.runs_with(user)):
        _take_name_off(job, user)
    _hand_over_tournaments(user)
    attempts.end(user.jobs.all(), Job.Status.CANCELLED)
    for rows in [*traces.sign_in_attempts(user), traces.admin_entries(user), traces.sessions(user)]:
        rows.delete()
    vacate(user.games.all())
    User.objects.filter(pk=user.pk).delete()
    transaction.on_commit(lambda: logger.info("Erased: user=%d", user.pk))


def _take_name_off(job: Job, user: User) -> None:
    """The strategy stays, with no owner, because classmates' ranks and replays rest on it. Results hold no names."""
    for number, entrant in enumerate(job.parameters["entrants"], start=1):
        if entrant.get("student") == user.pk:
            entrant.update(name=_("Erased entry %d") % number, student=None)
    job.save(update_fields=["parameters"])


def _hand_over_tournaments(user: User) -> None:
    """A class's results outlast the former teacher who ran them."""
    for job in user.jobs.filter(kind=EVENT).select_related("course"):
        if teacher := job.course.faculty.exclude(pk=user.pk).first():
            Job.objects.filter(pk=job.pk).update(owner=teacher)
