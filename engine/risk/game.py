"""A game to step through and look at. It plays on the engine, so a seed gives the same game as in the lab."""

from collections.abc import Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

from engine.contract import Bot, Decisions, State
from engine.faults import IllegalDecision
from engine.logic import check_starting_state
from engine.luck import Luck, derive_seed
from engine.risk.board import Board, Seat, Standing, check_players, fresh_seed
from engine.risk.cards import Cards
from engine.risk.engine import Risk
from engine.risk.missions import MISSIONS, Mission
from engine.risk.players import QUESTIONS, as_bot, next_placement
from engine.risk.variables import NOBODY
from engine.risk.world import COLOURS, IllegalMove, seat_of
from engine.table import Table

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Game:
    """`players` is a number of random players, or a list of players and names of shipped bots.

    A `board` is copied. If it has more than one army anywhere, there is no set-up.
    """

    def __init__(
        self,
        players: int | Sequence[Any] | None = None,
        *,
        seed: int | None = None,
        board: Board | None = None,
        missions: Sequence[Mission | str | None] = (),
        turn_limit: int = 1500,
    ) -> None:
        if players is None:
            players = board.players if board else 4
        if isinstance(players, int | Integral):
            check_players(int(players))
            players = ["random"] * int(players)
        self.players = list(players)
        self.seed = fresh_seed() if seed is None else int(seed)
        self._bots = [as_bot(player) for player in self.players]
        self._table = Table.begin(Risk(), _starting_state(len(self.players), board, missions, turn_limit), self.seed)
        dice = derive_seed(self.seed, "board")
        self.board = Board(len(self.players), self._v["owners"], self._v["armies"], dice)
        """The game's own: what is set on it counts."""
        self.history: list[dict[str, Standing]] = [self.standings()]
        """The standings as play begins, and after each turn."""

    # How it stands

    @property
    def turn(self) -> int:
        """How many turns are complete, counting every player's."""
        return int(self._v["turns"])

    @property
    def phase(self) -> str:
        return str(self._v["phase"])

    @property
    def current(self) -> int:
        """The seat to move."""
        return int(self._v["current"])

    @property
    def finished(self) -> bool:
        return self._table.finished

    @property
    def winner(self) -> int | None:
        """A seat. It is None while the game goes on, and after a cut-off."""
        return None if self._v["winner"] == NOBODY else int(self._v["winner"])

    def standings(self) -> dict[str, Standing]:
        return self.board.standings()

    def to_place(self, player: Seat) -> int:
        return int(self._v["reserves"][self._seat(player)])

    def cards(self, player: Seat) -> Cards:
        return Cards(*self._v["cards"][self._seat(player)])

    def mission(self, player: Seat) -> Mission:
        """Whoever drew their own colour has the mission of 24 territories."""
        return MISSIONS[self._v["missions"][self._seat(player)]].held_by(player)

    def assign_mission(self, player: Seat, mission: Mission | str) -> None:
        self._v["missions"][self._seat(player)] = _mission_key(mission, len(self.players))

    # Play. Each method returns the game, so that a notebook shows it and calls can be chained.

    def step(self) -> Self:
        """One answer of the player to move: a placement, a set of cards, an attack or a fortification."""
        return self._move(self._bots[self.current])

    def step_army(self) -> Self:
        """The player to move places a single army."""
        if QUESTIONS.get(self.phase) != "reinforce":
            raise IllegalMove(f"There is no army to place in the phase “{self.phase}”.")

        def one_army(view: State, seat: int, luck: Luck) -> Decisions:
            return {"move": "place", "target": next_placement(view, self._bots[seat](view, seat, luck)), "amount": 1}

        return self._move(one_army)

    def step_phase(self) -> Self:
        """To the end of the set-up, or of this phase of the turn."""
        now = self.turn, self.phase
        while (self.step().turn, self.phase) == now:
            pass
        return self

    def step_turn(self) -> Self:
        """To the end of this player's turn, after any set-up that is left."""
        now = self.turn
        while self.step().turn == now:
            pass
        return self

    def play(self) -> Self:
        """To the end of the game."""
        while not self.finished:
            self.step()
        return self

    def _move(self, bot: Bot) -> Self:
        if self.finished:
            raise IllegalMove("The game is over.")
        seat, turn, phase = self.current, self.turn, self.phase
        if seat not in self.board.owners:
            raise IllegalMove(f"It is {COLOURS[seat]}’s move, but {COLOURS[seat]} has no territory.")
        try:
            self._table.move_bot(seat, bot)
        except (IllegalDecision, IllegalMove) as refusal:
            reason = " ".join(refusal.errors.values()) if isinstance(refusal, IllegalDecision) else refusal
            raise IllegalMove(f"{COLOURS[seat].capitalize()}’s {QUESTIONS[phase]}: {reason}") from refusal
        self.board.owners, self.board.garrisons = self._v["owners"], self._v["armies"]
        if phase == "setup":
            self.history = [self.standings()]
        elif self.turn > turn:
            self.history.append(self.standings())
        return self

    # Showing

    def plot(self) -> "Figure":
        """The board."""
        return self.board.plot()

    def plot_standings(self) -> "Figure":
        """Each player's territories, armies and reinforcements, turn by turn."""
        from engine.risk.plots import plot_standings

        return plot_standings(self.history)

    def __repr__(self) -> str:
        if self.winner is not None:
            status = f"{COLOURS[self.winner]} won ({self.mission(self.winner)})"
        else:
            status = "nobody won" if self.finished else f"{COLOURS[self.current]} to move ({self.phase})"
        return f"<Game of {len(self.players)} after {self.turn} turn{'s' * (self.turn != 1)}: {status}>"

    @property
    def _v(self) -> dict[str, Any]:
        variables: dict[str, Any] = self._table.state["variables"]
        return variables

    def _seat(self, player: Seat) -> int:
        return seat_of(player, len(self.players))


def _starting_state(
    players: int, board: Board | None, missions: Sequence[Mission | str | None], turn_limit: int
) -> State:
    check_players(players)
    state = Risk().default_state()
    state["coefficients"] |= {"players": players, "turn_limit": turn_limit}
    state["variables"]["missions"] = [_mission_key(mission, players) if mission else "" for mission in missions]
    if board:
        if board.players != players:
            raise ValueError(f"The board is for {board.players} players, and the game for {players}.")
        armies = board.garrisons.copy() if max(board.garrisons) > 1 else []
        state["variables"] |= {"owners": board.owners.copy(), "armies": armies}
    if faults := check_starting_state(Risk(), state):
        raise ValueError(" ".join(f"{path.partition('.')[2]}: {message}" for path, message in faults.items()))
    return state


def _mission_key(mission: Mission | str, players: int) -> str:
    card = Mission.named(mission.key if isinstance(mission, Mission) else mission)
    if card not in Mission.all(players):
        raise ValueError(f"A game of {players} players has no mission “{card}”.")
    return card.key
