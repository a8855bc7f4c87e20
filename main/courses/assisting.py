"""A teaching assistant's first page: the course's assignments, and what there is to mark."""

from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from main import access
from main.access import with_terms
from main.models import Game, Room
from main.models.assignments import is_free_play
from main.people.students import students_by_section
from main.reflections.papers import pile_of


@require_safe
def assist(request: HttpRequest, course_id: int) -> HttpResponse:
    staff = access.course_staff(request, course_id)
    sections = {
        one: len(students) for one, students in students_by_section(staff.course).items() if staff.covers(one.pk)
    }
    games = Game.objects.filter(is_practice=False, section__in=sections)
    alone, live = games.filter(offering=OuterRef("pk")), games.filter(match__room=OuterRef("room"))
    assignments = with_terms(staff.course).annotate(
        is_played=Exists(alone) | Exists(live),
        has_reflections=Exists(alone.filter(reflection__isnull=False)) | Exists(live.filter(reflection__isnull=False)),
    )
    rows = [
        (one, len(pile_of(staff, one).to_mark) if one.has_reflections else 0)
        for one in assignments
        if one.is_played or (one.is_visible and not is_free_play(one))
    ]
    # What needs marking comes first, and then what students have played or have a deadline for.
    rows.sort(key=lambda row: (not row[1], not (row[0].is_played or row[0].closes)))
    context = {
        "course": staff.course,
        "has_all_sections": staff.section_ids is None,
        "sections": sections,
        "rows": rows,
        "open_rooms": staff.rooms()
        .filter(is_rehearsal=False)
        .exclude(status=Room.Status.ENDED)
        .only("name", "status", "course"),
    }
    return render(request, "courses/assist.html", context)
