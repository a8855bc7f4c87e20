"""Mod10 on machine integers. It gives the same results as `rules` and `bots`, which are the ones to read first.

A card is its value modulo 10. Each pile, like the deck, is a run of bytes from a `first` index to a `last`, so taking
a triplet only moves those ends. A triplet is known by how many of the oldest cards it takes: `old` is 2, `mixed` 1 and
`new` 0. A set of triplets has those bits. Indices are unsigned, as Numba tests signed ones for counting from the end.
"""

from typing import Any

import numpy as np
from numpy import uint64 as u
from numpy.typing import NDArray

from engine.lab.compiled import compiled, derive_seed, draw, luck_at, mix
from engine.luck import name_key
from engine.mod10.cards import CARDS, SHUFFLE_BITS, SWAPS_IN_A_DRAW, VALUE
from engine.mod10.variables import FILTER_TURN, FIRST_DEAL, PILES

Bytes = NDArray[np.uint8]
Indices = NDArray[np.uint64]
Memory = tuple[Bytes, Indices]
"""Positions, and a digest of each."""
Word = Any
"""An unsigned machine integer, which NumPy's type stubs lose track of in arithmetic."""

WIN, LOSS, TIMEOUT, FILTERED, LOOP = range(5)
LOOK_AHEAD, AT_RANDOM = range(2)
OLDEST_TAKEN = {"old": 2, "mixed": 1, "new": 0}

DECK = len(CARDS)
VALUES = np.array([VALUE[card] % 10 for card in CARDS], np.uint8)
MULTIPLES_OF_TEN = u(1 << 0 | 1 << 10 | 1 << 20)
SHUFFLE_KEYS = np.array([name_key(f"shuffle#{index}") for index in range(DECK // SWAPS_IN_A_DRAW)], np.uint64)
BOT_KEY, TRIPLET_KEY = u(name_key("bot#0")), u(name_key("triplet"))
END_OF_PILE = 10


def new_memory(turn_limit: int) -> Memory:
    most_triplets = (FIRST_DEAL + turn_limit) // 3 + 1
    return np.zeros((most_triplets, DECK + PILES), np.uint8), np.zeros(most_triplets, np.uint64)


@compiled
def play(
    seeds: Indices,
    decks: Bytes,
    picks: Indices,
    turn_limit: int,
    least_gone: int,
    method: int | None,
    memory: Memory | None,
) -> tuple[NDArray[np.int8], NDArray[np.int32], NDArray[np.int8]]:
    """Each game's ending, turns and piles cleared.

    `decks` has a row for each game, or none to shuffle. `picks` gives the triplet to take from each set of valid ones,
    unless a `method` makes the real choices. With a `memory`, loops are detected. Numba compiles a version for each
    argument that is None, without the code that it switches off: that is quicker than a flag.
    """
    games = len(seeds)
    endings, turns, cleared = np.empty(games, np.int8), np.empty(games, np.int32), np.empty(games, np.int8)
    # No end ever wraps round: a pile's moves on by at most a byte a turn, and so does the deck's.
    room = (turn_limit + 2 * DECK) | 65  # Odd, so that the piles fall on different lines of the cache.
    deck, cards = np.zeros(room, np.uint8), np.zeros(room * PILES, np.uint8)
    firsts, lasts = np.zeros(PILES, np.uint64), np.zeros(PILES, np.uint64)

    for game in range(games):
        if len(decks):
            for place in range(DECK):
                deck[place] = decks[game, place]
        else:
            _shuffle(seeds[game], deck)
        for index in range(PILES):
            first: Word = u(index * room + 3)
            cards[first], cards[first + u(1)] = deck[index], deck[index + PILES]
            firsts[index], lasts[index] = first, first + u(1)

        # The loop begins by dealing the fifteenth card, so the turn is always `top - FIRST_DEAL`.
        top: Word = u(FIRST_DEAL - 1)
        bottom: Word = u(DECK)
        # The piles still there wait in a queue of four bits each, with its head lowest and its end at bit `back`.
        queue: Word = u(0x6543210)
        back: Word = u(4 * (PILES - 1))
        timeout = u(FIRST_DEAL + turn_limit)
        checkpoint = u(FIRST_DEAL + FILTER_TURN) if least_gone else timeout
        ending, gone, seen, step = -1, 0, 0, 1
        while ending < 0:
            pile, queue = queue & u(15), queue >> u(4)
            newest: Word = u(deck[top])
            top += u(1)
            if top == bottom:
                ending = LOSS
                break
            if top == checkpoint:
                if top == timeout or gone < least_gone:
                    ending = TIMEOUT if top == timeout else FILTERED
                    break
                checkpoint = timeout
            first, last = firsts[pile], lasts[pile] + u(1)
            valid = _valid(cards, first, last, newest)
            cards[last], lasts[pile] = newest, last
            if not valid:
                queue |= pile << back
                continue

            while valid:
                oldest = picks[valid]
                if method is not None and valid & (valid - u(1)) and _is_real_choice(cards, first, last, valid):
                    step += 1
                    if method == LOOK_AHEAD:
                        oldest = _look_ahead(cards, first, last, valid)
                    else:
                        oldest = _at_random(valid, luck_at(derive_seed(seeds[game], BOT_KEY), step))
                second, third = _partners(cards, first, last, oldest)
                deck[bottom], deck[bottom + u(1)], deck[bottom + u(2)] = newest, second, third
                bottom += u(3)
                first, last = first + oldest, last + oldest - u(3)
                newest = u(cards[last])
                valid = _valid(cards, first, last, newest)
                firsts[pile], lasts[pile] = first, last
                if memory is not None and last >= first:
                    positions, digests = memory
                    in_order = queue << u(4) | pile
                    _write_position(positions[seen], cards, firsts, lasts, in_order, PILES - gone, deck[top:bottom])
                    if _is_repeat(positions, digests, seen):
                        ending = LOOP
                        break
                    seen += 1

            if last >= first:
                queue |= pile << back
            else:
                gone, seen, back = gone + 1, 0, back - u(4)
                if gone == PILES:
                    ending, top = WIN, top + u(1)

        endings[game], turns[game], cleared[game] = ending, top - u(FIRST_DEAL), gone
    return endings, turns, cleared


@compiled
def _shuffle(seed: Word, deck: Bytes) -> None:
    luck = luck_at(seed, 0)
    for index in range(DECK // SWAPS_IN_A_DRAW):
        fraction: Word = mix(luck ^ SHUFFLE_KEYS[index])
        for swap in range(SWAPS_IN_A_DRAW):
            place = u(index * SWAPS_IN_A_DRAW + swap)
            fraction = (fraction & u(2**SHUFFLE_BITS - 1)) * (place + u(1))
            other = fraction >> u(SHUFFLE_BITS)
            deck[place] = deck[other]
            deck[other] = VALUES[place]


@compiled
def _valid(cards: Bytes, first: Word, last: Word, newest: Word) -> Word:
    """Without a branch, as the processor would guess it wrong. Of a short pile it reads stale bytes, to no effect."""
    oldest, second_oldest = u(cards[first]), u(cards[first + u(1)])
    second_newest, third_newest = u(cards[last - u(1)]), u(cards[last - u(2)])
    sums = (MULTIPLES_OF_TEN >> newest) * u(last > first + u(1))
    old = sums >> (oldest + second_oldest) & u(1)
    mixed = sums >> (oldest + second_newest) & u(1)
    new = sums >> (second_newest + third_newest) & u(1)
    return old * u(4) + mixed * u(2) + new


@compiled
def _partners(cards: Bytes, first: Word, last: Word, oldest: Word) -> tuple[Word, Word]:
    """The two cards that follow the newest under the deck."""
    return cards[first + u(1) if oldest == u(2) else last - u(1)], cards[first if oldest else last - u(2)]


@compiled
def _is_real_choice(cards: Bytes, first: Word, last: Word, valid: Word) -> bool:
    one = u(2) if valid & u(4) else u(1)
    for other in range(one):
        if valid >> u(other) & u(1):
            if _partners(cards, first, last, one) != _partners(cards, first, last, u(other)):
                return True
            for place in range(first, last - u(2)):
                if cards[u(place) + one] != cards[u(place) + u(other)]:
                    return True
    return False


@compiled
def _at_random(valid: Word, luck: Word) -> Word:
    passes = draw(luck, TRIPLET_KEY, 2 if valid == u(7) else 1)
    for oldest in (2, 1):
        if valid >> u(oldest) & u(1):
            if not passes:
                return u(oldest)
            passes -= 1
    return u(0)


@compiled
def _look_ahead(cards: Bytes, first: Word, last: Word, valid: Word) -> Word:
    best, least = u(0), 1 << 30
    for oldest in (u(2), u(1), u(0)):
        if valid >> oldest & u(1):
            prospect = _prospect(cards, first + oldest, last - first - u(2))
            if prospect < least:
                best, least = oldest, prospect
    return best


@compiled
def _prospect(cards: Bytes, first: Word, size: Word) -> Word:
    """As `bots._prospect`, in one number. All that is left after so many triplets has one size, but various starts."""
    starts: Word = u(1)
    while size >= u(2):
        next_starts, most_ranks, offset = u(0), 0, u(0)
        while starts >> offset:
            if starts >> offset & u(1):
                last = first + offset + size - u(1)
                next_starts |= _valid(cards, first + offset, last, u(cards[last])) << offset
                most_ranks = max(most_ranks, _ranks_wanted(cards, first + offset, last))
            offset += u(1)
        if not next_starts:
            return np.int64(size) * 16 - most_ranks
        starts, size = next_starts, size - u(3)
    return np.int64(size) * 16


@compiled
def _ranks_wanted(cards: Bytes, first: Word, last: Word) -> int:
    old = (cards[first] + cards[first + u(1)]) % u(10)
    mixed = (cards[first] + cards[last]) % u(10)
    new = (cards[last - u(1)] + cards[last]) % u(10)
    tens_and_faces = old == u(0) or mixed == u(0) or new == u(0)
    return int(1 + (mixed != old) + (new != old and new != mixed) + 3 * tens_and_faces)


@compiled
def _write_position(
    position: Bytes, cards: Bytes, firsts: Indices, lasts: Indices, queue: Word, piles: int, deck: Bytes
) -> None:
    position[:] = END_OF_PILE
    at = 0
    for index in range(piles):
        pile = queue >> u(4 * index) & u(15)
        for place in range(firsts[pile], lasts[pile] + u(1)):
            position[at] = cards[place]
            at += 1
        at += 1
    for place in range(len(deck)):
        position[at + place] = deck[place]


@compiled
def _is_repeat(positions: Bytes, digests: Indices, latest: int) -> bool:
    """Digests only save time: positions are compared in full."""
    digest = u(0)
    for card in positions[latest]:
        digest = digest * u(31) + u(card)
    digests[latest] = digest
    for earlier in range(latest):
        if digests[earlier] == digest and np.array_equal(positions[earlier], positions[latest]):
            return True
    return False
