"""Rosters and joinings that are sent at the same moment."""

from functools import partial

import pytest
from django.contrib.auth.models import User
from django.urls import reverse

from main.models import Game, JoinedAccount
from tests.accounts.test_merging import CANVAS, add_roster, usernames
from tests.helpers import form_of
from tests.matches.test_races import at_once

pytestmark = [pytest.mark.database, pytest.mark.django_db(transaction=True)]


def test_of_joinings_both_ways_one_happens(client_of, teacher, course, student, game):
    add_roster(course, CANVAS)
    pair, url = [student.pk, User.objects.get(username="amensah").pk], reverse("join_accounts", args=[course.pk])
    answers = at_once(*(partial(client_of(teacher).post, url, {"student": pair, "keep": kept}) for kept in pair * 2))
    kept = JoinedAccount.objects.get().user
    assert {answer.status_code for answer in answers} == {302}
    assert (usernames(course), Game.objects.get().player, course.roster.get().user) == ([kept.username], kept, kept)


def test_a_roster_applied_twice_at_once_succeeds_twice(client_of, teacher, course):
    form = form_of(client_of(teacher).post(reverse("roster", args=[course.pk]), {"text": CANVAS}))
    url = reverse("apply_roster", args=[course.pk])
    answers = at_once(*(partial(client_of(teacher).post, url, form) for _each in range(3)))
    assert {answer.status_code for answer in answers} == {302}
    assert (usernames(course), course.sections.count()) == (["amensah"], 2)
