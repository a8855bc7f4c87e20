"""A game round by round, and the rounds on which it turned. It reads no blobs, and no other seat's moves."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from engine.contract import Decisions
from engine.series import Mark
from engine.table import Move
from engine.text import number
from engine.units import quantity
from main.charts.figures import FigureReader, Figures, plays_whole_rounds
from main.configurations.rules import rules_of
from main.debrief.decisions import Describer
from main.models import Game, State
from main.presentation.notices import NoticeGroup, grouped

MOST_TURNING_POINTS = 6
MOST_CRISES = 3
LASTING_ROUNDS = 3
SMALLEST_SWING = 0.2
"""As a share of the greater of the two rates of scoring."""


@dataclass
class Round:
    number: int
    first_turn: int
    last_turn: int = 0
    last_number: int = 0
    """Above `number` where one turn played several rounds."""
    score: float = 0
    gain: float = 0
    closing_points: float = 0
    """Added to the score in this round, but for the whole game, and so no part of `gain`."""
    series: dict[str, float] = field(default_factory=dict)
    decisions: list[list[str]] = field(default_factory=list)
    """For each of the player's turns in it."""
    stood_in: str = ""
    """Says so if a stand-in made any of those decisions."""
    marks: list[Mark] = field(default_factory=list)
    notices: dict[str, NoticeGroup] = field(default_factory=dict)
    """By name, without mere notes."""

    @property
    def crises(self) -> list[NoticeGroup]:
        return [notice for notice in self.notices.values() if notice.severity == "critical"]

    @property
    def headlines(self) -> list[str]:
        """Its marks, and each critical notice that does not repeat one of them."""
        marked = [mark.text for mark in self.marks]
        told = {crisis.name: " ".join([crisis.name, *crisis.messages]) for crisis in self.crises}
        return marked + [name for name, text in told.items() if not any(mark in text for mark in marked)]


class TurningPoint(NamedTuple):
    round: Round
    reasons: list[str]


class Row(NamedTuple):
    """The columns of a State that a story needs."""

    turn: int
    rounds: int
    score: float
    marks: list[Mark]
    series: dict[str, float]
    moves: list[Move]
    report: dict[str, Any]


def rows_of(game: Game, last_turn: int | None = None) -> list[Row]:
    states = game.states.filter(turn__lte=game.turn if last_turn is None else last_turn).order_by("turn")
    return list(map(Row._make, states.values_list(*Row._fields)))


def figures_of(game: Game, rows: Iterable[Row]) -> list[Figures]:
    reader = FigureReader(rules_of(game.rulebook_id).engine)
    return [reader.read(row.rounds, row.score, row.series, row.marks) for row in rows]


def stand_in_note(moves: Iterable[Mapping[str, Any]]) -> str:
    """Empty unless a stand-in made some of a live seat's moves."""
    makers = {move.get("by") for move in moves}
    if "stand-in" not in makers:
        return ""
    return _("Partly played by a stand-in") if "student" in makers else _("Played by a stand-in")


def compared_turns(game: Game, turn: int, *columns: str) -> list[State]:
    """The turn, after the one that its report starts from, if any.

    The turn in which an instructor ended the game played nothing, so its report is of the last round that was played.
    """
    states = game.states.only("game", "rounds", *columns, *(["moves"] if game.match_id else [])).order_by("turn")
    pair = list(states.filter(turn__in=[turn - 1, turn]))
    if game.match_id and not pair[-1].moves and plays_whole_rounds(rules_of(game.rulebook_id).engine):
        earlier = states.filter(rounds__lt=pair[-1].rounds).last() if pair[0].rounds == pair[-1].rounds else None
        return [earlier, pair[-1]] if earlier else pair
    return pair


def rounds_of(game: Game, last_turn: int | None = None) -> list[Round]:
    return rounds_from(game, rows_of(game, last_turn))


def rounds_from(game: Game, rows: Iterable[Row], read: Sequence[Figures] = ()) -> list[Round]:
    """Of any path under this game's rules, played from its seat. `read` is the rows' figures, if known."""
    rows, describe = list(rows), Describer(rules_of(game.rulebook_id))
    rounds: list[Round] = []
    decided: Decisions = {}
    moves: list[Move] = []
    for (before, state), figures in zip(pairwise(rows), (read or figures_of(game, rows))[1:], strict=True):
        if figures.is_interlude and not state.moves:
            continue
        if not rounds or rounds[-1].number != before.rounds + 1:
            rounds.append(Round(before.rounds + 1, state.turn))
            moves = []
        current = rounds[-1]
        moves += state.moves
        current.stood_in = stand_in_note(moves)
        current.last_turn, current.score, current.series = state.turn, state.score, figures.values
        current.last_number = figures.round
        current.closing_points = describe.presenter.scoring.closing_points(state.score, state.series)
        current.gain += state.score - before.score - current.closing_points
        for move in state.moves:
            if move["seat"] == game.seat:
                current.decisions.append(describe(move["decisions"], decided))
                decided = decided | move["decisions"]  # A vote has only some of them.
        current.marks = list(dict.fromkeys([*current.marks, *figures.marks]))
        for notice in grouped(state.report["notices"]):
            if notice.severity != "info":
                current.notices.setdefault(notice.name, notice)
    return rounds


def turning_points(rounds: list[Round]) -> list[TurningPoint]:
    """In order of time: the first crises, the sharpest lasting changes in scoring, and the first mark of each kind."""
    crises: dict[str, tuple[Round, str]] = {}
    firsts: dict[str, tuple[Round, str]] = {}
    for one in rounds:
        for crisis in one.crises:
            crises.setdefault(crisis.name, (one, crisis.messages[0]))
        for mark in one.marks:
            firsts.setdefault(mark.kind, (one, f"{mark.text}."))
    points: dict[int, TurningPoint] = {}
    for one, reason in [*list(crises.values())[:MOST_CRISES], *_swings(rounds)]:
        points.setdefault(one.number, TurningPoint(one, [])).reasons.append(reason)
    for one, reason in firsts.values():
        points.setdefault(one.number, TurningPoint(one, [reason]))
    return sorted(list(points.values())[:MOST_TURNING_POINTS], key=lambda point: point.round.number)


def _swings(rounds: list[Round]) -> list[tuple[Round, str]]:
    """Lasting changes in points a round. One-off gains, and a hidden score revealed at the end, do not count."""
    fall = _("The sharpest lasting fall in scoring: from about %(before)s each time to %(after)s.")
    rise = _("The sharpest lasting rise in scoring: from about %(before)s each time to %(after)s.")
    swings = []
    for sign, message in [(-1, fall), (1, rise)]:
        found = {}
        for at in range(LASTING_ROUNDS, len(rounds) - LASTING_ROUNDS + 1):
            before, after = ([one.gain for one in rounds[i : i + LASTING_ROUNDS]] for i in (at - LASTING_ROUNDS, at))
            gap = min(sign * gain for gain in after) - max(sign * gain for gain in before)
            was, now = median(before), median(after)
            if gap > 0 and abs(now - was) >= SMALLEST_SWING * max(abs(was), abs(now)):
                found[gap] = (rounds[at], message % {"before": quantity(was, "points"), "after": number(now)})
        swings += [found[max(found)]] if found else []
    return swings
