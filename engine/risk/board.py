"""Who holds each territory with how many armies, and the moves that change it."""

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

from engine.luck import Luck, SeededLuck
from engine.risk.dice import Roll, roll
from engine.risk.world import (
    COLOURS,
    CONTINENTS,
    NAMES,
    NEIGHBOURS,
    STARTING_ARMIES,
    TERRITORIES,
    IllegalMove,
    seat_of,
    territory_id,
)
from engine.text import gettext as _

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Territory = int | str
"""An id or a name."""
Seat = int | str
"""A number or a colour."""


class Move(NamedTuple):
    """An attack or a fortification."""

    source: int
    target: int
    armies: int

    def __repr__(self) -> str:
        return f"Move({TERRITORIES[self.source]!r}, {TERRITORIES[self.target]!r}, {self.armies})"


class Battle(NamedTuple):
    rolls: list[Roll]
    lost: int
    killed: int
    conquered: bool


class Standing(NamedTuple):
    territories: int
    armies: int
    reinforcements: int


class Board:
    """`owners` and `garrisons` are lists by territory id. The board changes them in place."""

    def __init__(self, players: int, owners: list[int], garrisons: list[int], seed: int | None = None) -> None:
        self.players = players
        self.owners = owners
        self.garrisons = garrisons
        self._seed = seed
        self._attacks = 0

    @classmethod
    def create(cls, players: int = 4, seed: int | None = None) -> Self:
        """Territories dealt evenly, with one army each. The seed fixes the deal and the dice."""
        check_players(players)
        seed = fresh_seed() if seed is None else int(seed)
        return cls(players, deal(players, SeededLuck(seed)), [1] * len(TERRITORIES), seed)

    def copy(self) -> "Board":
        """A board to try things on. Its dice are unseeded, so it never foretells this board's."""
        return Board(self.players, self.owners.copy(), self.garrisons.copy())

    # Territories

    def owner(self, territory: Territory) -> int:
        return self.owners[territory_id(territory)]

    def armies(self, territory: Territory) -> int:
        return self.garrisons[territory_id(territory)]

    def set_owner(self, territory: Territory, player: Seat) -> None:
        self.owners[territory_id(territory)] = seat_of(player, self.players)

    def set_armies(self, territory: Territory, armies: int) -> None:
        self.garrisons[territory_id(territory)] = whole_armies(armies)

    @staticmethod
    def name(territory: Territory) -> str:
        return TERRITORIES[territory_id(territory)]

    @staticmethod
    def neighbours(territory: Territory) -> tuple[int, ...]:
        return NEIGHBOURS[territory_id(territory)]

    # Players

    def territories(self, player: Seat) -> list[int]:
        seat = seat_of(player, self.players)
        return [territory for territory, owner in enumerate(self.owners) if owner == seat]

    def total_armies(self, player: Seat) -> int:
        return sum(self.garrisons[territory] for territory in self.territories(player))

    def continents(self, player: Seat) -> list[str]:
        """The continents in which the player holds every territory."""
        held = set(self.territories(player))
        return [continent.name for continent in CONTINENTS if held.issuperset(continent.territories)]

    def reinforcements(self, player: Seat) -> int:
        """The armies due at the start of a turn, before cards."""
        held = set(self.territories(player))
        bonus = sum(continent.bonus for continent in CONTINENTS if held.issuperset(continent.territories))
        return max(3, len(held) // 3) + bonus if held else 0

    def standings(self) -> dict[str, Standing]:
        return {
            colour: Standing(self.owners.count(seat), self.total_armies(seat), self.reinforcements(seat))
            for seat, colour in enumerate(COLOURS[: self.players])
        }

    # Moves

    def possible_attacks(self, player: Seat) -> list[Move]:
        """By source and then target, each with all the armies that can go."""
        return self._moves(player, hostile=True)

    def possible_fortifications(self, player: Seat) -> list[Move]:
        return self._moves(player, hostile=False)

    def attack(
        self,
        source: Territory,
        target: Territory,
        armies: int | None = None,
        *,
        to_the_end: bool = False,
        luck: Luck | None = None,
    ) -> Battle:
        """Roll once, or until one side has nobody left. On a conquest the survivors of `armies` move in."""
        source, target, sent = self.check_move(source, target, armies, hostile=True)
        luck, defenders = luck or self._own_dice(), self.garrisons[target]
        rolls: list[Roll] = []
        lost = killed = 0
        while lost < sent and killed < defenders and (to_the_end or not rolls):
            rolls.append(roll(sent - lost, defenders - killed, luck, len(rolls)))
            lost += rolls[-1].lost
            killed += rolls[-1].killed
        if conquered := killed == defenders:
            self.owners[target] = self.owners[source]
            self.garrisons[source] -= sent
            self.garrisons[target] = sent - lost
        else:
            self.garrisons[source] -= lost
            self.garrisons[target] -= killed
        return Battle(rolls, lost, killed, conquered)

    def fortify(self, source: Territory, target: Territory, armies: int | None = None) -> None:
        source, target, sent = self.check_move(source, target, armies, hostile=False)
        self.garrisons[source] -= sent
        self.garrisons[target] += sent

    def check_move(self, source: Territory, target: Territory, armies: int | None, *, hostile: bool) -> Move:
        """The move by ids, or IllegalMove. Without `armies`, all but one go."""
        source, target = territory_id(source), territory_id(target)
        spare = self.garrisons[source] - 1
        facts = {"source": NAMES[source], "target": NAMES[target], "spare": spare}
        if target not in NEIGHBOURS[source]:
            raise IllegalMove(_("%(source)s does not border %(target)s.") % facts, "target")
        if hostile and self.owners[source] == self.owners[target]:
            raise IllegalMove(_("%(target)s is your own, so you cannot attack it.") % facts, "target")
        if not hostile and self.owners[source] != self.owners[target]:
            raise IllegalMove(_("%(target)s is not yours, so you cannot fortify it.") % facts, "target")
        if not spare:
            raise IllegalMove(_("%(source)s has only one army, which must stay.") % facts, "source")
        sent = spare if armies is None else whole_armies(armies)
        if sent > spare:
            raise IllegalMove(_("%(source)s can send at most %(spare)d: one army must stay.") % facts, "amount")
        return Move(source, target, sent)

    def _moves(self, player: Seat, hostile: bool) -> list[Move]:
        seat, owners = seat_of(player, self.players), self.owners
        return [
            Move(source, target, armies - 1)
            for source, armies in enumerate(self.garrisons)
            if armies > 1 and owners[source] == seat
            for target in NEIGHBOURS[source]
            if (owners[target] != seat) == hostile
        ]

    def _own_dice(self) -> Luck:
        self._attacks += 1
        return SeededLuck(fresh_seed() if self._seed is None else self._seed, self._attacks)

    # Showing

    def plot(self) -> "Figure":
        """The world map, with each territory's owner and armies."""
        from engine.risk.plots import plot_board

        return plot_board(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and (self.owners, self.garrisons) == (other.owners, other.garrisons)

    def __repr__(self) -> str:
        held = (f"{colour} {row.territories}/{row.armies}" for colour, row in self.standings().items())
        return f"<Board of territories/armies: {', '.join(held)}>"


def deal(players: int, luck: Luck) -> list[int]:
    """Each territory's owner. Where they do not divide evenly, the first seats get one more."""
    return shuffled([territory % players for territory in range(len(TERRITORIES))], "deal", luck)


def shuffled(items: Sequence[int], name: str, luck: Luck) -> list[int]:
    result = list(items)
    for last in range(len(result) - 1, 0, -1):
        other = luck.draw(f"{name}#{last}", last)
        result[last], result[other] = result[other], result[last]
    return result


def check_players(players: int) -> None:
    if players not in STARTING_ARMIES:
        raise ValueError(f"Risk is for 2 to 6 players, not {players!r}.")


def fresh_seed() -> int:
    """For a board or game of the library that was given no seed. The engine always has one."""
    return random.SystemRandom().getrandbits(48)


def whole_armies(armies: int) -> int:
    if isinstance(armies, bool) or not hasattr(armies, "__index__") or armies < 1:
        raise IllegalMove(_("Armies must be a whole number, 1 or more."), "amount")
    return int(armies)
