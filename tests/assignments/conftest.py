import pytest
from django.urls import reverse

from tests.helpers import form_of


@pytest.fixture
def offer(as_teacher, course, own_state):
    """Send the form that sets the course's state as an assignment, with these terms."""

    def offer(**terms):
        url = reverse("offer_state", args=[course.pk, own_state.pk])
        return as_teacher.post(url, form_of(as_teacher.get(url)) | terms, follow=True)

    return offer


@pytest.fixture
def start(course, own_state):
    def start(client):
        return client.post(reverse("start_game", args=[course.pk, own_state.offerings.get().pk]), follow=True)

    return start
