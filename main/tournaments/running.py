"""Entering, trying, running and deleting: the changes that depend on the deadline or on jobs."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from main.jobs.discarding import discard
from main.jobs.queue import Refused, cancel, submit
from main.models import Job, Tournament, TournamentEntry
from main.tournaments.access import EVENT, TRIAL
from main.tournaments.entrants import counted_entries, parameters

MOST_ENTRIES = 500
TRIALS_KEPT = 10


@transaction.atomic
def enter(entry: TournamentEntry) -> None:
    """The lock keeps an entry from slipping in while the tournament is being started."""
    tournament = Tournament.objects.select_for_update().get(pk=entry.tournament_id)
    _must_be_open(tournament)
    if tournament.entries.exclude(student=entry.student).count() >= MOST_ENTRIES:
        raise Refused(_("This tournament is full: it takes %d entries.") % MOST_ENTRIES)
    strategy = {"name": entry.name, "genome": entry.genome, "genes": entry.genes}
    tournament.entries.update_or_create(student=entry.student, defaults=strategy)


def trials_of(tournament: Tournament, owner: User) -> QuerySet[Job]:
    trials = Job.objects.filter(course=tournament.course_id, owner=owner, kind=TRIAL)
    return trials.filter(parameters__tournament=tournament.pk).order_by("-pk")


def try_out(entry: TournamentEntry) -> Job:
    """Against house bots alone, and on luck of its own. It takes the place of the oldest trial that is kept."""
    tournament = entry.tournament
    _must_be_open(tournament)
    frozen = parameters(tournament, [entry], tournament.house_bots or dict.fromkeys(tournament.engine.ladder))
    title = _("Trial of “%(entry)s” for %(tournament)s") % {"entry": entry.name, "tournament": tournament.name}
    trial = submit(tournament.course, entry.student, TRIAL, title, frozen)
    for old in trials_of(tournament, entry.student)[TRIALS_KEPT:]:
        discard(old)
    return trial


@transaction.atomic
def run(tournament: Tournament, teacher: User) -> None:
    """Closes the entries, and hides the results until faculty have seen them."""
    tournament = Tournament.objects.select_for_update().get(pk=tournament.pk)
    if tournament.job and tournament.job.is_active:
        raise Refused(_("It is running already."))
    if not (entries := counted_entries(tournament)) and not tournament.house_bots:
        raise Refused(_("Nobody has entered, and no house bot takes part. There is nothing to play yet."))
    frozen = parameters(tournament, entries, tournament.house_bots)
    tournament.job = submit(tournament.course, teacher, EVENT, tournament.name, frozen, tournament.seed)
    tournament.deadline, tournament.shown = min(tournament.deadline, timezone.now()), Tournament.Shown.OFF
    tournament.save()


@transaction.atomic
def delete(tournament: Tournament) -> None:
    jobs = Job.objects.filter(course=tournament.course, kind__in=(EVENT, TRIAL), parameters__tournament=tournament.pk)
    for job in jobs:
        if job.is_active:
            cancel(job)
    tournament.delete()
    jobs.delete()


def _must_be_open(tournament: Tournament) -> None:
    if tournament.has_closed:
        raise Refused(_("The deadline has passed, so nothing was changed."))
