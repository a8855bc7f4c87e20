"""Every turn and decision of a cohort as rows, read a few at a time so that memory stays flat."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import F, OuterRef, QuerySet, Subquery, Value

from main.charts.figures import SCORE, FigureReader
from main.configurations.rules import rules_of
from main.models import Game, State

Row = list[object]

_ABOUT_A_TURN = [
    "username", "name", "section", "starting_state", "version", "game", "attempt", "ending", "turn", "round",
]  # fmt: skip
_ABOUT_A_SEAT = ["table", "seat", "stand_in"]
_AT_ONCE = 100


class _Turn(NamedTuple):
    about: Row
    table: int | None
    seat: int
    score: float
    moves: list[dict[str, Any]]
    series: dict[str, float]

    @property
    def about_the_seat(self) -> Row:
        """A live game's seats count from 1, as its pages have them."""
        return [self.table, self.seat + 1, int(any(move.get("by") == "stand-in" for move in self.moves))]


def row_for_each_turn(games: QuerySet[Game], is_live: bool = False) -> Iterator[Row]:
    """The student's decisions beside what came of them. A decision that is a list is given as JSON."""
    decisions, results = _columns(games)
    about = _ABOUT_A_TURN + _ABOUT_A_SEAT * is_live
    yield [*about, "score", *(f"decision.{name}" for name in decisions), *(f"result.{one}" for one in results)]
    for turn in _turns(games):
        decided: dict[str, Any] = next((move["decisions"] for move in turn.moves if move["seat"] == turn.seat), {})
        start = turn.about + turn.about_the_seat if is_live else turn.about
        yield [*start, turn.score, *(cell_of(decided.get(one)) for one in decisions), *map(turn.series.get, results)]


def row_for_each_value(games: QuerySet[Game], is_live: bool = False) -> Iterator[Row]:
    """Everything: each seat's moves taken apart, and the series that come and go, such as one person's health."""
    yield [*_ABOUT_A_TURN, *(["table", "stand_in"] if is_live else []), "kind", "move", "seat", "variable", "value"]
    for turn in _turns(games):
        table, seat, stand_in = turn.about_the_seat
        about, seat = ([*turn.about, table, stand_in], seat) if is_live else (turn.about, turn.seat)
        for number, move in enumerate(turn.moves, start=1):
            kind = "decision" if move["seat"] == turn.seat else "opponent"
            for path, value in _leaves(move["decisions"]):
                yield [*about, kind, number, seat if kind == "decision" else move["seat"], path, cell_of(value)]
        yield [*about, "score", None, seat, "score", turn.score]
        for name, value in turn.series.items():
            yield [*about, "result", None, seat, name, value]


LAYOUTS = {"turns": row_for_each_turn, "values": row_for_each_value}


def _turns(games: QuerySet[Game]) -> Iterator[_Turn]:
    summaries = games.order_by("player__username", "attempt", "pk").values_list(
        "pk", "rulebook", "seat", "turn", "attempt", "ending", "start_digest", "section__name", "starting_state__name",
        "match__number", "player__username", "player__first_name", "player__last_name",
    )  # fmt: skip
    for summary in summaries.iterator(_AT_ONCE):
        game, rulebook, seat, latest, attempt, ending, version, section, start, table, username, *name = summary
        about = [
            username,
            " ".join(name).strip(),
            section,
            start,
            version_name(version) if table is None else "",
            game,
            attempt,
            ending,
        ]
        # A turn that is played during the download would not agree with the ending above.
        states = State.objects.filter(game=game, turn__lte=latest).order_by("turn")
        columns = states.values_list("turn", "rounds", "score", "moves", "series")
        reader = FigureReader(rules_of(rulebook).engine)
        for turn, rounds, score, moves, series in columns.iterator(_AT_ONCE):
            at, _is_complete, values, _marks, is_interlude = reader.read(rounds, score, series)
            if is_interlude and not moves:
                continue  # The instructor ended the game.
            shown_score = values[SCORE] if SCORE in series else values.pop(SCORE)
            yield _Turn([*about, turn, at], table, seat, shown_score, moves, values)


def version_name(digest: str) -> str:
    """With a letter first, or a spreadsheet would read 1234e5 as a number."""
    return f"v{digest[:8]}"


def _columns(games: QuerySet[Game]) -> tuple[list[str], list[str]]:
    """The decisions of the games' engines, and the plain series that any of the games begins or ends with."""
    rulebooks = games.order_by("rulebook").values_list("rulebook", flat=True).distinct()
    decisions = dict.fromkeys(name for digest in rulebooks for name in rules_of(digest).engine.decisions)
    results: set[str] = set()
    for turn in (Value(0), F("turn")):
        ends = State.objects.filter(game=OuterRef("pk"), turn=OuterRef("end")).values("series")
        for series in games.annotate(end=turn).values_list(Subquery(ends), flat=True).iterator(_AT_ONCE):
            results.update(series or ())
    return list(decisions), sorted(name for name in results if "/" not in name)


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    """`{"buy": [{"item": "net"}]}` gives `buy.1.item`. An empty list gives an empty value."""
    if not isinstance(value, dict | list):
        yield path, value
    elif not value:
        yield path, None
    else:
        for name, part in value.items() if isinstance(value, dict) else enumerate(value, start=1):
            yield from _leaves(part, f"{path}.{name}" if path else str(name))


def cell_of(value: Any) -> object:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    return int(value) if isinstance(value, bool) else value
