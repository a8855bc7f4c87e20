import pytest
from courseaffils.models import Course
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.urls import reverse

from main.models import CourseSection, Event, Game, State
from main.people.enrolment import enrol
from tests.admin.admin_helpers import Admin, shipped, url_of
from tests.helpers import controls_of, text_of


@pytest.fixture
def as_admin(client_of, site_admin):
    return client_of(site_admin)


def test_every_list_and_its_first_row_open(as_admin, game):
    for model in admin.site._registry:
        route = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        assert as_admin.get(reverse(f"{route}_changelist")).status_code == 200
        assert as_admin.get(reverse(f"{route}_add")).status_code in (200, 403)
        if row := model.objects.first():
            assert as_admin.get(reverse(f"{route}_change", args=[row.pk])).status_code == 200


def test_an_admin_creates_a_course_with_its_people(as_admin, student, teacher):
    fields = {"title": "Ecology", "faculty": [teacher.pk], "students": [student.pk]}
    as_admin.post(reverse("admin:courseaffils_course_add"), fields)
    course = Course.objects.get(title="Ecology")
    assert (list(course.faculty), list(course.students), course.is_true_member(teacher)) == ([teacher], [student], True)
    assert course.sections.get().offerings.exists()


def test_a_faulty_event_is_not_saved(as_admin):
    event = shipped().events.get(name="Drought")
    fields = event.definition() | {"configuration": event.configuration_id, "condition": "after.drougt"}
    assert "Did you mean “drought”" in text_of(
        as_admin.post(reverse("admin:main_event_change", args=[event.pk]), fields)
    )
    assert shipped().events.get(name="Drought").condition == "after.drought"


def test_events_are_the_configurations_own_each_with_its_own_name(as_admin, course):
    drought = shipped().events.get(name="Drought")
    theirs = Event.objects.create(configuration=shipped(), course=course, **drought.definition() | {"name": "Theirs"})
    assert "Theirs" not in text_of(as_admin.get(url_of(Event, "changelist")))
    assert as_admin.get(url_of(theirs)).status_code == 302
    assert "already an event with this name" in Admin(as_admin).refused(drought, name="Epidemic")
    assert "Switch it off" in Admin(as_admin).delete(drought, bulk=True)


def test_saving_a_course_keeps_those_who_joined_meanwhile(as_admin, course, teacher, student, classmate):
    section = course.sections.get()
    enrol(classmate, section)
    form = {"title": "Renamed", "faculty": [teacher.pk], "students": [student.pk]}
    for control in controls_of(as_admin.get(url_of(course))):
        if control.get("name", "").startswith("initial-"):
            form.setdefault(control["name"], []).append(control["value"])
    latecomer = User.objects.create_user("latecomer")
    enrol(latecomer, section)
    as_admin.post(url_of(course), form)
    assert ({*course.students}, [*course.faculty]) == ({student, latecomer}, [teacher])
    assert [*section.students.all()] == [latecomer]


def test_a_section_cannot_take_anothers_name(as_admin, course):
    section = CourseSection.objects.create(course=course, name="Monday")
    assert "already has a section" in Admin(as_admin).refused(section, name="Everyone")
    assert "already exists" in Admin(as_admin).refused(CourseSection, course=course.pk, name="Monday")


@pytest.mark.parametrize("bulk", [False, True])
def test_a_deletion_works_or_explains_itself(as_admin, site_admin, course, student, game, bulk):
    def delete(row):
        return Admin(as_admin).delete(row, bulk=bulk)

    section = CourseSection.objects.create(course=course, name="Monday")
    Game.objects.update(section=section)
    State.objects.create(course=course, configuration=shipped(), name="Theirs", data={})
    assert "has games, which are kept" in delete(course)
    assert "has games, which are kept" in delete(section)
    assert "default section" in delete(course.sections.get(is_default=True))
    assert "goes only with that course" in delete(course.group)
    assert "goes only with that course" in delete(course.faculty_group)
    assert "signed in with" in delete(site_admin)
    assert game.name in text_of(as_admin.get(url_of(student, "delete")))

    for row in (student, section, course):
        delete(row)
        assert not type(row).objects.filter(pk=row.pk).exists()
    assert (Group.objects.count(), State.objects.filter(name="Theirs").count()) == (0, 0)


def test_an_admin_adds_an_account_and_a_group(as_admin):
    passwords = {"password1": "millet and maize 7", "password2": "millet and maize 7"}
    as_admin.post(url_of(User, "add"), {"username": "new", **passwords})
    as_admin.post(url_of(Group, "add"), {"name": "Helpers"})
    user = User.objects.get(username="new")
    as_admin.post(
        url_of(user),
        {
            "username": "new",
            "groups": [Group.objects.get().pk],
            "date_joined_0": "2025-01-01",
            "date_joined_1": "10:00",
        },
    )
    assert (user.check_password(passwords["password1"]), user.groups.get().name) == (True, "Helpers")
