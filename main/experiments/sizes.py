"""How large an experiment may be. A limit is a time, turned into games by the engine's speed."""

import math
from dataclasses import dataclass

from engine.contract import Engine, State

STUDENT_SECONDS, FACULTY_SECONDS = 60, 600
DEFAULT_SECONDS = 10
MOST_DEFAULT_GAMES = 10_000
RATED_GAMES_A_SECOND = 1000
"""TrueSkill's arithmetic takes longer than a kernel's game."""
EVOLVED_GAMES_A_SECOND = 10_000
FINALISTS, JUDGED = 12, 2
QUICK = 500
"""An engine that plays so many games a second can afford the larger default evolution."""


@dataclass(frozen=True)
class Sizes:
    engine: Engine
    start: State
    for_student: bool
    records: bool = False

    @property
    def speed(self) -> float:
        return (self.engine.recorded_games_a_second if self.records else self.engine.games_a_second)(self.start)

    def most_games(self, top_speed: float = math.inf) -> int:
        return _rounded_down(min(self.speed, top_speed) * (STUDENT_SECONDS if self.for_student else FACULTY_SECONDS))

    def default_games(self) -> int:
        return min(MOST_DEFAULT_GAMES, _rounded_down(self.speed * DEFAULT_SECONDS))

    def default_tournament_bots(self) -> list[str]:
        """As many of the engine's own as the limit allows. A large table has very many seatings."""
        bots = list(self.engine.bots)
        while len(bots) > 2 and self.seatings(len(bots)) > self.most_games():
            bots.pop()
        return bots

    def default_tournament_games(self) -> int:
        return min(
            100, _rounded_down(self.speed * DEFAULT_SECONDS / self.seatings(len(self.default_tournament_bots())))
        )

    def default_evolution(self) -> dict[str, int]:
        sizes = (60, 30, 12, 200, 1000) if self.speed >= QUICK else (12, 6, 3, 10, 50)
        return dict(zip(("population", "generations", "games", "playoff", "judge"), sizes, strict=True))

    def seatings(self, bots: int) -> int:
        """The games that a plain tournament plays under one seed."""
        if not self.engine.bots_meet(self.start):
            return bots
        table = max(2, self.engine.seats(self.start))
        return table * (math.comb(bots, table) or bots)


def _rounded_down(games: float) -> int:
    """To one significant digit, as it is only an estimate."""
    digits = str(max(1, int(games)))
    return int(digits[0].ljust(len(digits), "0"))
