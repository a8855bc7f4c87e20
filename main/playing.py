"""Beginning a game and playing a turn."""

import logging
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone

from engine import events
from engine.contract import Decisions
from engine.logic import IllegalDecision, SeededLuck, Turn
from engine.table import Table
from main.models import Game, Offering, State
from main.models.games import LONGEST_GAME_NAME
from main.rules import Rules, freeze, rules_of
from main.schemas import InvalidData, validate

logger = logging.getLogger(__name__)


class StaleTurn(Exception):
    """The submission is not for the turn that the game is waiting for."""


def start_game(player: User, offering: Offering) -> Game:
    start = offering.state
    user_input = start.configuration.default_user_input
    game = Game(
        name=_unused_name(player, start.name),
        player=player,
        course_id=offering.section.course_id,
        section=offering.section,
        starting_state=start,
        configuration=start.configuration,
        user_input=user_input,
        rulebook=freeze(start.configuration, user_input),
    )
    rules = rules_of(game.rulebook_id)
    table = Table.begin(rules.engine, rules.valid_start(start.data), game.seed)
    table.play_out(rules.engine.opponent, until_seat=game.seat)
    with transaction.atomic():
        vars(game).update(_summary(game, table))
        game.save()
        _turn_state(game, rules, table, turn=0).save()
    return game


def play_turn(current: State, turn: int, decisions: Decisions) -> State:
    """Play the player's decisions on the game's current state, and then the other seats' replies.

    `turn` is the turn that the player was looking at. Raises StaleTurn or IllegalDecision, having stored nothing.
    """
    game = current.game
    assert game is not None
    require_turn(game, turn)
    rules = rules_of(game.rulebook_id)
    engine = rules.engine
    table = Table(engine, rules.valid_turn(current.data), game.seed, current.steps)
    before = engine.view(table.state, game.seat)
    table.submit(game.seat, permitted_decisions(rules, current, decisions))
    table.play_out(engine.opponent, until_seat=game.seat)

    state = _turn_state(game, rules, table, turn + 1)
    state.report = events.report(rules.events, before, engine.view(state.data, game.seat))
    for name, reason in state.report["failures"].items():
        logger.warning("The event %r failed in game %d: %s", name, game.pk, reason)
    summary = {"turn": state.turn, **_summary(game, table)}
    with transaction.atomic():
        # Of simultaneous submissions, only one finds the game still at its turn.
        if not Game.objects.filter(pk=game.pk, turn=turn).update(**summary):
            raise StaleTurn
        state.save()
    vars(game).update(summary)
    return state


def require_turn(game: Game, turn: int) -> None:
    if game.finished or turn != game.turn:
        raise StaleTurn


def permitted_decisions(rules: Rules, current: State, decisions: Decisions) -> Decisions:
    """Hold the decisions to the game's UserInput. A refusal also names the rules that they break."""
    assert current.game is not None
    try:
        return validate(rules.input_schema, decisions)
    except InvalidData as error:
        faults = error.faults
    permitted = {name: value for name, value in decisions.items() if name in rules.input_shape.attributes_by_name}
    try:
        Turn(rules.engine, current.data, permitted, SeededLuck(0), current.game.seat).check()
    except IllegalDecision as error:
        for path, message in error.faults.items():
            faults.add(path, message)
    raise IllegalDecision(faults)


def _turn_state(game: Game, rules: Rules, table: Table, turn: int) -> State:
    data = rules.valid_turn(table.state)
    return State(
        game=game,
        configuration_id=game.configuration_id,
        turn=turn,
        steps=table.steps,
        moves=table.moves,
        series=rules.engine.series(rules.engine.view(data, game.seat)),
        data=data,
    )


def _summary(game: Game, table: Table) -> dict[str, Any]:
    engine = table.engine
    view, result = engine.view(table.state, game.seat), engine.result(table.state, game.seat)
    return {
        "rounds": engine.rounds(view),
        "length": engine.length(view),
        "score": result.score,
        "ending": result.ending or "",
        "last_played": timezone.now(),
    }


def _unused_name(player: User, name: str) -> str:
    taken = set(player.games.values_list("name", flat=True))
    candidate, number = name, 1
    while candidate in taken:
        number += 1
        candidate = f"{name[: LONGEST_GAME_NAME - 8]} ({number})"
    return candidate
