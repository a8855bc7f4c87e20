"""Joining a student's two accounts within one course.

Only what belongs to the course moves. A password, an address, a name or a campus or LMS identity never does, so
whoever could open each account before is exactly who can open it afterwards.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import ForeignObjectRel, Q, QuerySet
from django.utils.translation import gettext as _

from main.models import (
    Assignment,
    Attendee,
    CourseSection,
    DistinctPair,
    Game,
    Invitation,
    Job,
    JoinedAccount,
    LmsMember,
    Mark,
    Override,
    Room,
    RosterEntry,
    TermException,
    TournamentEntry,
)
from main.models.courses import section_of
from main.people.enrolment import enrol, move_games
from main.people.second_accounts import Account
from main.people.students import remove_students
from main.rosters.identifiers import merged
from main.rosters.planning import is_unclaimed
from main.tournaments.access import EVENT, TRIAL

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Joining:
    course: Course
    kept: Account
    second: Account

    @property
    def ids(self) -> tuple[int, int]:
        return self.kept.user.pk, self.second.user.pk

    @property
    def section(self) -> CourseSection:
        """A roster's section counts before a join code's, and any section before the default one."""
        accounts = sorted((self.kept, self.second), key=lambda account: account.entry is None)
        sections = [section_in(self.course, account) for account in accounts]
        return next((section for section in sections if not section.is_default), sections[0])

    def refusal(self) -> str:
        if not self.kept.is_member:
            return _("%s is not in the course, so it cannot be the one to keep.") % self.kept.user.username
        if not self.kept.user.is_active:
            return _("%s has been switched off, so it cannot be the one to keep.") % self.kept.user.username
        if self.kept.is_campus and self.second.is_campus:
            return _("Both use campus sign-in, and the campus says that they are two people.")
        if comes_from_lms(self.course, self.second):
            return _("This course’s LMS signs them in as %s, so that account must stay.") % self.second.user.username
        rooms = Room.objects.filter(course=self.course).exclude(status=Room.Status.ENDED)
        for user in self.ids:
            rooms = rooms.filter(matches__games__player=user)
        if room := rooms.first():
            return _("Both have a seat in “%s”. Join them once it has ended.") % room.name
        return ""


def comes_from_lms(course: Course, account: Account) -> bool:
    """Its next launch would put the account back in the course."""
    members = LmsMember.objects.filter(lms_course__course=course, identity__user=account.user)
    return members.exclude(role=LmsMember.Role.NONE).exists()


def section_in(course: Course, account: Account) -> CourseSection:
    invitation = Invitation.objects.filter(course=course, user=account.user).first()
    return (invitation and invitation.section) or section_of(account.user.pk, course.pk)


@transaction.atomic
def join(joining: Joining, by: User) -> None:
    """The caller holds the course's lock, and has checked for a refusal."""
    course, second, section = joining.course, joining.second.user, joining.section
    # On PostgreSQL, this makes new rows that refer to either account wait.
    list(User.objects.select_for_update().filter(pk__in=joining.ids).order_by("pk"))
    # First, as a move can bring the two accounts' games under one assignment.
    move_games(Game.objects.filter(course=course, player__in=joining.ids), section)
    for move in dict.fromkeys(MOVED.values()):
        move(joining)
    enrol(joining.kept.user, section)
    for assignment in Assignment.objects.of(course).filter(games__player=joining.kept.user).distinct():
        assignment.update_games()
    record = JoinedAccount(course=course, user=joining.kept.user, former_number=second.pk, made_by=by)
    record.names = _names(joining.second, joining.kept)
    if is_unclaimed(second) and _was_made_here(joining.second) and not _is_referred_to(second):
        User.objects.filter(pk=second.pk).delete()
    else:
        record.former = second
    record.save()
    facts = (course.pk, *joining.ids, by.pk)
    transaction.on_commit(lambda: logger.info("Joined accounts: course=%d kept=%d second=%d by=%d", *facts))


def _names(second: Account, kept: Account) -> list[str]:
    entries = [account.entry for account in (second, kept) if account.entry]
    names = {second.user.username, second.email, *(text for one in entries for text in (one.username, one.email))}
    return sorted({name.lower() for name in names if name})


def _was_made_here(account: Account) -> bool:
    return bool(account.entry and account.entry.made_account)


def references_to_users() -> list[Any]:
    """Every foreign key to an account, those of many-to-many tables included."""
    relations = User._meta.get_fields(include_hidden=True)
    return [one.field for one in relations if isinstance(one, ForeignObjectRel) and not one.many_to_many]


def _is_referred_to(user: User) -> bool:
    return any(key.model.objects.filter(**{key.name: user}).exists() for key in references_to_users())


def _leave_course(joining: Joining) -> None:
    remove_students([joining.second.user.pk], joining.course)


def _move_roster_entry(joining: Joining) -> None:
    if not (theirs := joining.second.entry):
        return
    entries = sorted(filter(None, (joining.kept.entry, theirs)), key=lambda entry: entry.pk)
    older, newer = entries[0], entries[-1]
    RosterEntry.objects.filter(course=joining.course, user__in=joining.ids).delete()
    RosterEntry.objects.create(
        course=joining.course,
        user=joining.kept.user,
        username=newer.username,
        name=newer.name or older.name,
        email=newer.email or older.email,
        identifiers=merged(older.identifiers, newer.identifiers) if older is not newer else newer.identifiers,
        # This lets a campus sign-in adopt the account, so it stays with the account and does not follow the row.
        made_account=_was_made_here(joining.kept),
    )
    # Another course's roster may be waiting for the account, which is still one that a roster made.
    second = joining.second.user
    other = second.roster_entries.order_by("pk").first()
    if other and theirs.made_account and not second.groups.exclude(pk=joining.course.group_id).exists():
        RosterEntry.objects.filter(pk=other.pk).update(made_account=True)


def _move_games(joining: Joining) -> None:
    """Where both accounts played one assignment, the attempts are numbered again, in the order that they began."""
    games = Game.objects.filter(course=joining.course, player__in=joining.ids)
    for attempts in attempts_by_both(joining):
        for number, game in enumerate(attempts, start=1):
            games.filter(pk=game.pk).update(attempt=number)
    games.update(player=joining.kept.user)


def attempts_by_both(joining: Joining) -> list[list[Game]]:
    """The counted games of each assignment or room that both accounts have played, the earliest first."""
    games = Game.objects.filter(course=joining.course, player__in=joining.ids, is_practice=False)
    grouped = defaultdict(list)
    for game in games.select_related("match__room", "offering__state").order_by("started", "pk"):
        grouped[game.match.room if game.match else game.offering or game.starting_state_id].append(game)
    return [group for group in grouped.values() if len({game.player_id for game in group}) > 1]


def _move_attendance(joining: Joining) -> None:
    """Of two places in a room, the one with the seat stays, or else one that the instructor has not removed."""
    games = Game.objects.filter(course=joining.course, player__in=joining.ids)
    seated = set(games.values_list("match__room", "player"))
    rows = list(Attendee.objects.filter(room__course=joining.course, user__in=joining.ids))
    rows.sort(key=lambda one: ((one.room_id, one.user_id) in seated, not one.is_removed, one.table is not None))
    _keep_last(joining, rows, "user", "room_id")


def _move_tournament_entries(joining: Joining) -> None:
    """Of two entries the later stays. Runs that have been played name their entrants' accounts, so those follow."""
    kept, second = joining.ids
    entries = TournamentEntry.objects.filter(tournament__course=joining.course, student__in=joining.ids)
    rows = list(entries.order_by("saved"))
    author = {entry.tournament_id: entry.student_id for entry in rows}
    _keep_last(joining, rows, "student", "tournament_id")
    for job in Job.objects.filter(course=joining.course, kind__in=(EVENT, TRIAL)).only("parameters").iterator(20):
        entrants = enumerate(job.parameters["entrants"], start=1)
        theirs = {one["student"]: (number, one) for number, one in entrants if one.get("student") in joining.ids}
        if second not in theirs:
            continue
        if kept in theirs:
            counts = author.get(job.tournament.pk, kept) if hasattr(job, "tournament") else kept
            # Classmates' ranks rest on the other strategy, so it stays, as nobody's.
            number, other = theirs.pop(second if counts == kept else kept)
            other.update(name=_("Second entry %d") % number, student=None)
        for _number, entrant in theirs.values():
            entrant["student"] = kept
        job.save(update_fields=["parameters"])


def _move_jobs(joining: Joining) -> None:
    Job.objects.filter(course=joining.course, owner=joining.second.user).update(owner=joining.kept.user)


def _move_exceptions(joining: Joining) -> None:
    """Of two exceptions the later stays, with whatever more the earlier allowed."""
    rows, earlier = list(_of_assignments(joining, TermException)), dict[int, TermException]()
    for one in rows:
        if (other := earlier.setdefault(one.assignment_id, one)) is not one:
            TermException.objects.filter(pk=one.pk).update(
                opens=_widest(min, one.opens, other.opens),
                closes=_widest(max, one.closes, other.closes),
                attempts=_widest(max, one.attempts, other.attempts),
                is_left_out=_widest(min, one.is_left_out, other.is_left_out),
                is_excused=one.is_excused or other.is_excused,
                note=one.note or other.note,
            )
    _keep_last(joining, rows, "student", "assignment_id")


def _widest(choose: Callable[..., Any], *values: datetime | int | None) -> Any:
    return choose((value for value in values if value is not None), default=None)


def _move_grades(joining: Joining) -> None:
    """Of two marks or two overrides, the later stays."""
    for model in (Mark, Override):
        _keep_last(joining, list(_of_assignments(joining, model)), "student", "assignment_id")


def graded_twice(joining: Joining) -> list[Assignment]:
    counts = Counter((model, one.assignment) for model in (Mark, Override) for one in _of_assignments(joining, model))
    return list(dict.fromkeys(assignment for (_model, assignment), count in counts.items() if count > 1))


def _of_assignments(joining: Joining, model: Any) -> QuerySet[Any]:
    rows: QuerySet[Any] = model.objects.filter(assignment__section__course=joining.course, student__in=joining.ids)
    return rows.order_by("made", "pk")


def _keep_last(joining: Joining, rows: list[Any], owner: str, unique_within: str) -> None:
    """Give the kept account the last of the rows in each room, tournament or assignment, and delete the others."""
    last = {getattr(row, unique_within): row.pk for row in rows}.values()
    if rows:
        stored = type(rows[0]).objects.filter(pk__in=[row.pk for row in rows])
        stored.exclude(pk__in=last).delete()
        stored.update(**{owner: joining.kept.user})


def _move_records(joining: Joining) -> None:
    second, joined = joining.second.user, JoinedAccount.objects.filter(course=joining.course)
    joined.filter(former=joining.kept.user).delete()
    joined.filter(user=second).update(user=joining.kept.user)
    DistinctPair.objects.filter(Q(first=second) | Q(second=second), course=joining.course).delete()


# Every foreign key to an account is in one of these two, as a test checks. The steps run in this order.
MOVED: dict[str, Callable[[Joining], None]] = {
    "RosterEntry.user": _move_roster_entry,
    "Attendee.user": _move_attendance,
    "Game.player": _move_games,
    "TournamentEntry.student": _move_tournament_entries,
    "Job.owner": _move_jobs,
    "TermException.student": _move_exceptions,
    **dict.fromkeys(["Mark.student", "Override.student"], _move_grades),
    **dict.fromkeys(
        ["JoinedAccount.user", "JoinedAccount.former", "DistinctPair.first", "DistinctPair.second"], _move_records
    ),
    **dict.fromkeys(["User_groups.user", "CourseSection_students.user", "Invitation.user"], _leave_course),
}
LEFT = {
    # Ways in, rights and preferences, which belong to the account and not to a course.
    *("CampusIdentity.user", "LmsIdentity.user", "Affil.user", "User_user_permissions.user", "FixedZone.user"),
    # What someone did as staff.
    *("Assistant.user", "Room.host", "LogEntry.user"),
    *("TermException.made_by", "Mark.made_by", "Override.made_by", "JoinedAccount.made_by"),
}
