"""Every site test starts from the same people: a student, a classmate, their teacher, and some who have no business
with them."""

import gc
import random

import pytest
from django.contrib.auth.models import User
from django.test import Client
from hypothesis import HealthCheck, settings

from main.models import Configuration, State
from main.models.courses import create_course
from main.teaching.states import copy_state
from main.web import throttles
from tests.helpers import PASSWORD, begin
from tests.postgres import DATABASE_TESTS

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, suppress_health_check=HealthCheck)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--record-playthroughs", action="store_true", help="rewrite tests/data/playthroughs/")


def pytest_itemcollected(item):
    if item.nodeid.startswith(DATABASE_TESTS):
        item.add_marker(pytest.mark.database)


def pytest_collection_finish():
    """Thousands of collected tests stay in memory, and the garbage collector would go through them again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def fresh_rates():
    """Users of different tests have the same ids."""
    throttles.forget_rates()


@pytest.fixture(autouse=True)
def repeatable_luck(request, monkeypatch):
    """A test meets the same seeds and seating on every run, so a rare turn of a game cannot fail it by chance."""
    luck = random.Random(request.node.name)
    random.seed(luck.random())
    monkeypatch.setattr("secrets.randbits", luck.getrandbits)
    monkeypatch.setattr("secrets.randbelow", luck.randrange)


def _person(username, *groups, **fields):
    user = User.objects.create_user(username, f"{username}@example.org", PASSWORD, **fields)
    user.groups.set(groups)
    return user


@pytest.fixture
def village_key():
    """The version of the village in `course`, `game` and `own_state`. Override or parametrize it for `village-2`."""
    return "village-1"


@pytest.fixture
def course(db, village_key):
    """On a site whose admin has made that version the default."""
    Configuration.objects.get(key=village_key).make_default()
    return create_course("Development Economics")


@pytest.fixture
def student(course):
    return _person("student", course.group, first_name="Ada", last_name="Mensah")


@pytest.fixture
def classmate(course):
    return _person("classmate", course.group)


@pytest.fixture
def teacher(course):
    return _person("teacher", course.group, course.faculty_group)


def _assistant(username, course, sections=None):
    user = _person(username, course.group)
    course.assistants.create(user=user, has_all_sections=sections is None).sections.set(sections or ())
    return user


@pytest.fixture
def assistant(course):
    return _assistant("assistant", course)


@pytest.fixture
def section_assistant(course):
    """Of the default section alone, which is the student's."""
    return _assistant("section-assistant", course, course.sections.filter(is_default=True))


@pytest.fixture
def other_assistant(course):
    """Of a section that the student is not in."""
    return _assistant("other-assistant", course, [course.sections.create(name="Thursday")])


@pytest.fixture
def other_teacher(db):
    other = create_course("Another course")
    return _person("other-teacher", other.group, other.faculty_group)


@pytest.fixture
def site_admin(db):
    return _person("site-admin", is_staff=True, is_superuser=True)


@pytest.fixture
def client_of():
    def signed_in(user):
        client = Client()
        client.force_login(user, "django.contrib.auth.backends.ModelBackend")
        return client

    return signed_in


@pytest.fixture
def as_student(client_of, student):
    return client_of(student)


@pytest.fixture
def as_teacher(client_of, teacher):
    return client_of(teacher)


@pytest.fixture
def own_state(course, village_key):
    """The course's copy of the default starting state."""
    return copy_state(course, State.objects.get(key=f"{village_key}/default"))


@pytest.fixture
def game(student, course, village_key):
    return begin(student, course, f"{village_key}/default")
