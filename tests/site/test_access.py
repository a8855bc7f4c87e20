"""Who may open each route. A route that is not listed here fails the test."""

import pytest
from django.test import Client
from django.urls import URLResolver, reverse

from main import urls
from main.models import Offering
from tests.helpers import let_bot_play

PEOPLE = ("student", "classmate", "teacher", "other_teacher", "site_admin")
MEMBERS = {"student", "classmate", "teacher"}
PUBLIC = {"login", "healthz", "password_reset", "password_reset_done", "password_reset_confirm", "demo_sign_in"}
ALLOWED = {
    "home": set(PEOPLE),
    "logout": set(PEOPLE),
    "password_change": set(PEOPLE),
    "my_games": MEMBERS,
    "start_game": MEMBERS,
    **{route: {"teacher"} for route in ("class_games", "teach", "people", "states", "events")},
    "game": {"student", "teacher"},
    "history": {"student", "teacher"},
    "report": {"student", "teacher"},
    "submit_turn": {"student"},
    "forecast": {"student"},
    "rename_game": {"student"},
    "delete_game": {"student"},
}


def routes(patterns=urls.urlpatterns, parameters=()):
    for entry in patterns:
        names = (*parameters, *entry.pattern.converters)
        yield from routes(entry.url_patterns, names) if isinstance(entry, URLResolver) else [(entry.name, names)]


@pytest.fixture
def url_of(game, course):
    let_bot_play(game, "idle", turns=1)
    offering = Offering.objects.filter(section__course=course).first()
    values = {"game_id": game.pk, "course_id": course.pk, "turn": 1, "offering_id": offering.pk}
    return lambda route: reverse(route, kwargs={name: values[name] for name in dict(routes())[route]})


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
        statuses = {client.get(url).status_code, client.post(url, {"turn": 1}).status_code} - {405}
        assert statuses <= {200, 302} if person in ALLOWED[route] else statuses == {404}, person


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
