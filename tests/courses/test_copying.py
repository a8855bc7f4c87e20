from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from courseaffils.models import Course
from django.apps import apps
from django.db import DatabaseError
from django.urls import reverse
from django.utils import timezone

from engine.events import Event as Definition
from main.assignments.decisions import DecisionSets
from main.courses import copying
from main.courses.copying import KEPT, copy_course
from main.courses.dates import Shift
from main.lessons.setting_up import set_up
from main.lessons.shelf import ready_lessons
from main.matches import seating
from main.models import Assignment, CourseSection, Event, Room, State, TermException, Tournament
from main.operations.archiving import archive
from main.people.faculty import add_teacher
from main.playing import start_game
from main.teaching.events import put_events
from tests.helpers import form_of, text_of
from tests.tournaments.tournament_helpers import send_entry

NEW_YORK = ZoneInfo("America/New_York")

# With KEPT, these must name every field of a copied model, and every `Model.field` that refers to one.
TRANSLATED = {
    Course: "title CourseSection.course State.course Event.course Room.course Tournament.course",
    CourseSection: "course Assignment.section TermException.section Room.section Tournament.sections",
    State: "course Assignment.state Assignment.other_states Room.starting_state Tournament.state",
    Event: "course",
    Room: "course section host starting_state switches Assignment.room",
    Assignment: "section state other_states room opens closes former_ids TermException.assignment",
    TermException: "assignment section opens closes made_by",
    Tournament: "course sections state deadline",
}
LEFT = {
    Course: """group faculty_group created_at updated_at CourseSettings.course CourseInfo.course CourseDetails.course
        CourseArchive.course Game.course Job.course EventFailure.course RosterEntry.course Invitation.course
        Assistant.course JoinedAccount.course DistinctPair.course CourseAffiliation.course CampusPlacement.course
        LmsCourse.course""",
    CourseSection: """students join_code Game.section Assistant.sections Invitation.section CourseAffiliation.section
        LmsMember.section""",
    State: """key game turn steps rounds score marks series moves report revision begun_from Game.starting_state
        EventFailure.state""",
    Event: "as_in_file",
    Room: """code seed previous is_rehearsal created status paused_at extended_at heartbeat Room.previous Attendee.room
        Match.room""",
    Assignment: """seed luck_released grades_released Game.offering Mark.assignment Override.assignment
        BotMarks.assignment LmsAssignment.assignment""",
    TermException: "student made",
    Tournament: "seed job shown TournamentEntry.tournament",
}


@pytest.mark.parametrize("model", [Course, *KEPT])
def test_the_copy_has_decided_about_everything_in_a_course(model):
    present = {
        field.name if field.concrete else f"{field.related_model.__name__}.{field.field.name}"
        for field in model._meta.get_fields(include_hidden=True)
        if field.concrete or not field.related_model._meta.auto_created
    }
    kept = [name.removesuffix("_id") for name in KEPT.get(model, ())]
    assert sorted(present) == sorted(["id", *kept, *TRANSLATED[model].split(), *LEFT[model].split()])


def new_york(*parts):
    return datetime(*parts, tzinfo=NEW_YORK).astimezone(UTC)


@pytest.fixture
def taught(course, teacher, student, as_student, own_state, assistant):
    """A term's worth of everything. Returns its homework."""
    everyone, tuesday = course.sections.get(), course.sections.create(name="Tuesday", roster_names=["001"])
    tuesday.students.add(student)
    Assignment.objects.of(course).last().delete()
    homework = Assignment.objects.create(
        section=everyone,
        state=own_state,
        title="Week 1",
        briefing="Fish.",
        opens=new_york(2025, 9, 2, 9),
        closes=new_york(2025, 9, 9, 23, 59),
        user_input=DecisionSets(own_state.configuration).with_just(["hours_fishing"]),
        rule={"attempt": "last", "parts": [{"kind": "reflection", "weight": 1}]},
        shared_luck=True,
        luck_released=True,
        grades_released=timezone.now(),
        former_ids=[9000],
    )
    homework.other_states.add(State.objects.get(key="village-1/default"))
    homework.exceptions.create(section=tuesday, closes=new_york(2025, 11, 12, 17), attempts=3)
    homework.exceptions.create(student=student, is_excused=True, note="Ill")
    homework.marks.create(student=student, points=7)
    put_events(
        course, own_state.configuration, [(Definition("Rich", "after.cash > 1", "Yes.", "good", "family"), True)]
    )
    for ready in ready_lessons().values():
        if ready.lesson.cup or ready.lesson.is_live:
            set_up(ready, course, teacher)
    cup = course.tournaments.first()
    cup.sections.add(tuesday)
    send_entry(as_student, cup, "Olive branch")
    course.tournaments.update(is_for_everyone=False, shown="real_names", deadline=new_york(2025, 12, 1, 12))
    seating.new_room(teacher, course, own_state, name="Not graded").save()
    return homework


def rows_in(course):
    return {
        CourseSection: course.sections.order_by("pk"),
        State: course.states.filter(game=None).order_by("pk"),
        Event: course.events.all(),
        Room: course.rooms.exclude(name="Not graded").order_by("pk"),
        Assignment: Assignment.objects.of(course),
        TermException: TermException.objects.filter(assignment__section__course=course, student=None),
        Tournament: course.tournaments.order_by("pk"),
    }


def counts():
    return {model: model.objects.count() for model in apps.get_models() if model.__name__ != "Session"}


def test_a_copy_has_what_faculty_made_and_nothing_of_the_class(course, teacher, taught, game):
    before = counts()
    copy = copy_course(course, teacher, "Spring", Shift(140, NEW_YORK))

    grown = {model for model, count in counts().items() if count != before[model]}
    assert {model.__name__ for model in grown - set(KEPT)} == {"Course", "Group"}
    assert list(copy.members) == list(copy.faculty) == [teacher]
    for model, copies in rows_in(copy).items():
        originals = rows_in(course)[model]
        assert list(copies.values(*KEPT[model])) == list(originals.values(*KEPT[model])) != []
        for secret in {"seed", "code", "join_code"} & {field.name for field in model._meta.fields}:
            assert set(copies.values_list(secret)).isdisjoint(originals.values_list(secret))
    homework, tuesday = Assignment.objects.of(copy).get(title="Week 1"), copy.sections.get(name="Tuesday")
    assert (homework.opens, homework.closes) == (new_york(2026, 1, 20, 9), new_york(2026, 1, 27, 23, 59))
    assert (homework.luck_released, homework.grades_released, homework.former_ids) == (False, None, [taught.pk, 9000])
    assert homework.arms == [copy.states.get(), taught.arms[1]]
    assert list(homework.exceptions.values_list("section", "closes")) == [(tuesday.pk, new_york(2026, 4, 1, 17))]
    assert not tuesday.students.exists()
    cup = copy.tournaments.get(sections=tuesday)
    assert (cup.deadline, cup.shown) == (new_york(2026, 4, 20, 12), "off")
    assert {room.assignment.course_id for room in copy.rooms.all()} == {copy.pk}


def test_a_copied_room_plays_by_the_rules_that_the_original_began_with(course, teacher, student):
    room = seating.new_room(teacher, course, State.objects.get(key="village-2/shared-lake"), table_size=3)
    room.save()
    Assignment.objects.create(room=room, section=course.sections.get(), state=room.starting_state)
    seating.enter(room, student)
    seating.begin(room)
    rules = room.configuration.engine.state_shape.attributes_by_name["coefficients"].attributes_by_name["commons_rule"]
    course.rooms.update(switches={"commons_rule": rules.choices[-1]})

    copied = copy_course(course, teacher, "Spring").rooms.get()
    assert (copied.status, copied.switches, copied.attendees.count()) == ("lobby", {}, 0)
    student.groups.add(copied.course.group)
    seating.enter(copied, student)
    assert seating.begin(copied)


def test_shared_luck_is_drawn_afresh(course, teacher, student, own_state):
    original = Assignment.objects.create(section=course.sections.get(), state=own_state, title="A", shared_luck=True)
    copy = copy_course(course, teacher, "Spring")
    student.groups.add(copy.group)
    assert start_game(student, original).seed != start_game(student, Assignment.objects.of(copy).get(title="A")).seed


def test_a_copy_that_fails_leaves_nothing(course, teacher, taught, monkeypatch):
    def fail(*_arguments):
        raise DatabaseError

    before = counts()
    monkeypatch.setattr(copying, "_copy_tournaments", fail)
    with pytest.raises(DatabaseError):
        copy_course(course, teacher, "Spring")
    assert counts() == before


def test_without_a_shift_the_term_begins_within_a_week(course, teacher, taught):
    opens = Assignment.objects.of(copy_course(course, teacher, "Spring")).get(title="Week 1").opens
    assert 1 <= (timezone.localdate(opens) - timezone.localdate()).days <= 7
    assert timezone.localdate(opens).weekday() == timezone.localdate(taught.opens).weekday()


@pytest.mark.parametrize(
    ("new_start", "keeps_weekday", "days"), [(19, True, 140), (22, True, 140), (23, True, 147), (22, False, 143)]
)
def test_a_shift_is_of_the_nearest_whole_weeks_unless_told_otherwise(new_start, keeps_weekday, days):
    assert Shift.between(date(2025, 9, 1), date(2026, 1, new_start), keeps_weekday, NEW_YORK).days == days


def test_a_shift_into_a_change_of_the_clocks_still_closes_after_it_opens():
    opens, closes = Shift(7, NEW_YORK).moved(new_york(2026, 3, 1, 2, 30), new_york(2026, 3, 1, 3))
    assert (opens, closes - opens) == (new_york(2026, 3, 8, 3, 30), timedelta(minutes=30))
    opens, closes = Shift(7, NEW_YORK).moved(new_york(2026, 10, 25, 1, 15), new_york(2026, 10, 25, 1, 30))
    assert closes - opens == timedelta(minutes=75)


@pytest.fixture
def send(as_teacher, course):
    as_teacher.cookies["zone"] = "America/New_York"
    return lambda data: as_teacher.post(reverse("copy_course", args=[course.pk]), data, follow=True)


def test_faculty_see_the_dates_and_then_copy_an_archived_course_once(course, taught, as_teacher, send, other_teacher):
    add_teacher(course, other_teacher)
    Assignment.objects.filter(pk=taught.pk).update(briefing=f"[Rooms]({reverse('rooms', args=[course.pk])})")
    archive(course)
    opened = form_of(as_teacher.get(reverse("copy_course", args=[course.pk])))
    assert opened["old_start"] == ["2025-09-02"]
    preview = send(opened | {"title": "Spring", "new_start": "2026-01-21"})
    assert "Week 1 opens Tue 20 Jan 2026, 09:00 EST before the term was Tue 2 Sep 2025, 09:00 EDT" in text_of(preview)
    assert "Tue 27 Jan 2026, 23:59 EST has passed" in text_of(preview)

    unseen = send(form_of(preview) | {"copy": "", "keeps_clock": ""})
    assert "Nothing has been copied yet" in text_of(unseen)
    assert "Tue 20 Jan 2026, 08:00 EST" in text_of(unseen)
    assert not Course.objects.filter(title="Spring").exists()

    first, second = (text_of(send(form_of(preview) | {"copy": ""})) for _click in range(2))
    assert "links to a page of the old course, which the new students cannot open, in “Week 1”" in first
    assert "You have made “Spring” already" in second
    copy = Course.objects.get(title="Spring")
    assert Assignment.objects.of(copy).get(title="Week 1").opens == new_york(2026, 1, 20, 9)
    assert list(copy.invitations.values_list("user", "as_faculty")) == [(other_teacher.pk, True)]
    assert not hasattr(copy, "archive")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"title": "development  economics"}, "You teach “Development Economics” already"),
        ({"new_start": ""}, "Give a date."),
        ({"old_start": "2000-01-01", "new_start": "2999-12-01"}, "Check the years of both starts."),
        ({}, "You teach 1 courses, which is the limit"),
    ],
)
def test_a_copy_is_refused_with_its_cause(course, as_teacher, send, monkeypatch, changes, message):
    monkeypatch.setattr(copying, "MOST_COURSES", 1)
    Assignment.objects.of(course).update(closes=new_york(2025, 9, 9, 12))
    typed = {"title": "Spring", "new_start": "2026-01-20"}
    preview = send(form_of(as_teacher.get(reverse("copy_course", args=[course.pk]))) | typed)
    assert message in text_of(send(form_of(preview) | changes | {"copy": ""}))
    assert Course.objects.count() == 1
