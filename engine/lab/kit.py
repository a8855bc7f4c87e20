"""How the lab plays an engine: by its readable rules, unless the engine brings a kit of its own with a kernel."""

import json
import pickle
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.contract import Bot, Engine, State
from engine.lab.fallback import ctrl_c_pressed, falls_back_to, warn_of
from engine.lab.options import Option
from engine.lab.report import Report, Sheet
from engine.table import Table

if TYPE_CHECKING:
    from engine.lab.players import Player
    from engine.lab.setup import Setup

Seeds = NDArray[np.uint64]


class Batch(NamedTuple):
    """Games that have been played: a row for each, and a column for each bot."""

    endings: NDArray[np.int8]
    """Positions in the engine's `endings`."""
    scores: NDArray[np.float64]
    rounds: NDArray[np.int32]
    setbacks: Counter[str]
    """The first bot's, over all the games."""


class Kit:
    """An engine's kit overrides `play` with a kernel that gives the very same Batch, for the bots that it knows.

    If the kernel will not import or compile, the `play` and `play_given` of this class take over, with a warning.
    """

    result_to_evolve = "ending"
    """What `evolve` counts unless told otherwise: the hoped-for `ending` before the score, or only the `score`."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        for name in vars(cls).keys() & {"play", "play_given"}:
            setattr(cls, name, falls_back_to(getattr(Kit, name))(vars(cls)[name]))

    def __init__(self, engine: Engine) -> None:
        self.engine = engine

    def games_in_a_chunk(self, start: State, bots: Sequence[Bot]) -> int:
        """About a fifth of a second's work. It must not depend on the machine, as sums depend on it."""
        return 10

    def play(self, start: State, bots: Sequence[Bot], seeds: Seeds) -> Batch:
        """A game for each seed, as `Table.begin(engine, start, seed)` plays it with a bot for each seat."""
        return self.batch_of((deque(self.states(start, bots, seed), 1)[0] for seed in seeds.tolist()), len(bots))

    def states(self, start: State, bots: Sequence[Bot], seed: int) -> Iterator[State]:
        """One game: its first state, and the state after each step. Series are recorded from these."""
        table = Table.begin(self.engine, start, seed)
        yield table.state
        while not table.finished:
            seat, steps = self.engine.to_move(table.state)[0], table.steps
            table.move_bot(seat, bots[seat])
            if table.steps > steps or table.finished:
                yield table.state

    def batch_of(self, last_states: Iterable[State], seats: int) -> Batch:
        engine = self.engine
        endings, scores, rounds = [], [], []
        setbacks: Counter[str] = Counter()
        positions = {ending: position for position, ending in enumerate(engine.endings)}
        for state in last_states:
            results = [engine.result(state, seat) for seat in range(seats)]
            endings.append([positions[result.ending or ""] for result in results])
            scores.append([result.score for result in results])
            view = engine.view(state, 0)
            rounds.append(engine.rounds(view))
            setbacks.update(engine.setbacks(view))
        return Batch(np.array(endings, np.int8), np.array(scores, np.float64), np.array(rounds, np.int32), setbacks)

    def table_size(self, start: State) -> int:
        """How many bots meet in one game of a tournament."""
        return max(2, self.engine.seats(start))

    def bots_meet(self, start: State) -> bool:
        """Whether `meet` sets bots against each other in one game."""
        return self.engine.bots_meet(start)

    def meet(self, start: State, bots: Sequence[Bot], seeds: Seeds) -> Batch:
        """Set bots against each other. In a game for one, each plays alone under the same luck."""
        if self.engine.seats(start) > 1:
            return self.play(start, bots, seeds)
        alone = [self.play(start, [bot], seeds) for bot in bots]
        endings, scores = np.hstack([one.endings for one in alone]), np.hstack([one.scores for one in alone])
        return Batch(endings, scores, alone[0].rounds, alone[0].setbacks)

    def meet_and_count(self, start: State, bots: Sequence[Bot], seeds: Seeds) -> tuple[Batch, list[int] | None]:
        """As `meet`, with the rounds in which each bot cooperated, over all the games: None if that has no meaning."""
        return self.meet(start, bots, seeds), None

    def adopt(self, function: Callable[..., Any]) -> Bot:
        """A user's own function as a bot, for an engine that lets them be written in a simpler form."""
        # It gets a copy of the view, as a change to the start would reach some games and not others.
        return lambda view, seat, luck: function(pickle.loads(pickle.dumps(view)), seat, luck)

    def default_bot(self) -> str:
        """The one that `simulate` plays when none is named."""
        return self.engine.ladder[1]

    def options(self, command: str) -> Sequence[Option]:
        """What this engine adds to `simulate`, `tournament` or `evolve`."""
        return ()

    def configure(self, start: State, options: Mapping[str, Any]) -> State:
        """The start under options that `Option.sets` cannot express, and `state` as given. It is checked afterwards."""
        return start

    def given_starts(self, start: State, options: Mapping[str, Any]) -> Sequence[State] | None:
        """A start for each game of `simulate`, if the options name some, such as a file of deals."""
        return None

    def play_given(self, starts: Sequence[State], bots: Sequence[Bot], seeds: Seeds) -> Batch:
        """A game from each start, with the seed beside it."""
        return joined([self.play(start, bots, seeds[at : at + 1]) for at, start in enumerate(starts)])

    def trace(self, start: State, bots: Sequence[Bot], seed: int) -> Sheet:
        """One game, step by step, for `simulate --trace`. The lab puts the game's number before the title."""
        engine, table = self.engine, Table.begin(self.engine, start, seed)
        rows = []
        while not table.finished:
            seat = engine.to_move(table.state)[0]
            round_ = engine.rounds(engine.view(table.state, seat)) + 1
            table.move_bot(seat, bots[seat])
            made = {name: value for name, value in table.moves[-1]["decisions"].items() if value or value is False}
            decisions = ", ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in made.items())
            rows.append((round_, seat + 1, engine.result(table.state, seat).score, decisions))
        title = ", ".join(str(engine.ending(table.state, seat)) for seat in range(len(bots)))
        return Sheet(title, (engine.round_name, "Seat", "Score", "Decisions"), rows)

    def tournament(self, setup: "Setup", players: Sequence["Player"], games: int | None) -> Report | None:
        """The engine's own kind of tournament, in place of the lab's. Its JSON has `ranking`.

        `games` is None unless the user gave it. Run the work through `setup.runner.map`, which may stop early.
        """
        return None


def joined(batches: Sequence[Batch]) -> Batch:
    endings, scores, rounds, setbacks = zip(*batches, strict=True)
    return Batch(np.concatenate(endings), np.concatenate(scores), np.concatenate(rounds), sum(setbacks, Counter()))


@cache
def kit_for(engine: Engine) -> Kit:
    try:
        kit: type[Kit] = resolve_name(engine.kit) if engine.kit else Kit
    except Exception as error:
        if ctrl_c_pressed.is_set():
            raise
        warn_of(f"The kit {engine.kit}", error)
        kit = Kit
    return kit(engine)
