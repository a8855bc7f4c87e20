"""Cards, written as a rank and a suit (`Ks`, `Td`, `7h`), and the triplets that they make in a pile."""

from collections import Counter
from collections.abc import Sequence

from engine.luck import Luck
from engine.text import gettext as _
from engine.text import listed, quoted

RANKS, SUITS = "A23456789TJQK", "cdhs"
CARDS = tuple(rank + suit for rank in RANKS for suit in SUITS)
VALUE = {card: min(RANKS.index(card[0]) + 1, 10) for card in CARDS}

TRIPLETS = {"old": (-1, 1, 0), "mixed": (-1, -2, 0), "new": (-1, -2, -3)}
"""Places in a pile, whose oldest card is first, in the order that the cards go under the deck."""

SHUFFLE_BITS, SWAPS_IN_A_DRAW = 56, 4


def shuffled(luck: Luck) -> list[str]:
    """Fisher and Yates's shuffle. A draw is read as a fraction whose digits pick four swaps: no kernel need divide."""
    deck, fraction = list(CARDS), 0
    for place in range(len(deck)):
        if place % SWAPS_IN_A_DRAW == 0:
            fraction = luck.draw(f"shuffle#{place // SWAPS_IN_A_DRAW}", 2**SHUFFLE_BITS - 1)
        other, fraction = divmod(fraction * (place + 1), 2**SHUFFLE_BITS)
        deck[place], deck[other] = deck[other], deck[place]
    return deck


def valid_triplets(pile: Sequence[str]) -> list[str]:
    """The triplets that sum to a multiple of 10, in the standard order. A pile of three has only one."""
    if len(pile) < 3:
        return []
    valid = [
        name for name, (a, b, c) in TRIPLETS.items() if (VALUE[pile[a]] + VALUE[pile[b]] + VALUE[pile[c]]) % 10 == 0
    ]
    return valid[:1] if len(pile) == 3 else valid


def split(pile: Sequence[str], triplet: str) -> tuple[list[str], list[str]]:
    """The cards that a triplet takes, and those that it leaves."""
    taken = [pile[place] for place in TRIPLETS[triplet]]
    return taken, [card for card in pile if card not in taken]


def is_real_choice(pile: Sequence[str]) -> bool:
    """Whether it matters which triplet is taken. Among four tens it does not."""
    valid = valid_triplets(pile)
    return len(valid) > 1 and len({tuple(map(values, split(pile, triplet))) for triplet in valid}) > 1


def values(cards: Sequence[str]) -> str:
    """All that matters to the game: a digit for each card, with 0 for tens and faces."""
    return "".join([_DIGIT[card] for card in cards])


_DIGIT = {card: str(value % 10) for card, value in VALUE.items()}


def read_cards(text: str) -> list[str]:
    """Cards as people write them: `Ks 10d`, `KS,TD` or `K♠ 10♦`. Raises ValueError for anything else."""
    cards = []
    for word in text.translate(_PLAIN).split():
        card = word[:-1].upper().replace("10", "T") + word[-1].lower()
        if card not in VALUE:
            raise ValueError(_("%s is not a card. Write a rank and a suit, such as Ks, Td or 7h.") % quoted(word))
        cards.append(card)
    return cards


_PLAIN = str.maketrans("♣♦♥♠♧♢♡♤,;", "cdhscdhs  ", "\ufe0f")


def check_complete(cards: Sequence[str]) -> None:
    """Raise ValueError unless these are the 52 cards, once each."""
    if len(cards) != len(CARDS):
        raise ValueError(_("A deck has 52 cards, and this has %d.") % len(cards))
    counts = Counter(cards)
    if repeated := [card for card, count in counts.items() if count > 1]:
        missing = [card for card in CARDS if card not in counts]
        raise ValueError(
            _("The deck repeats %(repeated)s, and lacks %(missing)s.")
            % {"repeated": listed(repeated), "missing": listed(missing)}
        )
