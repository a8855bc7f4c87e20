"""A what-if beside its original, as far as both have gone."""

from typing import NamedTuple

from engine.contract import Result
from main.configurations.rules import rules_of
from main.debrief.story import Round, rounds_of
from main.models import Game
from main.presentation import presenter_for


class Side(NamedTuple):
    rounds: list[Round]
    """Since the paths parted."""
    reached: int
    result: Result
    end_charge: float
    """The points that it lost merely by ending."""


class Comparison(NamedTuple):
    real: Side
    imagined: Side

    @property
    def is_uneven(self) -> bool:
        """One game has paid a charge that the other, still going, has yet to meet."""
        return any(side.end_charge for side in self) and not all(side.result.ending for side in self)

    @property
    def scores(self) -> list[float]:
        """The two scores, adjusted so that they can be compared."""
        return [side.result.score + (side.end_charge if self.is_uneven else 0) for side in self]

    @property
    def lead(self) -> float:
        """How many points the what-if is ahead by."""
        real, imagined = self.scores
        return round(imagined - real, 9)

    @property
    def rows(self) -> list[tuple[int, list[Round | None]]]:
        """By the round in which a turn began. Where turns play several rounds, only one path may have begun one."""
        paths = [{one.number: one for one in side.rounds} for side in self]
        return [(number, [path.get(number) for path in paths]) for number in sorted({*paths[0], *paths[1]})]


def compare(original: Game, what_if: Game) -> Comparison:
    imagined = _side(what_if, rounds_of(what_if), what_if.branch_turn)
    last_turn = what_if.branch_turn if not imagined.rounds else original.turn
    begun = [one for one in rounds_of(original, last_turn) if one.number <= imagined.reached]
    return Comparison(_side(original, begun, what_if.branch_turn), imagined)


def _side(game: Game, rounds: list[Round], branch_turn: int) -> Side:
    engine = rules_of(game.rulebook_id).engine
    turn = rounds[-1].last_turn if rounds else 0
    states = list(
        game.states.filter(turn__in=[turn - 1, turn]).only("game", "rounds", "series", "data").order_by("turn")
    )
    presenter = presenter_for(engine)
    result = presenter.scoring.shown(engine.result(states[-1].data, game.seat), states[-1].series)
    views = [engine.view(state.data, game.seat) for state in states]
    return Side(
        [one for one in rounds if one.last_turn > branch_turn],
        rounds[-1].last_number if rounds else states[-1].rounds,
        result,
        presenter.end_charge(*views) if result.ending and turn else 0,
    )
