"""The secret missions."""

from dataclasses import dataclass

from engine.risk.board import Board, Seat, check_players
from engine.risk.world import COLOURS, CONTINENTS, TERRITORIES, seat_of, title
from engine.text import gettext as _
from engine.text import listed, quoted


@dataclass(frozen=True, repr=False)
class Mission:
    """One card. It asks for continents, for territories, or for the end of a victim."""

    key: str
    continents: tuple[int, ...] = ()
    any_third: bool = False
    territories: int = 0
    armies_each: int = 1
    victim: int | None = None

    @staticmethod
    def all(players: int = len(COLOURS)) -> list["Mission"]:
        """The cards in a game of this many players."""
        check_players(players)
        return [mission for mission in MISSIONS.values() if (mission.victim or 0) < players]

    @staticmethod
    def named(key: str) -> "Mission":
        if key not in MISSIONS:
            raise ValueError(f"There is no mission {quoted(key)}. Choose from: {', '.join(MISSIONS)}.")
        return MISSIONS[key]

    def held_by(self, player: Seat) -> "Mission":
        """What the card asks of this player: whoever draws their own colour needs 24 territories instead."""
        return MISSIONS["24-territories"] if self.victim == seat_of(player) else self

    def describe(self, player: Seat | None = None) -> str:
        goal = self if player is None else self.held_by(player)
        if goal.victim is not None:
            return _("Eliminate %s") % COLOURS[goal.victim]
        if goal.continents:
            names = [title(CONTINENTS[index].name) for index in goal.continents]
            return _("Hold %s") % listed([*names, _("any third continent")] if goal.any_third else names)
        if goal.armies_each > 1:
            return _("Hold %d territories with at least two armies on each") % goal.territories
        return _("Hold %d territories") % goal.territories

    def is_done(self, board: Board, player: Seat) -> bool:
        return self.progress(board, player) == 1

    def progress(self, board: Board, player: Seat) -> float:
        """From 0 to 1: the share held of the territories needed, or the share of the world that is not the victim's.

        A victim counts as holding at most its even share, so that a game starts near 0.
        """
        seat = seat_of(player, board.players)
        goal, owners = self.held_by(seat), board.owners
        if goal.victim is not None:
            return max(0.0, 1 - owners.count(goal.victim) * board.players / len(TERRITORIES))
        if not goal.continents:
            held = sum(board.garrisons[territory] >= goal.armies_each for territory in board.territories(seat))
            return min(1.0, held / goal.territories)
        needed = [territory for index in goal.continents for territory in CONTINENTS[index].territories]
        thirds = [other.territories for index, other in enumerate(CONTINENTS) if index not in goal.continents]
        options = [[*needed, *third] for third in thirds] if goal.any_third else [needed]
        return max([owners[territory] for territory in option].count(seat) / len(option) for option in options)

    def __str__(self) -> str:
        return self.describe()

    def __repr__(self) -> str:
        return f"<Mission {self.key}: {self}>"


_AFRICA, _ASIA, _EUROPE, _NORTH_AMERICA, _OCEANIA, _SOUTH_AMERICA = range(len(CONTINENTS))
MISSIONS = {
    mission.key: mission
    for mission in (
        Mission("asia-south-america", (_ASIA, _SOUTH_AMERICA)),
        Mission("africa-asia", (_AFRICA, _ASIA)),
        Mission("africa-north-america", (_AFRICA, _NORTH_AMERICA)),
        Mission("north-america-oceania", (_NORTH_AMERICA, _OCEANIA)),
        Mission("europe-south-america-third", (_EUROPE, _SOUTH_AMERICA), any_third=True),
        Mission("europe-oceania-third", (_EUROPE, _OCEANIA), any_third=True),
        Mission("24-territories", territories=24),
        Mission("18-territories", territories=18, armies_each=2),
        *(Mission(f"eliminate-{colour}", victim=seat) for seat, colour in enumerate(COLOURS)),
    )
}
