"""The village's guide and notices speak only of what the student controls."""

from main.access import current_state
from tests.helpers import begin, send_plan, text_of


def guide_of(client, game):
    return text_of(client.get(game.get_absolute_url())).partition("How to play")[2]


def test_each_version_explains_its_own_score_and_says_that_prices_are_stylised(as_student, student, course):
    first, second = (guide_of(as_student, begin(student, course, f"village-{n}/default")) for n in (1, 2))
    assert "Well-being is your score, out of 100." in second
    assert "Well-being" not in first
    assert "the goods that it buys" in first
    assert "stylised" in first
    assert "stylised" in second


def test_advice_appears_as_the_family_hands_a_matter_over(as_student, student, course):
    left = [{"matter": "doctor", "seasons": 1}, {"matter": "fishing", "seasons": 0}]
    dry = {"left_to_family": left, "max_rainfall": 1.0, "droughts_after": 0}
    game = begin(student, course, "village-2/default", coefficients=dry)
    assert "see the doctor early" not in guide_of(as_student, game)
    send_plan(as_student, game)
    game.refresh_from_db()
    assert "see the doctor early" in guide_of(as_student, game)
    notices = {notice["name"]: notice["message"] for notice in current_state(game).report["notices"]}
    page = text_of(as_student.get(game.get_absolute_url()))
    assert "Now yours to decide: the doctor." in page
    assert "Fishing" not in notices["Drought"]
