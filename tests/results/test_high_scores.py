"""High scores, as faculty and students see them."""

import pytest
from django.urls import reverse

from main.models import Assignment, CourseSection, Game
from main.results.high_scores import alias_of
from tests.helpers import begin, text_of
from tests.results.class_helpers import game_like, new_student

pytestmark = pytest.mark.debrief


@pytest.fixture
def switch(as_teacher, course, game):
    url = reverse("set_high_scores", args=[course.pk, game.offering_id])
    return lambda setting: as_teacher.post(url, {"high_scores": setting}, follow=True)


@pytest.fixture
def look(as_student, course, game):
    Game.objects.update(turn=1, score=40, ending="survived")
    return lambda: as_student.get(reverse("high_scores", args=[course.pk, game.offering_id]))


def test_faculty_choose_none_aliases_or_names(switch, look, game, classmate):
    theirs = game_like(game, classmate, score=70)
    alias = alias_of(classmate.pk, game.section_id, game.starting_state_id)
    assert look().status_code == 404

    assert f"1 classmate {alias} 70" in text_of(switch("aliases"))
    assert f"1 {alias} 70" in text_of(look())
    assert "classmate" not in look().text
    assert theirs.get_absolute_url() not in look().text

    switch("names")
    assert "1 classmate 70 2 Ada Mensah you 40" in text_of(look())
    assert alias not in look().text

    assert "Nothing has changed" in text_of(switch("everything"))
    assert Assignment.objects.get(pk=game.offering_id).high_scores == "names"
    switch("off")
    assert look().status_code == 404


def test_an_alias_is_stable_and_needs_the_sites_secret(settings):
    alias = alias_of(1, 2, 3)
    assert alias == alias_of(1, 2, 3)
    assert alias not in (alias_of(4, 2, 3), alias_of(1, 4, 3), alias_of(1, 2, 4))
    settings.SECRET_KEY = "another"
    assert alias != alias_of(1, 2, 3)


def test_only_each_students_best_counted_game_is_listed(switch, look, game, student, classmate):
    game_like(game, student, score=60, is_removed=True)
    game_like(game, student, score=99, is_practice=True)
    game_like(game, classmate, score=88, turn=0)
    game_like(game, classmate, score=5, ending="")
    switch("names")
    assert "(points) 1 Ada Mensah you 60 2 classmate unfinished 5 Back" in text_of(look())


def test_states_sections_and_versions_are_never_mixed(switch, look, as_student, course, game, classmate):
    tuesday = CourseSection.objects.create(course=course, name="Tuesday")
    elsewhere = Assignment.objects.create(section=tuesday, state=game.starting_state, high_scores="names")
    game_like(game, new_student(course, "tuesdays", tuesday), score=91, section_id=tuesday.pk)
    game_like(begin(classmate, course, "auction-1/default"), classmate, score=92)
    game_like(game, classmate, score=93, start_digest="earlier")
    assert "1 tuesdays 91" in text_of(switch("names"))
    assert text_of(look()).endswith(
        "as it is now Place Player Best score (points) 1 Ada Mensah you 40 An earlier version of the starting state "
        "Place Player Best score (points) 1 classmate 93 Back to my games"
    )
    assert as_student.get(reverse("high_scores", args=[course.pk, elsewhere.pk])).status_code == 404


def test_students_see_the_top_and_themselves_and_ties_give_no_hint(switch, look, course, game):
    tied = [game_like(game, new_student(course, f"s{number}"), score=100).player_id for number in range(10)]
    game_like(game, new_student(course, "eleventh"), score=55.5)
    switch("aliases")
    aliases = sorted(alias_of(player, game.section_id, game.starting_state_id) for player in tied)
    mine = alias_of(game.player_id, game.section_id, game.starting_state_id)
    assert " ".join(f"1 {alias} 100" for alias in aliases) + f" 12 {mine} you 40" in text_of(look())
