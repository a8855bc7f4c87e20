"""The named strategies. Each one's sentence is what a student reads when it is unmasked."""

import inspect

from engine.dilemma.families import Machine, MemoryOne, extortion
from engine.dilemma.moves import C, Chance, D, History, Move, Strategy


def cooperator(mine: History, theirs: History) -> Move:
    """Always cooperates."""
    return C


def defector(mine: History, theirs: History) -> Move:
    """Always defects."""
    return D


def tit_for_tat(mine: History, theirs: History, opening: Move = C) -> Move:
    """Cooperates first, then copies its opponent's last move."""
    return theirs[-1] if theirs else opening


def suspicious_tit_for_tat(mine: History, theirs: History) -> Move:
    """Defects first, then copies its opponent's last move."""
    return tit_for_tat(mine, theirs, opening=D)


def anti_tit_for_tat(mine: History, theirs: History, opening: Move = C) -> Move:
    """Cooperates first, then does the opposite of its opponent's last move."""
    return theirs[-1].opposite if theirs else opening


def bully(mine: History, theirs: History) -> Move:
    """Defects first, then does the opposite of its opponent's last move."""
    return anti_tit_for_tat(mine, theirs, opening=D)


def tit_for_two_tats(mine: History, theirs: History) -> Move:
    """Defects only if its opponent defected on both of the last two turns."""
    return D if theirs[-2:] == (D, D) else C


def two_tits_for_tat(mine: History, theirs: History) -> Move:
    """Defects if its opponent defected on either of the last two turns."""
    return D if D in theirs[-2:] else C


def hard_tit_for_tat(mine: History, theirs: History) -> Move:
    """Defects if its opponent defected on any of the last three turns."""
    return D if D in theirs[-3:] else C


def grudger(mine: History, theirs: History) -> Move:
    """Cooperates until its opponent defects once, then defects for ever."""
    return D if D in theirs else C


soft_grudger = Machine(
    (C, 0, 1),
    *[(D, 2, 2), (D, 3, 3), (D, 4, 4), (D, 5, 5)],
    *[(C, 6, 6), (C, 0, 1)],
    description="Cooperates, but answers a defection by defecting four times and then cooperating twice.",
)


def win_stay_lose_shift(mine: History, theirs: History) -> Move:
    """Cooperates first, and after that only if both players made the same move last turn."""
    return C if mine[-1:] == theirs[-1:] else D


def alternator(mine: History, theirs: History) -> Move:
    """Cooperates and defects by turns, whatever its opponent does."""
    return (C, D)[len(mine) % 2]


def cycler_ccd(mine: History, theirs: History) -> Move:
    """Cooperates twice and defects once, over and over, whatever its opponent does."""
    return (C, C, D)[len(mine) % 3]


def go_by_majority(mine: History, theirs: History) -> Move:
    """Cooperates as long as its opponent has cooperated at least as often as defected."""
    return C if theirs.count(C) >= theirs.count(D) else D


def prober(mine: History, theirs: History) -> Move:
    """Defects once and cooperates twice; defects for ever if that went unpunished, and otherwise copies."""
    if len(mine) < 3:
        return (D, C, C)[len(mine)]
    return D if theirs[1:3] == (C, C) else theirs[-1]


def at_random(mine: History, theirs: History) -> Chance:
    """Tosses a coin every turn."""
    return Chance(0.5)


def generous_tit_for_tat(mine: History, theirs: History) -> Move | Chance:
    """Cooperates first, then copies its opponent, but forgives one defection in three."""
    return Chance(1 / 3) if theirs[-1:] == (D,) else C


joss = MemoryOne(
    *(0.9, 0, 0.9, 0),
    description="Cooperates first, then copies its opponent, but sneaks in a defection one time in ten.",
)

extortioner = extortion(
    factor=2,
    description="Cooperates just often enough that cooperating pays, while it gains twice what its opponent does "
    "(with payoffs of 5, 3, 1 and 0).",
)

STRATEGIES: dict[str, Strategy] = {
    "cooperator": cooperator,
    "defector": defector,
    "tit-for-tat": tit_for_tat,
    "suspicious-tit-for-tat": suspicious_tit_for_tat,
    "anti-tit-for-tat": anti_tit_for_tat,
    "bully": bully,
    "tit-for-two-tats": tit_for_two_tats,
    "two-tits-for-tat": two_tits_for_tat,
    "hard-tit-for-tat": hard_tit_for_tat,
    "grudger": grudger,
    "soft-grudger": soft_grudger,
    "win-stay-lose-shift": win_stay_lose_shift,
    "alternator": alternator,
    "cycler-ccd": cycler_ccd,
    "go-by-majority": go_by_majority,
    "prober": prober,
    "random": at_random,
    "generous-tit-for-tat": generous_tit_for_tat,
    "joss": joss,
    "extortioner": extortioner,
}


def describe(strategy: Strategy) -> str:
    """The sentence that says what it does."""
    return getattr(strategy, "description", "") or inspect.getdoc(strategy) or ""


def title_of(name: str) -> str:
    """A strategy's name as a reader sees it."""
    return name.replace("-", " ").capitalize().replace("ccd", "CCD")
