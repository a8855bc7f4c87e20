"""Judges goals over a game's turns. It is given the seat's views, so a goal can tell a student nothing hidden."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from django.utils.translation import gettext as _

from engine.contract import State
from engine.events import MOST_STEPS, failure_reason
from engine.expressions import Evaluator, Expression, ExpressionError, TooManySteps
from main.configurations.rules import Rules
from main.grading.played import Finding, Played
from main.grading.rule import MOST_GOALS, Part, compile_goal

STEPS_A_TURN = MOST_STEPS // MOST_GOALS


def can_be_met(goal: Part, game: Played) -> bool:
    """A game that was left unfinished or was lost early has not lasted, so stopping never earns a goal."""
    return goal.when == "once" or (game.is_over and not game.has_failed)


def needs_every_turn(goals: Sequence[Part], game: Played) -> bool:
    """If not, the last two will do."""
    return game.is_stopped or any(goal.when != "end" for goal in goals)


class Judge:
    """Serves any number of games with the same rules."""

    def __init__(self, goals: Sequence[Part], rules: Rules) -> None:
        self.rules = rules
        self.expressions: dict[str, Expression] = {}
        for goal in goals:
            with suppress(ExpressionError):
                self.expressions[goal.test] = compile_goal(goal.condition, rules)

    def findings(self, goals: Sequence[Part], views: Sequence[State], seat: int, ending: str) -> dict[str, Finding]:
        """By each goal's `test`."""
        unknown = Finding(False, error=_("It names something that this game’s rules do not have."))
        found = {goal.test: unknown for goal in goals if goal.test not in self.expressions}
        turns, first_held = list(pairwise(views)) or [(views[0], views[0])], dict[str, int]()
        engine = self.rules.engine
        for left, (before, after) in zip(reversed(range(len(turns))), turns, strict=True):
            if left and engine.is_mid_round(after):
                continue
            names = {"before": before["variables"], "after": after["variables"], "coefficients": after["coefficients"]}
            names |= {"seat": seat, "ending": "" if left else ending}
            evaluator, at = Evaluator(names, STEPS_A_TURN, self.rules.decides(after)), engine.rounds(after)
            for goal in goals:
                if goal.test in found:
                    continue
                holds, error = _holds(evaluator, self.expressions[goal.test])
                if holds:
                    first_held.setdefault(goal.test, at)
                if goal.when == "throughout" and not holds:
                    found[goal.test] = Finding(False, at, error)
                elif not left or (goal.when == "once" and holds):
                    found[goal.test] = Finding(holds, first_held.get(goal.test), error)
            if len(found) == len(goals):
                break
        return {goal.test: found.get(goal.test, Finding(False)) for goal in goals}


def _holds(evaluator: Evaluator, expression: Expression) -> tuple[bool, str]:
    """A condition that cannot be worked out does not hold."""
    evaluator.steps = 0
    try:
        return bool(evaluator.value(expression)), ""
    except TooManySteps:
        return False, _("It takes too much work.")
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        return False, failure_reason(error)
