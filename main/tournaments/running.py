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
from main.tournaments.names import as_read

MOST_ENTRIES = 500
TRIALS_KEPT = 10


class NameTaken(Refused):
    pass


@transaction.atomic
def enter(entry: TournamentEntry) -> None:
    """The lock keeps an entry from slipping in while the tournament is being started."""
    tournament = Tournament.objects.select_for_update().get(pk=entry.tournament_id)
    _must_be_open(tournament)
    if tournament.entries.exclude(student=entry.student).count() >= MOST_ENTRIES:
        raise Refused(_("This tournament is full: it takes %d entries.") % MOST_ENTRIES)
    if _is_taken(tournament, entry):
        raise NameTaken(_("Another entry or a house bot is called “%s”. Choose another name.") % entry.name)
    strategy = {"name": entry.name, "genome": entry.genome, "genes": entry.genes}
    tournament.entries.update_or_create(student=entry.student, defaults=strategy)


def _is_taken(tournament: Tournament, entry: TournamentEntry) -> bool:
    """Whether another entry has this name. A student may keep the name that their entry has already."""
    names = {student: as_read(name) for student, name in tournament.entries.values_list("student", "name")}
    wanted = as_read(entry.name)
    return wanted != names.get(entry.student_id) and wanted in {*names.values(), *map(as_read, tournament.house_bots)}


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


def latest_run(tournament: Tournament) -> Job | None:
    """The most recent run, finished or not."""
    runs = Job.objects.filter(course=tournament.course_id, kind=EVENT, parameters__tournament=tournament.pk)
    return runs.order_by("pk").last()


def finished_run(tournament: Tournament) -> Job | None:
    """The one that is published and graded."""
    return tournament.job if tournament.job and tournament.job.status == Job.Status.DONE else None


@transaction.atomic
def run(tournament: Tournament, teacher: User) -> Job:
    """Closes the entries. Earlier results stand until this run has finished."""
    tournament = Tournament.objects.select_for_update().get(pk=tournament.pk)
    if (latest := latest_run(tournament)) and latest.is_active:
        raise Refused(_("It is running already."))
    if not (entries := counted_entries(tournament)) and not tournament.house_bots:
        raise Refused(_("Nobody has entered, and no house bot takes part. There is nothing to play yet."))
    frozen = parameters(tournament, entries, tournament.house_bots)
    job = submit(tournament.course, teacher, EVENT, tournament.name, frozen, tournament.seed)
    tournament.deadline = min(tournament.deadline, timezone.now())
    if not finished_run(tournament):
        tournament.job, tournament.shown = job, Tournament.Shown.OFF
    tournament.save()
    return job


def take_results(job: Job) -> None:
    """A finished run replaces the one before. It is hidden until faculty have seen it."""
    Tournament.objects.filter(pk=job.parameters["tournament"]).update(job=job, shown=Tournament.Shown.OFF)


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
