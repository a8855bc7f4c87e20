import pytest
from courseaffils.models import Course
from django.contrib import admin
from django.urls import reverse

from main.models import Event
from tests.helpers import text_of


@pytest.fixture
def as_admin(client_of, site_admin):
    return client_of(site_admin)


def test_every_list_and_its_first_row_open(as_admin, game):
    for model in admin.site._registry:
        route = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        assert as_admin.get(reverse(f"{route}_changelist")).status_code == 200
        if row := model.objects.first():
            assert as_admin.get(reverse(f"{route}_change", args=[row.pk])).status_code == 200


def test_an_admin_creates_a_course_with_its_people(as_admin, student, teacher):
    fields = {"title": "Ecology", "faculty": [teacher.pk], "students": [student.pk]}
    as_admin.post(reverse("admin:courseaffils_course_add"), fields)
    course = Course.objects.get(title="Ecology")
    assert (list(course.faculty), list(course.students), course.is_true_member(teacher)) == ([teacher], [student], True)
    assert course.sections.get().offerings.exists()


def test_a_faulty_event_is_not_saved(as_admin):
    event = Event.objects.get(name="Drought")
    fields = event.definition() | {"configuration": event.configuration_id, "condition": "after.drougt"}
    assert "Did you mean “drought”" in text_of(
        as_admin.post(reverse("admin:main_event_change", args=[event.pk]), fields)
    )
    assert Event.objects.get(name="Drought").condition == "after.drought"
