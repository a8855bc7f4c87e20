"""How one bot's games ended, how long they lasted and what they scored."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from engine.lab.statistics import Distribution, Numbers, whole, wilson
from engine.text import printable, quoted

TIMEOUT = "timeout"
"""A game that ends so, and whose turns are not given, is taken to have outlasted all others."""


@dataclass
class Games:
    """The games with one ending. Saved lines may give no turns or score, so those may count fewer."""

    count: int = 0
    turns: Distribution = field(default_factory=Distribution)
    score: Distribution = field(default_factory=Distribution)

    def merge(self, other: "Games") -> None:
        self.count += other.count
        self.turns.merge(other.turns)
        self.score.merge(other.score)


class Chance(NamedTuple):
    """Of the games that lasted at least so many turns, how many came to the hoped-for ending."""

    turns: int
    games: int
    hoped_for: int

    @property
    def fraction(self) -> float:
        return self.hoped_for / self.games


class Tally:
    def __init__(self, endings: Iterable[str] = ()) -> None:
        self.outcomes = {ending: Games() for ending in endings}
        """The hoped-for ending comes first."""
        self.setbacks: Counter[str] = Counter()

    @classmethod
    def of(cls, names: Sequence[str], endings: Numbers, turns: Numbers, scores: Numbers) -> Self:
        tally = cls()
        for position, name in enumerate(names):
            chosen = endings == position
            tally.outcomes[name] = Games(
                int(chosen.sum()), Distribution.of(turns[chosen]), Distribution.of(scores[chosen])
            )
        return tally

    def merge(self, other: "Tally") -> None:
        for name, games in other.outcomes.items():
            self.outcomes.setdefault(name, Games()).merge(games)
        self.setbacks.update(other.setbacks)

    @property
    def hoped_for(self) -> str:
        return next(iter(self.outcomes))

    @property
    def games(self) -> int:
        return sum(games.count for games in self.outcomes.values())

    def overall(self) -> Games:
        overall = Games()
        for games in self.outcomes.values():
            overall.merge(games)
        return overall

    def fraction(self, ending: str) -> float:
        return self.outcomes[ending].count / (self.games or 1)

    def fixed_turns(self) -> int | None:
        """How long every game lasted, if there are several and all agree. Their turns then tell nothing more."""
        turns = self.overall().turns.moments
        return int(turns.least or 0) if turns.count == self.games > 1 and turns.least == turns.greatest else None

    def chances(self) -> list[Chance]:
        """At the start, and at each turn on which a game ended."""
        ended, hoped = self.overall().turns.frequencies, self.outcomes[self.hoped_for].turns.frequencies
        timeouts = self.outcomes.get(TIMEOUT, Games())
        going = ended.total() + timeouts.count - timeouts.turns.moments.count
        hopeful, chances = hoped.total(), []
        for turns in sorted({0, *ended}) if ended else ():
            chances.append(Chance(int(turns), going, hopeful))
            going, hopeful = going - ended[turns], hopeful - hoped[turns]
        return chances

    def as_json(self) -> dict[str, Any]:
        total = self.games
        outcomes = {
            name: {
                "count": games.count,
                "fraction": self.fraction(name),
                "interval": list(wilson(games.count, total)),
                "turns": games.turns.as_json(),
                "score": games.score.as_json(),
            }
            for name, games in self.outcomes.items()
        }
        return {"games": total, "outcomes": outcomes, "setbacks": dict(sorted(self.setbacks.items()))}

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Self:
        tally = cls()
        for name, one in saved["outcomes"].items():
            games = Games(whole(one["count"]), *(Distribution.from_json(one[part]) for part in ("turns", "score")))
            if games.count < max(games.turns.moments.count, games.score.moments.count):
                raise ValueError("An outcome has more turns or scores than games.")
            tally.outcomes[name] = games
        if tally.games != whole(saved["games"]):
            raise ValueError("The outcomes do not add up to the games.")
        tally.setbacks.update({name: whole(count) for name, count in saved.get("setbacks", {}).items()})
        for name in (*tally.outcomes, *tally.setbacks):
            if name != printable(name):
                raise ValueError(f"The name {quoted(name)} has a damaged character in it.")
        return tally
