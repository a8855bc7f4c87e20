"""Risk in the lab: its kernel plays the random player and any genetic ones, in any seats."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from engine.contract import Bot, State
from engine.lab.errors import LabError
from engine.lab.kit import Batch, Kit, Seeds
from engine.risk import series
from engine.risk.bots import at_random
from engine.risk.genetic.player import GeneticPlayer
from engine.risk.genetic.position import MISSION_KEYS
from engine.risk.missions import Mission
from engine.risk.players import as_bot
from engine.risk.variables import NOBODY
from engine.risk.world import STARTING_ARMIES

_WIN, _LOSS, _TIMEOUT = range(3)


class RiskKit(Kit):
    def adopt(self, function: Callable[..., Any]) -> Bot:
        """A player of the library, or its class, is a bot too."""
        try:
            bot = as_bot(function)
        except (TypeError, ValueError) as error:
            raise LabError(str(error)) from error
        return bot if _kernel_can_play([bot]) else super().adopt(bot)

    def games_in_a_chunk(self, start: State, bots: Sequence[Bot]) -> int:
        return 400 if _kernel_can_play(bots) else 1

    def play(self, start: State, bots: Sequence[Bot], seeds: Seeds) -> Batch:
        if not _kernel_can_play(bots):
            return super().play(start, bots, seeds)
        # Here, so that the kit works without the kernel.
        from engine.risk.kernel import games
        from engine.risk.kernel.table import GAME, POSITION

        outcomes = np.zeros(len(seeds), games.OUTCOME)
        games.play(
            np.array(seeds, np.uint64),
            _terms(start, bots),
            _weights(bots, "linear"),
            _weights(bots, "strategist"),
            _blank(POSITION),
            _blank(GAME),
            outcomes,
        )
        return _batch(start, outcomes, len(bots))


def _kernel_can_play(bots: Sequence[Bot]) -> bool:
    return all(bot is at_random or type(bot) is GeneticPlayer for bot in bots)


def _blank(kind: np.dtype[Any]) -> Any:
    return np.zeros(1, kind)[0]


def _terms(start: State, bots: Sequence[Bot]) -> Any:
    from engine.risk.kernel import games

    styles = {"linear": games.LINEAR, "strategist": games.STRATEGIST}
    v, players, terms = start["variables"], start["coefficients"]["players"], _blank(games.TERMS)
    given = v["missions"] + [""] * (players - len(v["missions"]))
    victims = (None, *(v["owners"] or range(players)))
    deck = [card.key for card in Mission.all(players) if card.key not in given and card.victim in victims]
    terms["styles"][:players] = [styles[bot.style] if isinstance(bot, GeneticPlayer) else games.RANDOM for bot in bots]
    terms["owners"], terms["armies"] = v["owners"] or games.OPEN, v["armies"] or 1
    terms["missions"][:players] = [MISSION_KEYS.index(key) if key else games.OPEN for key in given]
    terms["cards"][:players] = v["cards"] or 0
    terms["deck"][: len(deck)], terms["deck_size"] = [MISSION_KEYS.index(key) for key in deck], len(deck)
    terms["players"], terms["turn_limit"] = players, start["coefficients"]["turn_limit"]
    terms["starting_armies"] = 0 if v["armies"] else STARTING_ARMIES[players]
    return terms


def _weights(bots: Sequence[Bot], style: str) -> Any:
    from engine.risk.kernel import games

    weights = np.zeros(len(bots), games.WEIGHTS[style])
    for seat, bot in enumerate(bots):
        if isinstance(bot, GeneticPlayer) and bot.style == style:
            weights[seat] = tuple(bot.genes[name] for name in weights.dtype.names or ())
    return weights


def _batch(start: State, outcomes: Any, players: int) -> Batch:
    c, winners = start["coefficients"], outcomes["winner"][:, None]
    held, won = outcomes["territories"][:, :players], winners == np.arange(players)
    endings = np.where(won, _WIN, np.where((winners == NOBODY) & (held > 0), _TIMEOUT, _LOSS)).astype(np.int8)
    mission = np.trunc(c["points_for_mission"] * outcomes["progress"][:, :players])
    scores = c["points_per_territory"] * held + mission + c["points_for_winning"] * won
    setbacks = series.setbacks({"variables": {"territories_lost": [int(outcomes["first_seat_losses"].sum())]}})
    return Batch(endings, scores, outcomes["turns"].astype(np.int32), Counter(setbacks))
