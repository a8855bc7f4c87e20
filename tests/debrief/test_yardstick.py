"""The strong bot's game in a student's debrief."""

from unittest.mock import patch

import pytest
from django.core.cache import cache
from django.urls import reverse

from engine.table import Table
from main.debrief.what_if import branch
from main.debrief.yardstick import yardstick_of
from main.models import Assignment, Game, State
from tests.helpers import begin, form_of, let_bot_play, text_of

pytestmark = pytest.mark.debrief


@pytest.fixture
def finished(student, course):
    def finished(key="village-1/default", bot="random", **terms):
        Assignment.objects.get_or_create(section=course.sections.get(), state=State.objects.get(key=key))
        Assignment.objects.update(**{"shows_yardstick": True} | terms)
        game = begin(student, course, key)
        let_bot_play(game, bot)
        return Game.objects.get(pk=game.pk)

    return finished


def shown(client, game):
    """Whether the page has the bot's figures, and whether the chart can be had."""
    page = text_of(client.get(reverse("debrief", args=[game.pk])))
    return "What the bot decided" in page, client.get(reverse("yardstick_chart", args=[game.pk])).status_code == 200


def release(game):
    Assignment.objects.update(luck_released=True)
    return Game.objects.get(pk=game.pk)


def test_it_needs_the_term_and_a_real_game_that_is_over(game, as_student, as_teacher, course):
    terms = reverse("edit_offering", args=[course.pk, game.offering_id])
    as_teacher.post(terms, form_of(as_teacher.get(terms)) | {"shows_yardstick": "on"})
    let_bot_play(game, "idle", 1)
    assert shown(as_student, game) == (False, False)
    let_bot_play(game, "idle")
    assert shown(as_student, game) == (True, True)
    let_bot_play(what_if := branch(game, 1), "idle")
    assert (what_if.finished, shown(as_student, what_if)) == (True, (False, False))
    Assignment.objects.update(shows_yardstick=False)
    assert shown(as_student, game) == (False, False)


def test_it_stops_at_the_last_turn_played_until_the_luck_is_released(finished, as_student):
    game = finished()
    assert yardstick_of(game).moments[-1].turn == game.turn < 100
    page = text_of(as_student.get(reverse("debrief", args=[game.pk])))
    assert ("Still playing" in page, f"Season {game.turn + 1}" in page) == (True, False)
    whole = yardstick_of(release(game))
    assert (whole.moments[-1].rounds, whole.limit) == (100, "")


@pytest.mark.parametrize(
    "key", ["village-1/one-class", "village-2/malaria", "dilemma-1/default", "mod10-1/shuffled", "risk-1/duel"]
)
def test_it_meets_the_students_own_luck_and_start(key, finished, as_student):
    game = finished(key, luck_released=True, bot="random")
    engine = game.configuration.engine
    results = []
    for bot in [engine.ladder[2], *["champion"] * key.startswith("village")]:
        table = Table.begin(engine, game.starting_state.data, game.seed)
        table.play_out(lambda state, seat, bot=bot: engine.opponent(state, seat) if seat else engine.bots[bot])
        results.append(engine.result(table.state, 0))
    game.starting_state.data = {}
    game.starting_state.save()
    assert yardstick_of(game).moments[-1].result == max(results, key=lambda result: result.score)
    assert shown(as_student, game) == (True, True)


def test_it_is_withheld_while_classmates_share_a_hidden_deck(finished, as_student):
    game = finished("mod10-1/shuffled", shared_luck=True)
    assert shown(as_student, game) == (False, False)
    assert "could give away" in text_of(as_student.get(reverse("debrief", args=[game.pk])))
    assert shown(as_student, release(game)) == (True, True)


def test_the_bot_has_only_the_students_decisions(finished, game):
    only = game.configuration.user_inputs.create(name="Only tax")
    only.variables.set(game.user_input.variables.filter(name="tax_rate"))
    last = yardstick_of(finished(bot="idle", user_input=only, luck_released=True)).moments[-1]
    assert last.result.ending == "died"


def test_it_is_played_only_once(finished):
    game = finished()
    cache.clear()
    with patch.object(Table, "begin", wraps=Table.begin) as begun:
        assert yardstick_of(game) == yardstick_of(game)
        yardstick_of(release(game))
    assert begun.call_count == 2  # The steward and the champion.
