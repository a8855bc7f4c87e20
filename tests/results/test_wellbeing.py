"""Version 2 of the village shows players their well-being, and ranks the points that they have earned."""

import pytest
from django.urls import reverse

from main.debrief.story import rounds_of
from main.debrief.what_if import branch
from main.models import Assignment
from tests.helpers import begin, let_bot_play, text_of, variables_of


@pytest.fixture
def village_key():
    return "village-2"


def page(client, route, *ids):
    return text_of(client.get(reverse(route, args=ids)))


def test_stopping_early_never_pays(game, classmate, course, as_student, as_teacher):
    let_bot_play(game, "steward", 10)
    let_bot_play(finisher := begin(classmate, course, "village-2/default"), "novice")
    assert variables_of(game)["wellbeing"] > finisher.score > game.score
    assert (scores := list(game.states.order_by("turn").values_list("score", flat=True))) == sorted(scores)
    Assignment.objects.update(high_scores="names")
    for board in (
        page(as_student, "high_scores", course.pk, game.offering_id),
        page(as_teacher, "class_high_scores", course.pk),
    ):
        assert board.index("1 classmate") < board.index("2 Ada Mensah")
        assert "Seasons not played count as zero" in board


def test_a_game_under_way_has_one_figure_unless_both_are_explained(game, course, as_student):
    let_bot_play(game, "steward", 3)
    wellbeing, listed = variables_of(game)["wellbeing"], page(as_student, "my_games", course.pk)
    assert (f"well-being {round(wellbeing)} " in listed, "earned" in listed) == (True, False)
    debrief = page(as_student, "debrief", game.pk)
    assert f"In all {round(wellbeing, 1):g} of 100" in debrief
    assert "count only the points earned so far" in debrief


def test_what_the_family_leaves_is_not_the_last_seasons_doing(game, as_student):
    let_bot_play(game, "steward")
    *earlier, last = rounds_of(game)
    assert last.gain == pytest.approx(earlier[-1].gain, abs=0.5)
    assert 10 < last.closing_points <= 15
    assert not any(one.closing_points for one in earlier)
    assert "that the family leaves" in page(as_student, "debrief", game.pk)

    let_bot_play(same := branch(game, 19), "steward", 1)
    assert "The scores are level" in page(as_student, "compare", same.pk)
