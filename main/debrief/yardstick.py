"""A good bot's game under a player's own luck."""

import hashlib
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

from django.core.cache import cache
from django.utils.translation import gettext as _

from engine.contract import Result
from engine.lab.held import Stuck, restricted
from engine.lab.playthrough import Moment, play_through
from engine.table import Table
from main.configurations.rules import rules_of
from main.debrief.story import Round, Row, rounds_from
from main.horizon import horizon_of
from main.models import Game
from main.presentation import presenter_for

KEPT_FOR_SECONDS = 24 * 3600


class Yardstick(NamedTuple):
    moments: list[Moment]
    """As far as the player may see. There may be none."""
    rounds: list[Round]
    limit: str
    """Why there is no more, unless the bot's game is shown to its end."""
    result: Result | None = None
    bots: int = 1
    """How many played. This is the one that scored most."""


def yardstick_of(game: Game) -> Yardstick | None:
    """None unless the game was played alone, is over, and faculty allow it. Practice needs no permission."""
    is_allowed = game.is_practice or (game.offering and game.offering.shows_yardstick)
    if game.original_id or game.match_id or not game.finished or not is_allowed:
        return None
    horizon = horizon_of(game)
    if horizon and horizon.keeps_secrets:
        return Yardstick(
            [],
            [],
            _("The bot’s game could give away what is hidden, so it waits until your instructor releases the luck."),
        )
    engine = rules_of(game.rulebook_id).engine
    presenter = presenter_for(engine)

    def seen(whole: list[Moment]) -> list[Moment]:
        return list(takewhile(lambda moment: not horizon or horizon.allows(moment.turn, moment.steps), whole))

    def result_of(whole: list[Moment]) -> Result:
        last = seen(whole)[-1]
        return presenter.scoring.shown(last.result, last.series)

    games = [_whole_game(game, bot) for bot in dict.fromkeys([engine.ladder[-1], *presenter.yardstick_rivals])]
    if not (games := [whole for whole in games if seen(whole)]):
        return Yardstick([], [], _("The bot could not finish this game."))
    whole = max(games, key=lambda whole: result_of(whole).score)
    moments = seen(whole)
    if len(moments) < len(whole):
        limit = _("The bot goes no further than you played, until your instructor releases the luck.")
    else:
        limit = "" if whole[-1].result.ending else _("The bot could not finish this game.")
    rows = [
        Row(one.turn, one.rounds, one.result.score, one.marks, one.series, one.moves, {"notices": []})
        for one in moments
    ]
    return Yardstick(moments, rounds_from(game, rows), limit, result_of(whole), len(games))


def _whole_game(game: Game, name: str) -> list[Moment]:
    """Classmates with the same luck share one."""
    start = game.states.values_list("begun_from", flat=True).get(turn=0)
    assert start is not None
    identity = game.rulebook_id, game.seed, game.seat, start, name
    key = "yardstick/" + hashlib.sha256(repr(identity).encode()).hexdigest()
    moments: list[Moment] | None = cache.get(key)
    if moments is None:
        rules, moments = rules_of(game.rulebook_id), []
        engine = rules.engine
        bot = restricted(engine, engine.bots[name], rules.input_shape.attributes_by_name)
        table = Table.begin(engine, start, game.seed)
        presenter = presenter_for(engine)
        series = (*presenter.key_series, *presenter.scoring.needs)
        with suppress(Stuck):
            moments.extend(play_through(table, bot, engine.opponent, series, game.seat))
        cache.set(key, moments, KEPT_FOR_SECONDS)
    return moments
