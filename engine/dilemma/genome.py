"""Memory-one strategies and small state machines, as genes."""

from functools import partial
from pathlib import Path

from engine.dilemma.bots import Player
from engine.dilemma.families import Machine, MemoryOne
from engine.dilemma.moves import C, D
from engine.genes import Gene, Genes, Genome, shipped_genes
from engine.text import gettext_noop


def _chance(name: str, default: float, label: str, description: str) -> Gene:
    return Gene(name, 0, 1, default, description, gettext_noop("0 is never, 1 is always"), label=label)


# The defaults are tit for tat.
MEMORY_ONE = Genome(
    "memory-one",
    gettext_noop("Cooperates with a chance that depends only on the last turn."),
    (
        _chance("opening", 1, gettext_noop("First turn"), gettext_noop("The chance of cooperating on the first turn.")),
        _chance(
            "after_cc",
            1,
            gettext_noop("You both cooperated"),
            gettext_noop("The chance of cooperating after both cooperated."),
        ),
        _chance(
            "after_cd",
            0,
            gettext_noop("You cooperated, they defected"),
            gettext_noop("The chance of cooperating after only the opponent defected."),
        ),
        _chance(
            "after_dc",
            1,
            gettext_noop("You defected, they cooperated"),
            gettext_noop("The chance of cooperating after only the opponent cooperated."),
        ),
        _chance(
            "after_dd",
            0,
            gettext_noop("You both defected"),
            gettext_noop("The chance of cooperating after both defected."),
        ),
    ),
    lambda genes: Player(MemoryOne(**genes, description="")),
)
CHAMPION = MEMORY_ONE.bot(shipped_genes(Path(__file__).with_name("champion.json")))

_MOODS = (gettext_noop("Mood 1"), gettext_noop("Mood 2"), gettext_noop("Mood 3"), gettext_noop("Mood 4"))
_NUMBERS = range(1, len(_MOODS) + 1)


def _mood(number: int, defects: bool) -> list[Gene]:
    choice = partial(Gene, description="", whole=True, group=_MOODS[number - 1])
    onward = partial(choice, low=1, high=len(_MOODS), choices=_MOODS)
    moves = (gettext_noop("Cooperate"), gettext_noop("Defect"))
    return [
        choice(f"mood_{number}_defects", 0, 1, int(defects), label=gettext_noop("In this mood I"), choices=moves),
        onward(f"mood_{number}_after_c", default=1, label=gettext_noop("If they cooperate, I go to")),
        onward(f"mood_{number}_after_d", default=2, label=gettext_noop("If they defect, I go to")),
    ]


def _machine(genes: Genes) -> Player:
    moods = [[int(genes[f"mood_{n}_{part}"]) for part in ("defects", "after_c", "after_d")] for n in _NUMBERS]
    return Player(Machine(*[(D if defects else C, after_c - 1, after_d - 1) for defects, after_c, after_d in moods]))


STATE_MACHINE = Genome(
    "state-machine",
    gettext_noop(
        "Has four moods, and starts each match in mood 1. Its mood decides its move, and the opponent's move then "
        "decides its next mood. Tit for tat needs only two: it cooperates in mood 1, and defects in mood 2."
    ),
    [gene for number in _NUMBERS for gene in _mood(number, defects=number % 2 == 0)],
    _machine,
)
