"""A game in progress as one record, and the moves that change it."""

import zlib
from typing import Any

import numpy as np

from engine.lab.compiled import draw, luck_at, mix
from engine.luck import mix as mix_exactly
from engine.luck import name_key
from engine.risk import cards
from engine.risk.dice import THROWS, read_throw
from engine.risk.genetic import linear as readable_linear
from engine.risk.genetic import position as readable_position
from engine.risk.genetic import strategist as readable_strategist
from engine.risk.kernel.translation import inner, translated
from engine.risk.world import COLOURS, TERRITORIES

position, linear, strategist = translated(readable_position, readable_linear, readable_strategist)

SEATS, PLACES, KINDS = len(COLOURS), len(TERRITORIES), len(cards.KINDS)
POSITION = np.dtype(
    [
        ("owners", np.int64, PLACES),
        ("armies", np.int64, PLACES),
        ("held", np.int64, SEATS),
        *((name, np.int64) for name in ("seat", "mission", "reserve", "conquered")),
    ]
)
"""The fields of `genetic.position.Position`: all that a genetic player is shown."""
GAME = np.dtype(
    [
        ("missions", np.int64, SEATS),
        ("cards", np.int64, (SEATS, KINDS)),
        ("reserves", np.int64, SEATS),
        ("seed", np.uint64),
        ("bot_seeds", np.uint64, SEATS),
        ("appraised", np.int64, SEATS),
        ("notes", np.float64, (SEATS, 2, PLACES)),
        *((name, np.int64) for name in ("step", "turns", "winner", "conquests", "first_seat_losses")),
    ]
)
"""The rest. `step` numbers the move being decided, and `appraised` is `conquests` when a seat last made its `notes`."""
Record = Any

SET_CARDS = np.array([card_set.cards for card_set in cards.SETS.values()])
SET_ARMIES = np.array([card_set.armies for card_set in cards.SETS.values()])


def _losses(ours: int, theirs: int) -> Any:
    """The attacker's losses for every throw. Only the dice that are rolled need to be read."""
    lost = [[read_throw(low + 216 * high, ours, theirs).lost for low in range(6**ours)] for high in range(6**theirs)]
    return np.tile(np.array(lost, np.uint8), (6 ** (2 - theirs), 6 ** (3 - ours))).ravel()


LOSSES = np.array([[_losses(ours, theirs) for theirs in (1, 2)] for ours in (1, 2, 3)])
DICE_KEY = np.uint64(name_key("dice"))
DICE_STEM = np.uint64(mix_exactly(zlib.crc32(b"dice")))


@inner
def attack(p: Record, game: Record, source: int, target: int, sent: int, to_the_end: bool) -> None:
    luck = luck_at(game.seed, game.step)
    game.step += 1
    ours, theirs, key, rolls = sent, p.armies[target], DICE_KEY, 0
    while True:
        our_dice, their_dice = min(ours, 3), min(theirs, 2)
        lost = LOSSES[our_dice - 1, their_dice - 1, draw(luck, key, THROWS - 1)]
        ours -= lost
        theirs -= min(our_dice, their_dice) - lost
        if not (to_the_end and ours and theirs):
            break
        rolls += 1
        key = mix(DICE_STEM + np.uint64(rolls))
    if theirs:
        p.armies[source] -= sent - ours
        p.armies[target] = theirs
        return
    defender = p.owners[target]
    p.armies[source] -= sent
    p.armies[target], p.owners[target] = ours, p.seat
    p.held[p.seat] |= 1 << target
    p.held[defender] ^= 1 << target
    p.conquered = 1
    game.conquests += 1
    game.first_seat_losses += defender == 0
    if not p.held[defender]:
        for kind in range(KINDS):
            game.cards[p.seat, kind] += game.cards[defender, kind]


@inner
def sets_in_hand(game: Record, seat: int) -> int:
    """A mask of places in `cards.SETS`."""
    found = 0
    for card_set in range(len(SET_ARMIES)):
        enough = True
        for kind in range(KINDS):
            enough &= game.cards[seat, kind] >= SET_CARDS[card_set, kind]
        found |= enough << card_set
    return found


@inner
def must_turn_in(game: Record, seat: int) -> bool:
    return bool(game.cards[seat, 0] + game.cards[seat, 1] + game.cards[seat, 2] >= cards.FULL_HAND)


@inner
def turn_in(p: Record, game: Record, card_set: int) -> None:
    for kind in range(KINDS):
        game.cards[p.seat, kind] -= SET_CARDS[card_set, kind]
    p.reserve += SET_ARMIES[card_set]
