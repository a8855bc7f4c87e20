"""Everything that the site holds about a person, as far as they may see it: no seed, and no hidden variable."""

import json
import re
from contextlib import suppress
from typing import Any

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.utils import timezone

from engine.registry import UnknownEngine
from main.configurations.rules import rules_of
from main.models import CampusIdentity, Game, Job, LmsIdentity, LmsScore, Match, Reflection
from main.operations import traces
from main.tournaments.standings import ranking_of

FORMAT, FORMAT_VERSION = "mvsim-student", 1

Record = dict[str, Any]


def export_student(user: User) -> str:
    courses = Course.objects.filter(group__user=user).order_by("pk")
    document = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "exported": timezone.now(),
        "account": {
            **_fields(user, "id username first_name last_name email is_active date_joined last_login"),
            "time_zone": user.fixed_zone.name if hasattr(user, "fixed_zone") else None,
            "joined_accounts": [_in_course(one, "names made") for one in user.joined_accounts.order_by("pk")],
        },
        "campus_names": [identity.name for identity in CampusIdentity.objects.filter(user=user)],
        "lms_identities": [_lms_identity(identity) for identity in LmsIdentity.objects.filter(user=user)],
        "courses": [_membership(user, course) for course in courses],
        "invitations": [_in_course(one, "as_faculty") for one in user.invitations.all()],
        "roster_entries": [_in_course(one, "username name email identifiers") for one in user.roster_entries.all()],
        "games": [_game(game) for game in user.games.select_related("course", "section").order_by("pk")],
        "exceptions": _by_staff(user.exceptions.all(), "opens closes attempts is_left_out is_excused note"),
        "marks": _by_staff(user.marks.all(), "points comment"),
        "overrides": _by_staff(user.overrides.all(), "share note"),
        "rooms": [
            {**_in_course(one.room, "name"), **_fields(one, "joined table is_removed")}
            for one in user.attendances.select_related("room__course").order_by("pk")
        ],
        "tournament_entries": [
            {"tournament": _in_course(entry.tournament, "name"), **_fields(entry, "name genome genes saved")}
            for entry in user.tournament_entries.all()
        ],
        "tournament_results": [result for job in traces.runs_with(user) if (result := _result(user, job))],
        "jobs": [_job(job) for job in user.jobs.order_by("pk")],
        "sign_in_attempts": [
            _fields(attempt, "attempt_time ip_address user_agent")
            for attempts in traces.sign_in_attempts(user)
            for attempt in attempts
        ],
        "changes_by_admins": [
            {"time": entry.action_time, "change": entry.get_change_message()} for entry in traces.admin_entries(user)
        ],
    }
    return json.dumps(document, cls=DjangoJSONEncoder, ensure_ascii=False) + "\n"


def _fields(row: object, names: str) -> Record:
    return {name: getattr(row, name) for name in names.split()}


def _in_course(row: Any, names: str) -> Record:
    return {"course": row.course.title, **_fields(row, names)}


def _by_staff(rows: QuerySet[Any], names: str) -> list[Record]:
    return [
        {
            "course": row.assignment.section.course.title,
            "assignment": str(row.assignment),
            **_fields(row, f"{names} made"),
        }
        for row in rows.select_related("assignment__section__course", "assignment__state").order_by("pk")
    ]


def _membership(user: User, course: Course) -> Record:
    sections = [section.name for section in user.sections.filter(course=course)]
    return {"course": course.title, "sections": sections, "as_faculty": bool(course.is_true_faculty(user))}


def _lms_identity(identity: LmsIdentity) -> Record:
    members = identity.memberships.select_related("lms_course").order_by("pk")
    courses = [{"course": one.lms_course.title, **_fields(one, "role section_name last_launch")} for one in members]
    # One that has not left yet may not have been released.
    scores = LmsScore.objects.filter(member__identity=identity).exclude(delivered=None).order_by("pk")
    grades = [
        {"course": one.member.lms_course.title, "assignment": str(one.column.lms_assignment)}
        | _fields(one, "delivered delivered_points delivered_out_of")
        for one in scores.select_related("member__lms_course", "column__lms_assignment__assignment__state")
    ]
    return {"platform": identity.platform.name, "subject": identity.subject, "courses": courses, "grades": grades}


def _game(game: Game) -> Record:
    engine, reflection = rules_of(game.rulebook_id).engine, Reflection.objects.filter(game=game).first()
    turns = []
    for state in game.states.order_by("turn").iterator(chunk_size=50):
        turn = _fields(state, "turn rounds score series")
        turn["decisions"] = [move["decisions"] for move in state.moves if move["seat"] == game.seat]
        if game.match_id:
            turn["decided_by"] = [move["by"] for move in state.moves]
        turn["notices"] = state.report.get("notices", [])
        with suppress(UnknownEngine):  # Only the engine knows what is hidden.
            turn["view"] = engine.view(state.data, game.seat)
        turns.append(turn)
    return {
        **_in_course(game, "id name attempt is_practice is_removed original_id started last_played score ending"),
        "section": game.section.name,
        "engine": engine.key,
        "engine_version": engine.version,
        "reflection": reflection and _fields(reflection, "text written"),
        "turns": turns,
        **({"live": _live(game, game.match)} if game.match else {}),
    }


def _live(game: Game, match: Match) -> Record:
    """Their own plans and chat, and nobody else's."""
    plans = match.submissions.filter(seat=game.seat).order_by("step")
    return {
        "room": match.room.name,
        "table": match.number,
        "seat": game.seat + 1,
        **_fields(game.place, "own_moves stand_in_moves seen"),
        "plans": [_fields(plan, "step decisions received") for plan in plans],
        "chat": [_fields(line, "text sent") for line in game.chat.all()],
    }


def _result(user: User, job: Job) -> Record | None:
    """Of their own trial or a published run, and their own row only."""
    is_theirs_to_see = job.owner_id == user.pk or (hasattr(job, "tournament") and job.tournament.is_published)
    for row in ranking_of(job) if is_theirs_to_see else []:
        if (entrant := job.parameters["entrants"][row["player"]]).get("student") == user.pk:
            figures = {name: value for name, value in row.items() if name != "player"}
            return _in_course(job, "title kind created") | {"entry": entrant} | figures
    return None


def _job(job: Job) -> Record:
    record = _in_course(job, "title kind created status failure is_shared")
    # Others, such as faculty's test-plays, hold whole starting states.
    if job.parameters.get("for_student"):
        record |= _without_seed(_fields(job, "parameters result"), job.seed)
    return record


def _without_seed(value: Any, seed: int) -> Any:
    if isinstance(value, dict):
        return {name: _without_seed(part, seed) for name, part in value.items() if name != "seed"}
    if isinstance(value, list):
        return [_without_seed(part, seed) for part in value]
    return re.sub(rf"(?i)(?<=seed ){seed}\b", "…", value) if isinstance(value, str) else value
