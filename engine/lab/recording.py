"""Plays a game round by round, and keeps some of one seat's series."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.contract import Bot, State
from engine.lab.kit import Kit
from engine.lab.series import OWN, SCORE

Rounds = dict[int, list[float | None]]
"""By the round's number, a value for each series. None where the series does not exist in that round."""


class Recorded(NamedTuple):
    last_state: State
    rounds: Rounds


def record_game(kit: Kit, start: State, bots: Sequence[Bot], seed: int, seat: int, names: Sequence[str]) -> Recorded:
    """Each round is read as it is completed. The last is read at the game's end, even if that comes a little later."""
    engine = kit.engine
    if seat_name := engine.seat_name(seat):
        names = [f"{name.removesuffix(OWN)}/{seat_name}" if name.endswith(OWN) else name for name in names]
    # `Engine.series` would take a fifth as long as the round itself, so only what is asked for is worked out.
    derived_names = {one.name for one in engine.derived} | set(names) - {SCORE, *start["variables"]}
    needs_derived, needs_score = not derived_names.isdisjoint(names), SCORE in names

    def read(state: State, view: State) -> list[float | None]:
        variables = view["variables"]
        further = dict(engine.derived_series(view)) if needs_derived else {}
        if needs_score:
            further[SCORE] = engine.result(state, seat).score
        values = (further.get(name, variables.get(name)) for name in names)
        return [None if value is None else value + 0 for value in values]

    states = kit.states(start, bots, seed)
    state = next(states)
    view = engine.view(state, seat)
    rounds: Rounds = {}
    reached, is_read = engine.rounds(view), False
    for state in states:
        view = engine.view(state, seat)
        if is_read := (complete := engine.rounds(view)) > reached:
            reached, rounds[complete] = complete, read(state, view)
    if not is_read:
        rounds[max(1, reached)] = read(state, view)
    return Recorded(state, rounds)
