"""Who may open each route. A route that is not listed here fails the test."""

import pytest
from django.contrib.auth.models import User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, reverse

from engine.lab import Runner
from engine.lab.difficulty import Trial
from engine.lab.players import Player
from main import urls
from main.experiments.forms import SimulateForm
from main.experiments.sizes import Sizes
from main.matches import seating
from main.models import Assignment, Event, Invitation, Job, State
from main.playtests.starting import start_playtest
from tests.helpers import let_bot_play
from tests.tournaments.tournament_helpers import published_tournament

# Of the assistants, one has all sections, one the student's section, and one another section.
STUDENTS_STAFF = {"teacher", "assistant", "section_assistant"}
STAFF = STUDENTS_STAFF | {"other_assistant"}
MEMBERS = STAFF | {"student", "classmate"}
PEOPLE = sorted(MEMBERS | {"other_teacher", "site_admin", "invited"})
PUBLIC = {
    *("healthz", "login", "demo_sign_in", "campus_sign_in", "campus_return", "join", "join_section"),
    *("password_reset", "password_reset_done", "password_reset_confirm", "use_password_link"),
    *("enter_room", "live_poll"),
    # These answer to a launch's own secrets, which tests/lti checks.
    *("lti_login", "lti_launch", "lti_keys", "lti_register", "lti_arrive", "lti_frame_status", "lti_frame_reply"),
    *("lti_link_course", "lti_link_account", "lti_confirm_link", "lti_pick"),
}
ROUTES_BY_AUDIENCE = {
    "home logout password_change account": set(PEOPLE),
    "my_games start_game high_scores": MEMBERS,
    "game history report game_equations game_equation graphs graph_image graph_csv debrief compare": {
        "student",
        *STUDENTS_STAFF,
    },
    "submit_turn forecast rename_game delete_game restore_game reflect what_if": {"student"},
    "experiments new_experiment": MEMBERS,
    """experiment rename_experiment share_experiment rerun_experiment
    experiment_state experiment_champion""": {"student", "teacher"},
    "yardstick_chart": {"student", *STUDENTS_STAFF},
    """start_playtest playtests playtest start_sweep start_champion
    playtest_champion playtest_game playtest_chart""": {"teacher"},
    "cancel_job delete_job job_file": {"student", "teacher"},
    "tournaments tournament_entry tournament_results tournament_player tournament_match": MEMBERS,
    """add_tournament tournament edit_tournament run_tournament publish_tournament
    tournament_grades delete_tournament""": {"teacher"},
    "rooms play_live assist mark_reflections export_reflections": STAFF,
    """room projector room_qr control_room end_room room_settings room_tables remove_from_room room_chat
    room_debrief export_room mark_reflection""": STUDENTS_STAFF,
    "delete_room assignment_questions add_assistant assistant_sections remove_assistant": {"teacher"},
    "class_games class_debrief reflections class_statistics class_high_scores": STAFF,
    "exports export_turns export_grades": STAFF,
    "class_chart": STUDENTS_STAFF,
    "assignment_rule remove_rule grade_room release_grades override_grade": {"teacher"},
    "gradebook assignment_grades download_grades": STAFF,
    "student_grade": STUDENTS_STAFF,
    "my_grades": MEMBERS,
    "room_lobby": MEMBERS,
    "assignment": MEMBERS,
    "assignment_exceptions": STAFF,
    "new_assignment show_other_assignments": {"teacher"},
    "copy_course export_assignment import_assignment": {"teacher"},
    "table_chat come_back": {"student"},
    "help help_topic handout": set(PEOPLE),
    "lessons set_up_lesson": {"teacher"},
    "lesson": STAFF,
    "lms sync_lms set_lms_sections unlink_lms lms_grades send_lms_grades": {"teacher"},
    "answer_invitation": {"invited"},
    """teach archive_course offer_state edit_offering show_offering withdraw_offering
    states view_state clone_state export_state import_state try_state delete_state state_equations state_equation
    set_high_scores
    events add_event edit_event switch_event remove_event export_events import_events
    people move_students remove_students password_link password_links join_accounts let_in roster apply_roster
    invite_teacher remove_teacher withdraw_invitation
    add_section rename_section delete_section section_code section_qr""": {"teacher"},
}
ALLOWED = {route: audience for names, audience in ROUTES_BY_AUDIENCE.items() for route in names.split()}


def routes(patterns=urls.urlpatterns, parameters=()):
    for entry in patterns:
        names = (*parameters, *entry.pattern.regex.groupindex)
        yield from routes(entry.url_patterns, names) if isinstance(entry, URLResolver) else [(entry.name, names)]


@pytest.fixture
def invited(db):
    """Invited to teach the course, which grants nothing until it is accepted."""
    return User.objects.create_user("invited")


def students_experiment(student, state):
    form = SimulateForm({"bot": "idle", "games": 1}, Sizes(state.configuration.engine, state.data, True), [])
    assert form.is_valid()
    parameters = form.parameters() | {"state_id": state.pk, "state_name": state.name, "champions": {"cash": {}}}
    return Job.objects.create(course=state.course, owner=student, kind="experiment", parameters=parameters)


def teachers_playtest(teacher, state):
    """With figures and a champion, so that each of its pages has something to show."""
    job, engine = start_playtest(state.course, teacher, state), state.configuration.engine
    players = {"strong": Player("idle"), "weak": Player("idle")}
    ((bots,),) = Trial(engine, [state.data], players, 1).run(1, Runner(1))
    job.result = {"bots": bots, "counts": "ending", "champion": {"genes": engine.genomes[0].defaults()}}
    job.save()
    return job


def room_with(student, teacher, course, is_begun):
    room = seating.new_room(teacher, course, State.objects.get(key="dilemma-1/default"), table_size=2, has_chat=True)
    room.section = course.sections.get(is_default=True)
    room.save()
    seating.enter(room, student)
    if is_begun:
        seating.begin(room)
    return room


@pytest.fixture
def url_of(game, course, own_state, student, teacher, invited):
    let_bot_play(game, "idle", turns=1)
    Assignment.objects.update(high_scores="aliases")
    values = {
        "game_id": game.pk,
        "course_id": course.pk,
        "turn": 1,
        "offering_id": game.offering_id,
        "assignment_id": game.offering_id,
        "state_id": own_state.pk,
        "configuration_id": game.configuration_id,
        "event_id": Event.objects.first().pk,
        "section_id": course.sections.create(name="Tuesday").pk,
        "invitation_id": Invitation.objects.create(course=course, user=invited, as_faculty=True).pk,
        "name": "cash",
        "key": "paths",
        "image_type": "svg",
    }

    def url_of(route):
        values["user_id"] = teacher.pk if route == "remove_teacher" else student.pk
        if "grade" in route or "rule" in route:
            Assignment.objects.update(rule={"attempt": "best", "parts": [{"kind": "taking_part", "weight": 1}]})
        if route == "yardstick_chart":
            Assignment.objects.update(shows_yardstick=True)
            let_bot_play(game, "idle")
        if "playtest" in route or route in ("start_sweep", "start_champion"):
            values["job_id"] = teachers_playtest(teacher, own_state).pk
        if "experiment" in route:
            values["job_id"] = students_experiment(student, own_state).pk
        if route in ("cancel_job", "delete_job", "job_file"):
            values["job_id"] = students_experiment(student, own_state).files.create(name="cash", content=b"1").job_id
        if "tournament" in route:
            tournament = published_tournament(teacher, course)
            values.update(tournament_id=tournament.pk, job_id=tournament.job_id, place=1, rival=2)
        parameters, more = dict(routes())[route], {}
        if route in ("help", "handout", "lesson", "set_up_lesson"):
            more = {"name": "students.md", "key": "malaria"}
        if "room_id" in parameters or route in ("table_chat", "come_back"):
            room = room_with(
                student, teacher, course, is_begun=route not in ("room_tables", "room_lobby", "delete_room")
            )
            more = {"room_id": room.pk, "game_id": student.games.latest("pk").pk}
        return reverse(route, kwargs={name: (values | more)[name] for name in parameters})

    return url_of


def test_every_route_is_listed():
    assert dict(routes()).keys() == PUBLIC | ALLOWED.keys()


@pytest.mark.parametrize("route", ALLOWED)
def test_only_the_right_people_get_in(route, url_of, client_of, request):
    url = url_of(route)
    for method in (Client().get, Client().post):
        assert method(url).url.startswith(reverse("login"))
    # The allowed come last, as some of them delete what the others are trying to reach.
    for person in sorted(PEOPLE, key=lambda person: person in ALLOWED[route]):
        client = client_of(request.getfixturevalue(person))
        if route == "delete_job":  # Two people may delete it, so each gets one.
            url = url_of(route)
        statuses = {client.get(url).status_code, client.post(url, {"turn": 1}).status_code} - {405}
        # An empty post may be refused as malformed, but only by a view that has let the person in.
        assert statuses, person
        assert statuses <= {200, 302, 400, 422} if person in ALLOWED[route] else statuses == {404}, person


@pytest.mark.parametrize("route", ALLOWED)
def test_a_get_changes_nothing(route, url_of, client_of, request):
    url, client = url_of(route), client_of(request.getfixturevalue(max(ALLOWED[route])))
    with CaptureQueriesContext(connection) as queries:
        client.get(url)
    assert [query["sql"] for query in queries if query["sql"].startswith(("INSERT", "UPDATE", "DELETE"))] == []


def test_the_admin_is_for_staff(client_of, teacher, game):
    for route in ("main_configuration_copy", "main_configuration_default", "main_configuration_change"):
        response = client_of(teacher).post(reverse(f"admin:{route}", args=[game.configuration_id]))
        assert response.url.startswith(reverse("admin:login"))


def test_a_student_who_has_left_the_course_loses_access_at_once(as_student, student, course, game):
    student.groups.remove(course.group)
    assert as_student.get(game.get_absolute_url()).status_code == 404
    assert as_student.post(reverse("submit_turn", args=[game.pk]), {"turn": 0}).status_code == 404


def test_faculty_see_a_game_without_its_form(client_of, teacher, course, game):
    client = client_of(teacher)
    assert game.get_absolute_url().encode() in client.get(reverse("class_games", args=[course.pk])).content
    page = client.get(game.get_absolute_url()).content
    assert b"Ada Mensah" in page
    assert b"hours_farming" not in page


@pytest.mark.parametrize("route", ["game", "history", "report", "my_games"])
def test_the_seed_is_on_no_page(as_student, game, url_of, route):
    game.seed = 8_675_309_123_456
    game.save()
    assert b"8675309123456" not in as_student.get(url_of(route)).content.replace(b",", b"")


def test_a_post_needs_the_csrf_token(as_student, game):
    as_student.handler.enforce_csrf_checks = True
    response = as_student.post(reverse("submit_turn", args=[game.pk]), {"turn": 0})
    assert (response.status_code, game.states.count()) == (403, 1)


@pytest.mark.parametrize("url", ["/games/" + "9" * 30 + "/", "/courses/" + "9" * 30 + "/", "/nowhere/"])
def test_an_impossible_address_is_simply_not_found(as_student, url):
    assert as_student.get(url).status_code == 404
