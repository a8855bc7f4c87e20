"""What each lesson sets up. Its goals, plan, handout and readings are in its page of docs/lessons/."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from engine.text import gettext_noop

Part = Mapping[str, Any]
"""Of a grading rule: see main/grading/rule.py."""


@dataclass(frozen=True)
class Cup:
    """A tournament for which students design a strategy."""

    name: str
    state: str
    instructions: str
    is_ladder: bool = False
    rounds: int = 20


@dataclass(frozen=True)
class Lesson:
    key: str
    title: str
    """The assignment's. Students see it, so it does not give the point away."""
    takes: str
    states: tuple[str, ...]
    """The keys of shipped starting states. Students are dealt between several."""
    briefing: str
    questions: tuple[str, ...]
    parts: tuple[Part, ...]
    attempts: int | None = 1
    shared_luck: bool = True
    round_seconds: int | None = None
    """With a timer it is played live, in a room."""
    cup: Cup | None = None

    @property
    def page(self) -> str:
        return f"lessons/{self.key}.md"

    @property
    def rule(self) -> dict[str, Any]:
        return {"parts": [dict(part) for part in self.parts]}

    @property
    def is_live(self) -> bool:
        return self.round_seconds is not None

    @property
    def state_keys(self) -> tuple[str, ...]:
        return (*self.states, self.cup.state) if self.cup else self.states


def _part(kind: str, weight: int, **details: str) -> Part:
    return {"kind": kind, "weight": weight, **details}


# Where a score depends on partners or on the deal more than on the student, it earns nothing.
_PLAY_AND_REFLECT = (_part("taking_part", 40), _part("reflection", 60))

POVERTY_TRAP = Lesson(
    "poverty-trap",
    gettext_noop("Eight years on hard soil"),
    gettext_noop("Homework, then 50 minutes"),
    ("village-2/trap", "village-2/trap-transfer"),
    gettext_noop(
        "The soil here is too heavy to work well without oxen, and the fishing is poor. How well can the family live "
        "for 16 seasons? Before you plan, see what it has, and what each thing in the market would do for it.\n\n"
        "Play by yourself, and do not compare games until class."
    ),
    (
        gettext_noop("Which one decision mattered most to your family, and what in your game shows it?"),
        gettext_noop("What did you want to do for the family and could not? What stood in the way?"),
        gettext_noop("Would twice the effort have changed how your family lives? What would have?"),
    ),
    # The bots play each student's own arm, but are harder to match with the gift. So the score weighs little.
    (_part("taking_part", 40), _part("score", 10, against="bots"), _part("reflection", 50)),
)

COMMONS = Lesson(
    "commons",
    gettext_noop("Five families, one lake"),
    gettext_noop("50 minutes"),
    ("village-2/shared-lake",),
    gettext_noop(
        "Your family fishes one lake with its neighbours, who are your classmates. You choose how long to fish and "
        "what gear to buy, and the family looks after the rest. How well can it live for 12 seasons?"
    ),
    (
        gettext_noop("How did you decide how long to fish? Name a season in which you changed your mind, and say why."),
        gettext_noop("What happened to your table’s lake, and could your family alone have changed that?"),
        gettext_noop("Propose a rule for a real shared resource. Who would enforce it, and who would pay for that?"),
    ),
    _PLAY_AND_REFLECT,
    round_seconds=60,
)

MALARIA = Lesson(
    "malaria",
    gettext_noop("Six years of fever"),
    gettext_noop("50 minutes"),
    ("village-2/malaria",),
    gettext_noop(
        "Four in ten villagers have malaria, and no help is coming. The family has 2,000 CFA, and many uses for it. "
        "How well can it live for 12 seasons?"
    ),
    (
        gettext_noop("What did you spend the first 2,000 CFA on, and what did you give up for it?"),
        gettext_noop("Play a what-if with more or fewer bednets. What changed in the family’s health and its income?"),
        gettext_noop("Should bednets be sold or given away? Use your game, and name one thing that it leaves out."),
    ),
    (
        _part("taking_part", 30),
        _part("goal", 10, ready="everyone-survives"),
        _part("score", 20, against="bots"),
        _part("reflection", 40),
    ),
)

COOPERATION_CUP = Cup(
    gettext_noop("The cooperation cup"),
    "dilemma-1/no-last-turn",
    gettext_noop(
        "Design a strategy. It meets every classmate’s and every house bot, and nobody knows which turn is the last."
    ),
    rounds=100,
)
DILEMMA = Lesson(
    "dilemma",
    gettext_noop("Five partners"),
    gettext_noop("50 minutes"),
    ("pairs-1/default",),
    gettext_noop(
        "You meet five classmates, one after another, without knowing who they are. Each turn, you both choose to "
        "cooperate or to defect. Score as many points as you can."
    ),
    (
        gettext_noop("What rule did you follow? Describe a match in which it worked, and one in which it did not."),
        gettext_noop("How much of your score was your own doing, and how much your partners’?"),
        gettext_noop("Which rivals did your tournament entry suit, and in what field would it do badly?"),
    ),
    _PLAY_AND_REFLECT,
    round_seconds=20,
    cup=COOPERATION_CUP,
)

MOD10 = Lesson(
    "mod10",
    gettext_noop("What are the odds?"),
    gettext_noop("50 minutes"),
    ("mod10-1/shuffled",),
    gettext_noop(
        "Clear all seven piles before the deck runs out. First guess how often that can be done, and then play five "
        "deals."
    ),
    (
        gettext_noop("Give your guess, the class’s estimate and the lab’s. How far would you trust each, and why?"),
        gettext_noop("How did the interval change as you ran more games? How many would halve your narrowest one?"),
        gettext_noop("Does skill matter in this game? Say what your evidence shows, and what it does not."),
    ),
    _PLAY_AND_REFLECT,
    attempts=None,
    shared_luck=False,
)

GENERALS_LADDER = Cup(
    gettext_noop("The generals’ ladder"),
    "risk-1/classic",
    gettext_noop("Turn your rules of thumb into weights. Entries meet at random tables, and are rated by their wins."),
    is_ladder=True,
    rounds=100,
)
RISK = Lesson(
    "risk",
    gettext_noop("Ten turns to take the map"),
    gettext_noop("50 minutes"),
    ("risk-1/short",),
    gettext_noop(
        "The armies are already placed, and you have ten turns against two bots. Hold 24 territories to win. As you "
        "play, notice the rules of thumb that you use."
    ),
    (
        gettext_noop("Name two rules of thumb that you played by. Which weights did you turn them into?"),
        gettext_noop("Which of your rules could not be written as a weight, and why?"),
        gettext_noop("Is your entry better than the one ranked just below it? What would it take to be sure?"),
    ),
    (_part("taking_part", 40), _part("goal", 10, ready="a-conquest"), _part("reflection", 50)),
    shared_luck=False,
    cup=GENERALS_LADDER,
)

LESSONS = {lesson.key: lesson for lesson in (POVERTY_TRAP, COMMONS, MALARIA, DILEMMA, MOD10, RISK)}
