"""Each kind of player's turn, up to its end. They make the moves of `bots.at_random` and `GeneticPlayer`."""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.lab.compiled import draw, luck_at
from engine.luck import name_key
from engine.risk.bots import CAUTIOUS_BELOW
from engine.risk.kernel.table import SET_ARMIES, Record, attack, must_turn_in, position, sets_in_hand, turn_in
from engine.risk.kernel.translation import inner, members, size

CHOICE, STOP, SIZE, TURN_IN = (np.uint64(name_key(name)) for name in ("choice", "stop", "size", "turn_in"))
AROUND = position.AROUND


@inner
def random_turn(p: Record, game: Record, setting_up: bool) -> None:
    """In the set-up, a turn is one army."""
    seat, seed = p.seat, game.bot_seeds[p.seat]
    asked = not setting_up and sets_in_hand(game, seat) != 0
    while asked:
        sets = sets_in_hand(game, seat)
        luck = luck_at(seed, game.step)
        game.step += 1
        if must_turn_in(game, seat) or draw(luck, TURN_IN, 1):
            turn_in(p, game, _nth(sets, draw(luck, CHOICE, size(sets) - 1)))
        asked = must_turn_in(game, seat)
    mine = p.held[seat]
    for _ in range(1 if setting_up else p.reserve):
        p.armies[_nth(mine, draw(luck_at(seed, game.step), CHOICE, size(mine) - 1))] += 1
        game.step += 1
    if setting_up:
        return

    manned, total = position.manned(p), position.armies_on(p, mine)
    while True:
        luck = luck_at(seed, game.step)
        if total < CAUTIOUS_BELOW and draw(luck, STOP, 9) == 0:
            break
        source, target = _any_move(manned, ~mine, luck)
        if source < 0:
            break
        before = p.armies[source]
        attack(p, game, source, target, before - 1, False)
        mine = p.held[seat]
        moved_in = p.armies[target] * (mine >> target & 1)
        total += p.armies[source] + moved_in - before
        manned = manned & ~((p.armies[source] == 1) << source) | (moved_in > 1) << target
    game.step += 1

    luck = luck_at(seed, game.step)
    source, target = _any_move(manned, mine, luck)
    if source >= 0:
        sent = 1 + draw(luck, SIZE, p.armies[source] - 2)
        p.armies[source] -= sent
        p.armies[target] += sent


def genetic_turn(style: Any) -> Callable[[Record, Record, Record, bool], None]:
    def turn(p: Record, game: Record, w: Record, setting_up: bool) -> None:
        seat = p.seat
        asked = not setting_up and sets_in_hand(game, seat) != 0
        while asked:
            sets = sets_in_hand(game, seat)
            game.step += 1
            best = _nth(sets, size(sets) - 1)
            if must_turn_in(game, seat) or SET_ARMIES[best] >= w.smallest_set:
                turn_in(p, game, best)
            asked = must_turn_in(game, seat)
        first, second = game.notes[seat, 0], game.notes[seat, 1]
        while True:
            if game.appraised[seat] != game.conquests:
                game.appraised[seat] = game.conquests
                style.appraise(p, w, first, second)
            if p.reserve:
                target, amount = style.reinforce(p, w, first, second)
                p.armies[target] += 1 if setting_up else amount
                p.reserve -= amount
                game.step += 1
                if setting_up:
                    return
            else:
                source, target, amount, to_the_end = style.attack(p, w, first, second)
                if not amount:
                    break
                attack(p, game, source, target, amount, to_the_end)
        if not position.is_accomplished(p):
            source, target, amount = style.fortify(p, w, first, second)
            p.armies[source] -= amount
            p.armies[target] += amount

    # Numba tells compiled functions apart by name.
    turn.__qualname__ = f"{style.__name__}.turn"
    return inner(turn)


@inner
def _any_move(sources: int, targets: int, luck: np.uint64) -> tuple[int, int]:
    """One of the borders from `sources` to `targets`, counted by source and then target."""
    borders = 0
    for source in members(sources):
        borders += size(AROUND[source] & targets)
    if borders:
        index = draw(luck, CHOICE, borders - 1)
        for source in members(sources):
            if index < size(AROUND[source] & targets):
                return source, _nth(AROUND[source] & targets, index)
            index -= size(AROUND[source] & targets)
    return -1, -1


@inner
def _nth(mask: int, index: int) -> int:
    for _ in range(index):
        mask &= mask - 1
    return size((mask & -mask) - 1)
