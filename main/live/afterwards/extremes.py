"""How a room's tables would have fared with one kind of bot in every seat, under the same luck and rules."""

import hashlib
import json
import logging
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from statistics import fmean
from typing import Any, NamedTuple

from django.core.cache import cache
from django.utils.translation import gettext as _

from engine.contract import State
from engine.table import Table
from main.configurations.rules import Rules
from main.presentation import presenter_for

KEPT_FOR_SECONDS = 24 * 3600
SECONDS_OF_PLAY = 1.5
"""By the engine's own estimate. Beyond that, the first tables stand for the rest."""
MOST_GAMES = 30
"""For each bot."""
MOST_MOVES = 20_000
"""In one game."""

logger = logging.getLogger(__name__)


class Played(NamedTuple):
    """What is needed to play a table's game again."""

    seed: int
    start: State
    changes: Mapping[int, Mapping[str, Any]]
    rounds: int | None
    """How far it got. None if it came to its own end, which the bots may reach sooner or later."""
    students: int

    @property
    def identity(self) -> str:
        return json.dumps([self.seed, self.start, self.changes])


class Path(NamedTuple):
    figures: dict[int, Mapping[str, float]]
    """By round."""
    scores: dict[int | None, float]
    """The mean of the seats, at each round that was asked for."""


class Extreme(NamedTuple):
    label: str
    score: float
    paths: list[Path]
    tables: int
    """How many of the room's it was played for."""


def extremes_of(rulebook_id: str, rules: Rules, tables: Sequence[Played]) -> list[Extreme]:
    """None goes further than its table has, so none shows luck that the table has yet to meet."""
    engine = rules.engine
    if not tables or not engine.extremes:
        return []
    alike = defaultdict(list)
    for table in tables:
        alike[table.identity].append(table)
    affordable = int(SECONDS_OF_PLAY * engine.games_a_second(tables[0].start) / len(engine.extremes))
    groups = list(alike.values())[: min(max(affordable, 1), MOST_GAMES)]
    found = []
    for bot, label in engine.extremes.items():
        try:
            paths = [_remembered(rulebook_id, rules, bot, group) for group in groups]
        except Exception:
            logger.exception("The bot %s could not play a whole table of %s.", bot, engine.key)
            continue
        pairs = [(table, path) for group, path in zip(groups, paths, strict=True) for table in group]
        # Weighed as the class's own mean is.
        score = fmean([path.scores[one.rounds] for one, path in pairs], [one.students for one, _path in pairs])
        found.append(Extreme(_(label), score, [path for _table, path in pairs], len(pairs)))
    return found


def _remembered(rulebook_id: str, rules: Rules, bot: str, group: Sequence[Played]) -> Path:
    stops = sorted({table.rounds for table in group}, key=str)
    key = "extreme/" + hashlib.sha256(repr((rulebook_id, bot, group[0].identity, stops)).encode()).hexdigest()
    path: Path | None = cache.get(key)
    if path is None:
        path = _play(rules, bot, group[0], stops)
        cache.set(key, path, KEPT_FOR_SECONDS)
    return path


def _play(rules: Rules, bot: str, played: Played, stops: Collection[int | None]) -> Path:
    engine, path = rules.engine, Path({}, {})
    table = Table.begin(engine, played.start, played.seed)
    for _move in range(MOST_MOVES):
        if (rounds := engine.rounds(engine.view(table.state, 0))) not in path.figures:
            path.figures[rounds] = engine.table_series(table.state)
            if rounds in stops:
                path.scores[rounds] = _mean_score(table)
            if changes := played.changes.get(rounds):
                table.state = engine.switched(table.state, changes)
        if table.finished or len(path.scores) == len(stops):
            return path._replace(scores=dict.fromkeys(stops, _mean_score(table)) | path.scores)
        table.move_bot(engine.to_move(table.state)[0], engine.bots[bot])
        table.moves.clear()
    raise TimeoutError(f"The game had not ended after {MOST_MOVES:,} moves.")


def _mean_score(table: Table) -> float:
    engine, state = table.engine, table.state
    shown = presenter_for(engine).scoring.shown
    seats = range(engine.seats(state))
    return fmean(shown(engine.result(state, seat), engine.series(engine.view(state, seat))).score for seat in seats)
