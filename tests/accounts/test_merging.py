"""Finding and joining a student's two accounts."""

from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from main.accounts import merging
from main.matches import seating
from main.models import (
    Assignment,
    CampusIdentity,
    Game,
    Invitation,
    JoinedAccount,
    LmsPlatform,
    Mark,
    Override,
    RosterEntry,
    State,
)
from main.models.courses import create_course, students_of
from main.people.enrolment import default_section, enrol
from main.people.second_accounts import likely_pairs
from main.playing import start_game
from main.rosters.applying import apply_plan
from main.rosters.planning import plan_roster
from main.rosters.reading import read_roster
from tests.helpers import PASSWORD, begin, text_of
from tests.tournaments import tournament_helpers

CANVAS = 'Student,ID,SIS User ID,SIS Login ID,Section\n"Mensah, Ada",6103,008003,amensah,Lab 1\n'
ANALYTICS = "Student Name,Student ID,Student SIS ID,Email,Section Name\nAda Mensah,6103,008003,am@example.edu,Lab 1\n"
PLAIN = "username,name,email,section\namensah,Ada Mensah,am@example.edu,Lab 1\n"


def add_roster(course, text):
    apply_plan(plan_roster(course, read_roster(text).students))


def usernames(course):
    return sorted(user.username for user in students_of(course))


@pytest.fixture
def rostered(course, student):
    """The second account of `student`, who joined by code."""
    add_roster(course, CANVAS)
    return User.objects.get(username="amensah")


@pytest.fixture
def join(as_teacher, course):
    def join(kept, second, **fields):
        fields = {"student": [kept.pk, second.pk], "keep": kept.pk} | fields
        return text_of(as_teacher.post(reverse("join_accounts", args=[course.pk]), fields, follow=True))

    return join


def test_joining_knows_of_everything_that_refers_to_an_account():
    references = {f"{key.model.__name__}.{key.name}" for key in merging.references_to_users()}
    assert references == merging.MOVED.keys() | merging.LEFT, "Say in main/accounts/merging.py what becomes of it."


def test_a_second_roster_finds_the_student_by_identifier(course):
    add_roster(course, ANALYTICS)
    add_roster(course, CANVAS)
    assert students_of(course).count() == 1
    assert ["ID", "6103"] in course.roster.get().identifiers


@pytest.mark.parametrize(
    ("name", "pairs", "students"), [("MENSAH, ADA E.", [], 1), ("Mensah-Boateng, Ada", ["Same ID"], 2)]
)
def test_a_registrars_list_after_canvass_is_matched_or_suggested(course, name, pairs, students):
    add_roster(course, 'name,canvas_user_id,user_id,login_id\n"Mensah, Ada",6103,008003,amensah')
    add_roster(course, f'ID,Name,Email\n8003,"{name}",ada@example.edu')
    assert ([pair.reason for pair in likely_pairs(course)], students_of(course).count()) == (pairs, students)
    assert User.objects.get(username="amensah").get_full_name() == "Ada Mensah"


def test_a_pair_is_suggested_and_joined_for_good(as_teacher, course, student, game, rostered, join):
    assert "1 student may have two accounts" in text_of(as_teacher.get(reverse("people", args=[course.pk])))
    page = as_teacher.get(reverse("join_accounts", args=[course.pk]), {"student": [rostered.pk, student.pk]})
    assert f'value="{student.pk}" checked' in page.text

    text = join(student, rostered)
    assert "sign in as student" in text
    assert "may have two accounts" not in text
    entry = course.roster.get()
    assert (entry.user, entry.made_account, ["ID", "6103"] in entry.identifiers) == (student, False, True)
    assert Game.objects.get().section.name == student.sections.get().name == "Lab 1"
    assert not User.objects.filter(pk=rostered.pk).exists()

    assert "joined already, as student" in join(student, rostered)
    assert "joined already, as student" in join(rostered, student)
    assert JoinedAccount.objects.count() == 1
    for later in (CANVAS, ANALYTICS, PLAIN, "amensah"):
        add_roster(course, later)
        assert (usernames(course), Invitation.objects.count()) == (["student"], 0)


def test_a_roster_of_the_old_username_does_not_invite_it_back(course, student, rostered, join):
    join(rostered, student)
    add_roster(course, "username\nstudent")
    assert (usernames(course), Invitation.objects.count()) == (["amensah"], 0)
    page = Client().post(reverse("login"), {"username": "student", "password": PASSWORD}, follow=True)
    assert "is now under the account amensah" in text_of(page)
    enrol(student, default_section(course))
    assert "has come back" in likely_pairs(course)[0].reason


@pytest.mark.parametrize("keeps_own", [True, False])
def test_joining_opens_no_account_and_touches_no_other_course(course, student, game, join, keeps_own, mailoutbox):
    """The teacher wrote the roster, and so may read the mail of its address."""
    other = create_course("Ecology")
    enrol(student, default_section(other))
    elsewhere = begin(student, other)
    CampusIdentity.objects.create(user=student, name="ada9")
    add_roster(course, PLAIN)
    rostered = User.objects.get(username="amensah")
    before = User.objects.values().get(pk=student.pk)

    kept, second = (student, rostered) if keeps_own else (rostered, student)
    join(kept, second)
    assert User.objects.values().get(pk=student.pk) == before
    assert CampusIdentity.objects.get().user == student
    assert dict(Game.objects.values_list("pk", "player")) == {game.pk: kept.pk, elsewhere.pk: student.pk}
    assert usernames(other) == ["student"]
    Client().post(reverse("password_reset"), {"email": "am@example.edu"})
    assert not [mail for mail in mailoutbox if "account student" in mail.body]
    assert Client().post(reverse("login"), {"username": "am@example.edu", "password": PASSWORD}).status_code == 200


def test_only_this_courses_students_can_be_joined(course, student, game, teacher, other_teacher, assistant, join):
    for outsider in (teacher, other_teacher, assistant):
        assert "Nothing was joined" in join(student, outsider)
        assert "Nothing was joined" in join(outsider, student)
    assert "Choose a second" in join(student, student)
    assert (Game.objects.get().player, JoinedAccount.objects.count()) == (student, 0)


def test_an_invited_account_gives_up_its_row_and_shows_nothing_of_its_own(as_teacher, course, student, join):
    invited = User.objects.create_user("amensah", "private@example.org", PASSWORD, first_name="Secret")
    add_roster(course, CANVAS)
    assert [pair.reason for pair in likely_pairs(course)] == ["Same name"]
    refused = join(invited, student)
    assert "cannot be the one to keep" in refused
    assert "Secret" not in refused
    assert "private@" not in refused
    join(student, invited)
    add_roster(course, CANVAS)
    assert (course.roster.get().user, student.sections.get().name, Invitation.objects.count()) == (student, "Lab 1", 0)


def test_two_campus_accounts_are_two_people(course, student, rostered, join):
    for user in (student, rostered):
        CampusIdentity.objects.create(user=user, name=user.username)
    assert likely_pairs(course) == []
    assert "they are two people" in join(student, rostered)
    assert len(usernames(course)) == 2


def test_the_account_that_the_lms_opens_is_the_one_to_keep(as_teacher, course, student, game, classmate, join):
    platform = LmsPlatform.objects.create(name="Moodle")
    identity = platform.identities.create(subject="7", user=classmate)
    platform.courses.create(course=course).members.create(identity=identity, role="student")
    assert "so that account must stay" in join(student, classmate)
    assert "link in the LMS" in text_of(as_teacher.post(reverse("let_in", args=[course.pk, classmate.pk])))
    join(classmate, student)
    assert Game.objects.get().player == platform.identities.get().user == classmate


def test_work_in_both_accounts_becomes_one_students(course, student, classmate, game, join):
    assignment, now = game.offering, timezone.now()
    assignment.closes, assignment.attempts = now + timedelta(days=1), 2
    assignment.save()
    second, third = start_game(classmate, assignment), start_game(student, assignment)
    assignment.exceptions.create(student=classmate, closes=now + timedelta(days=9))
    assignment.exceptions.create(student=student, attempts=5)
    Mark.objects.create(assignment=assignment, student=student, points=3)
    Mark.objects.create(assignment=assignment, student=classmate, points=8)
    Override.objects.create(assignment=assignment, student=classmate, share=0.5)
    preview = join(student, classmate, keep="")
    assert "Both have played" in preview
    assert "Both have a mark" in preview

    join(student, classmate)
    games = student.games.order_by("attempt").values_list("pk", "attempt", "closes")
    assert list(games) == [(one.pk, n, now + timedelta(days=9)) for n, one in enumerate((game, second, third), 1)]
    assert assignment.exceptions.values_list("student", "attempts").get() == (student.pk, 5)
    assert (student.marks.get().points, Mark.objects.count(), student.overrides.get().share) == (8, 1, 0.5)


def test_work_follows_to_the_assignment_of_the_rosters_section(course, student, game, rostered, join):
    """Only an upgrade leaves sections with assignments of their own."""
    own = Assignment.objects.create(section=rostered.sections.get(), state=game.starting_state, attempts=2)
    start_game(rostered, own)
    Mark.objects.create(assignment=game.offering, student=student, points=3)
    game.offering.exceptions.create(student=student, attempts=4)
    join(student, rostered)
    assert list(student.games.order_by("pk").values_list("offering", "attempt")) == [(own.pk, 1), (own.pk, 2)]
    assert (own.marks.get().student, own.exceptions.get().attempts) == (student, 4)


def test_a_failure_leaves_nothing_half_joined(course, student, game, rostered, join, monkeypatch):
    monkeypatch.setattr(merging, "enrol", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        join(rostered, student)
    assert (Game.objects.get().player, usernames(course)) == (student, ["amensah", "student"])


def test_two_seats_in_a_room_wait_for_its_end(course, teacher, as_teacher, student, classmate, as_student, join):
    room = seating.new_room(teacher, course, State.objects.get(key="dilemma-1/default"), table_size=2)
    room.save()
    for user in (student, classmate):
        seating.enter(room, user)
    seating.begin(room)
    assert "Join them once it has ended" in join(student, classmate)
    as_teacher.post(reverse("end_room", args=[course.pk, room.pk]))
    assert "now has one account" in join(student, classmate)
    assert (room.attendees.get().user, student.games.count()) == (student, 2)
    for route in ("room", "room_debrief", "export_room"):
        assert as_teacher.get(reverse(route, args=[course.pk, room.pk]), follow=True).status_code == 200
    for game in student.games.all():
        assert as_student.get(game.get_absolute_url(), follow=True).status_code == 200


def test_the_later_tournament_entry_stays_and_keeps_its_result(course, student, classmate, client_of, as_teacher, join):
    cup = tournament_helpers.set_up(as_teacher, course, house_bots=["defector"])
    tournament_helpers.send_entry(client_of(student), cup, "Early")
    tournament_helpers.send_entry(client_of(classmate), cup, "Late")
    job = tournament_helpers.play(as_teacher, cup)
    join(student, classmate)
    job.refresh_from_db()
    assert cup.entries.values_list("student", "name").get() == (student.pk, "Late")
    owned = [(one["name"], one["student"]) for one in job.parameters["entrants"] if one.get("student")]
    assert owned == [("Late", student.pk)]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ({"first_name": "MENSAH", "last_name": "Adá"}, "Same name"),
        ({"first_name": "Ada Efua", "last_name": "Mensah"}, "Similar name"),
        ({"username": "8003"}, "Same ID"),
        ({"email": "a.mensah@example.com"}, "Similar username or address"),
        ({"first_name": "Ada", "last_name": "Boateng"}, None),
    ],
)
def test_what_makes_a_likely_pair(course, typed, reason):
    add_roster(course, CANVAS)
    enrol(User.objects.create_user(**{"username": "sunny"} | typed), default_section(course))
    assert [pair.reason for pair in likely_pairs(course)] == ([reason] if reason else [])


def test_namesakes_on_a_roster_are_no_pair_and_cost_no_queries(course):
    def queries():
        with CaptureQueriesContext(connection) as asked:
            assert likely_pairs(course) == []
        return len(asked)

    add_roster(course, CANVAS)
    few = queries()
    add_roster(course, CANVAS + '"Mensah, Ada",6104,008004,amensah2,Lab 1\n')
    assert (RosterEntry.objects.count(), queries()) == (2, few)


def test_two_people_are_not_suggested_again(course, student, rostered, join):
    for _ in range(2):
        assert "may have two accounts" not in join(student, rostered, distinct="")
    assert len(usernames(course)) == 2


@pytest.mark.parametrize("role", ["as_faculty", "as_assistant"])
def test_someone_invited_to_the_staff_is_no_student(as_teacher, course, student, other_teacher, join, role):
    course.invitations.create(user=other_teacher, **{role: True})
    assert "Nothing was joined" in join(student, other_teacher)
    assert as_teacher.post(reverse("let_in", args=[course.pk, other_teacher.pk])).status_code == 404
    assert "Invited students" not in text_of(as_teacher.get(reverse("password_links", args=[course.pk])))
    assert (usernames(course), course.invitations.count()) == (["student"], 1)
