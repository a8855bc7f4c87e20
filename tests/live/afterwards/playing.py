"""Rooms that have been played, for the tests of what comes after."""

from django.urls import reverse

from engine.luck import SeededLuck
from main.configurations.rules import rules_of
from main.matches import rounds
from main.matches.record import latest_step
from tests.matches.rooms import games

LAKE, PAIRS, RISK, ALONE = "village-2/shared-lake", "dilemma-1/default", "risk-1/short", "village-2/default"
KINDS = {
    "lake": {"key": LAKE, "table_size": 4, "switches": {"commons_rule": "quota"}, "coefficients": {"game_length": 4}},
    "pairs": {"key": PAIRS, "table_size": 4, "coefficients": {"turns": 4}},
    "risk": {"key": RISK, "table_size": 3, "coefficients": {"turn_limit": 4}},
    "alone": {"key": ALONE, "table_size": 1, "coefficients": {"game_length": 4}},
}


def bot_plan(game, bot):
    engine, state = rules_of(game.rulebook_id).engine, latest_step(rounds.match_of(game.match_id)).data
    bot = engine.bots[bot] if bot else engine.stand_in(state, game.seat)
    plan = bot(engine.view(state, game.seat), game.seat, SeededLuck(game.seat))
    return {name: plan[name] for name in rules_of(game.rulebook_id).input_shape.attributes_by_name if name in plan}


def play_until(room, last_round, bot_of=lambda game: "", absent=()):
    """Students move as bots would. For those who are `absent`, the instructor advances."""
    students = games(room)
    for match_id in room.matches.values_list("pk", flat=True):
        while not (match := rounds.match_of(match_id)).is_finished and match.rounds < last_round:
            awaited = set(match.seats.filter(is_to_move=True, has_decided=False).values_list("game", flat=True))
            if game := next((one for one in students if one.pk in awaited and one not in absent), None):
                rounds.submit(game, match.step, bot_plan(game, bot_of(game)))
            else:
                assert rounds.resolve(match_id, cut_off=match.opened)


def url_of(route, room):
    return reverse(route, args=[room.course_id, room.pk])
