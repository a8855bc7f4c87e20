"""Whole games: the deal, the set-up, and turns until somebody wins."""

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.lab.compiled import compiled, derive_seed, draw, luck_at
from engine.luck import name_key
from engine.risk.genetic.player import STYLES
from engine.risk.genetic.position import MISSION_KEYS
from engine.risk.kernel.players import genetic_turn, random_turn
from engine.risk.kernel.table import KINDS, PLACES, SEATS, Record, linear, position, strategist
from engine.risk.kernel.translation import inner, size
from engine.risk.variables import NOBODY

RANDOM, LINEAR, STRATEGIST = range(3)
OPEN = -1
"""A mission, or a first owner, that is left to luck."""
WEIGHTS = {name: np.dtype([(gene.name, np.float64) for gene in style.GENES]) for name, style in STYLES.items()}
TERMS = np.dtype(
    [
        ("styles", np.int64, SEATS),
        ("owners", np.int64, PLACES),
        ("armies", np.int64, PLACES),
        ("missions", np.int64, SEATS),
        ("cards", np.int64, (SEATS, KINDS)),
        ("deck", np.int64, len(MISSION_KEYS)),
        *((name, np.int64) for name in ("deck_size", "players", "starting_armies", "turn_limit")),
    ]
)
"""Who plays, and from what start. `deck` has the missions to draw from; `starting_armies` is 0 without a set-up."""
OUTCOME = np.dtype(
    [
        ("territories", np.int64, SEATS),
        ("progress", np.float64, SEATS),
        *((name, np.int64) for name in ("winner", "turns", "first_seat_losses")),
    ]
)

DEAL_KEYS, MISSIONS_KEYS, BOT_KEYS = (
    np.array([name_key(f"{name}#{index}") for index in range(PLACES)], np.uint64)
    for name in ("deal", "missions", "bot")
)
CARD_KEY = np.uint64(name_key("card"))
INSTEAD_OF_OWN_COLOUR = MISSION_KEYS.index("24-territories")
linear_turn, strategist_turn = genetic_turn(linear), genetic_turn(strategist)


def _cached_for(sources: str) -> Callable[..., None]:
    """Numba renews its cache when this file or a closure's values change, but not for the other files compiled in."""

    def play(
        seeds: NDArray[np.uint64], terms: Record, linears: Any, strategists: Any, p: Record, game: Record, outcomes: Any
    ) -> None:
        """Fill an OUTCOME for each seed. The genes are WEIGHTS by seat; `p` and `game` are room to work in."""
        _ = sources
        for index in range(len(seeds)):
            _deal(p, game, terms, seeds[index])
            seat, waiting = 0, 0
            for reserve in game.reserves:
                waiting += reserve
            while game.winner == NOBODY and game.turns < terms.turn_limit:
                setting_up = waiting > 0
                if game.reserves[seat] if setting_up else p.held[seat]:
                    p.seat, p.mission, p.conquered = seat, game.missions[seat], 0
                    p.reserve = game.reserves[seat] if setting_up else position.income(p.held[seat])
                    if terms.styles[seat] == RANDOM:
                        random_turn(p, game, setting_up)
                    elif terms.styles[seat] == LINEAR:
                        linear_turn(p, game, linears[seat], setting_up)
                    else:
                        strategist_turn(p, game, strategists[seat], setting_up)
                    if setting_up:
                        game.reserves[seat] -= 1
                        waiting -= 1
                    else:
                        _end_turn(p, game, terms.players)
                seat = 0 if seat + 1 == terms.players or (setting_up and not waiting) else seat + 1
            _record(p, game, terms.players, outcomes[index])

    return compiled(play)


def _digest() -> str:
    risk = Path(__file__).parents[1]
    files = [*sorted(risk.rglob("*.py")), risk.parent / "luck.py", risk.parent / "lab" / "compiled.py"]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


play = _cached_for(_digest())


@inner
def _deal(p: Record, game: Record, terms: Record, seed: np.uint64) -> None:
    luck, dealing = luck_at(seed, 0), terms.owners[0] == OPEN
    game.seed, game.step, game.turns, game.winner, game.conquests, game.first_seat_losses = seed, 1, 0, NOBODY, 0, 0
    # The owners' places are free to shuffle the missions in, until the territories are dealt.
    deck = p.owners
    for index in range(terms.deck_size):
        deck[index] = terms.deck[index]
    _shuffle(deck, terms.deck_size, luck, MISSIONS_KEYS)
    drawn = 0
    for seat in range(terms.players):
        mission = deck[drawn] if terms.missions[seat] == OPEN else terms.missions[seat]
        drawn += terms.missions[seat] == OPEN
        game.missions[seat] = INSTEAD_OF_OWN_COLOUR if position.VICTIMS[mission] == seat else mission
        game.bot_seeds[seat], game.appraised[seat], p.held[seat] = derive_seed(seed, BOT_KEYS[seat]), -1, 0
        for kind in range(KINDS):
            game.cards[seat, kind] = terms.cards[seat, kind]
    for territory in range(PLACES):
        p.owners[territory] = territory % terms.players if dealing else terms.owners[territory]
        p.armies[territory] = terms.armies[territory]
    _shuffle(p.owners, PLACES if dealing else 0, luck, DEAL_KEYS)
    for territory in range(PLACES):
        p.held[p.owners[territory]] |= 1 << territory
    for seat in range(terms.players):
        game.reserves[seat] = max(0, terms.starting_armies - size(p.held[seat])) if p.held[seat] else 0


@inner
def _shuffle(items: NDArray[np.int64], count: int, luck: np.uint64, keys: NDArray[np.uint64]) -> None:
    for last in range(count - 1, 0, -1):
        other = draw(luck, keys[last], last)
        items[last], items[other] = items[other], items[last]


@inner
def _end_turn(p: Record, game: Record, players: int) -> None:
    mover = p.seat
    if p.conquered:
        game.cards[mover, draw(luck_at(game.seed, game.step), CARD_KEY, KINDS - 1)] += 1
    game.step += 1
    game.turns += 1
    for later in range(mover, mover + players):
        p.seat = later - players * (later >= players)
        p.mission = game.missions[p.seat]
        if p.held[p.seat] and position.is_accomplished(p):
            game.winner = p.seat
            return


@inner
def _record(p: Record, game: Record, players: int, outcome: Record) -> None:
    outcome.winner, outcome.turns, outcome.first_seat_losses = game.winner, game.turns, game.first_seat_losses
    for seat in range(players):
        p.seat, p.mission = seat, game.missions[seat]
        outcome.territories[seat] = size(p.held[seat])
        outcome.progress[seat] = _progress(p, players) if p.held[seat] else 0.0


@inner
def _progress(p: Record, players: int) -> float:
    """As `Mission.progress`."""
    mine, needed = p.held[p.seat], position.LANDS_NEEDED[p.mission]
    if position.VICTIMS[p.mission] >= 0:
        return float(max(0.0, 1 - size(position.goal(p)) * players / PLACES))
    if not needed:
        counted = position.manned(p) if position.ARMIES_NEEDED[p.mission] > 1 else mine
        return float(min(1.0, size(counted) / position.COUNT_NEEDED[p.mission]))
    best = 0.0
    for land in position.LANDS:
        if bool(land & needed) != position.THIRD_NEEDED[p.mission]:
            best = max(best, size((needed | land) & mine) / size(needed | land))
    return best
