"""What an engine offers to an assignment's grading rule."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from django.utils.translation import gettext

from engine.contract import Engine

When = Literal["end", "throughout", "once"]
BEST_ENDING = "best-ending"


class ReadyGoal(NamedTuple):
    key: str
    name: str
    condition: str
    """In the events' language, which here also knows `ending`."""
    when: When = "end"

    def as_part(self, weight: float) -> dict[str, Any]:
        """A rule keeps the words and the condition, so that a later release changes no grade."""
        goal = {"ready": self.key, "name": gettext(self.name), "condition": self.condition, "when": self.when}
        return {"kind": "goal", "weight": weight, **goal}


@dataclass(frozen=True)
class Grading:
    goals: tuple[ReadyGoal, ...] = ()
    """The first is in the default rule, so ordinary play should meet it."""
    failures: tuple[str, ...] = ()
    """The endings that cut a player's game short. Such a game meets no goal that is about its whole length."""
    weak_bot: str | None = ""
    """Its score earns nothing: by default the ladder's lowest. None where luck lets it match the strong bot."""
    score_multiplies: bool = False
    """Better play multiplies the score. Between the bots, each doubling then earns the same."""
    is_chaotic: bool = False
    """One different move changes all that follows. A bot's game under the student's luck then tells nothing of that
    luck, so the bots' scores are averaged over several games."""

    def ready_goals(self, engine: Engine) -> dict[str, ReadyGoal]:
        """By key. Every engine has at least the ending to hope for."""
        best = ReadyGoal(BEST_ENDING, engine.endings[engine.hoped_for], f"ending == {engine.hoped_for!r}")
        return {goal.key: goal for goal in (*self.goals, best)}
