"""An engine with two seats, a secret and no templates, played in the site."""

import pytest
from django.urls import reverse

from main.models import Variable
from tests.helpers import begin, form_of, post_in_order, text_of, variables_of


@pytest.fixture
def auction(student, course):
    return begin(student, course, "auction-1/default")


def post(client, game, *fields):
    url = reverse("submit_turn", args=[game.pk])
    response = post_in_order(client, url, [("turn", game.turn), *fields], follow=True)
    game.refresh_from_db()
    return response


def notes(*entries):
    fields = [("__start__", "notes:sequence")]
    for words, certainty in entries:
        fields += [
            ("__start__", "entry:mapping"),
            ("words", words),
            ("certainty", certainty),
            ("__end__", "entry:mapping"),
        ]
    return [*fields, ("__end__", "notes:sequence")]


def test_a_bot_fills_the_other_seat_and_each_move_is_stored_with_its_seat(as_student, auction):
    post(as_student, auction, ("bid", "1,500"), ("manner", "bold"), ("smile", "true"), *notes(("Héllo", "0.5")))
    mine, theirs = auction.states.get(turn=1).moves
    assert (mine["seat"], theirs["seat"], auction.rounds) == (0, 1, 1)
    assert mine["decisions"] == {
        "bid": 1500,
        "manner": "bold",
        "smile": True,
        "notes": [{"words": "Héllo", "certainty": 0.5}],
    }


def test_a_variable_without_a_label_is_shown_by_its_name(as_student, student, course):
    assert Variable.objects.filter(namespace="auction-1").update(label="")
    game = begin(student, course, "auction-1/default")
    for page in (as_student.get(game.get_absolute_url()), post(as_student, game, ("bid", "5"))):
        assert '<th scope="row">' in page.text
        assert '<th scope="row"></th>' not in page.text


def test_the_secret_is_on_no_page_and_in_no_series_until_the_end(as_student, auction):
    secret = f"{variables_of(auction)['worth']:,}"
    while not auction.finished:
        assert secret not in text_of(as_student.get(auction.get_absolute_url()))
        assert "worth" not in auction.states.get(turn=auction.turn).series
        report = post(as_student, auction, ("bid", "5"))
        assert (secret in text_of(report)) == auction.finished


def test_faults_come_back_at_their_fields_as_typed(as_student, auction):
    page = post(as_student, auction, ("bid", "999999999"), ("worth", "1"), *notes(("<x>", "sure")))
    assert page.status_code == 422
    assert (form_of(page)["bid"], form_of(page)["certainty"][0]) == (["999999999"], "sure")
    assert "“worth” cannot be set here" in text_of(page)
    assert b"<x>" not in page.content
    page = post(as_student, auction, ("bid", "999999999"), *notes(("Hi", "sure")))
    assert text_of(page).count("Must be a number") == text_of(page).count("more than anyone may bid") == 2


@pytest.mark.parametrize(
    "fields",
    [
        [("__end__", "")],
        [("__start__", "notes:nonsense"), ("__end__", "")],
        [("__start__", "bid:mapping"), ("a", "1"), ("__end__", "")],
        [("__start__", "notes:sequence"), ("a", "1"), ("__end__", "")],
        [("notes", "x")],
        [("__start__", "notes:sequence")] * 2000 + [("__end__", "")] * 2000,
    ],
    ids=range(6),
)
def test_malformed_nesting_is_refused(as_student, auction, fields):
    assert post(as_student, auction, *fields).status_code in (400, 422)
    assert auction.turn == 0
