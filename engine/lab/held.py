"""Holds a bot to the decisions that students have been left."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from engine.contract import Bot, Decisions, Engine, State
from engine.lab.errors import LabError
from engine.logic import IllegalDecision, Turn
from engine.luck import Luck
from engine.text import gettext as _

MOST_CUTS = 6
CUT = 0.85


class Stuck(LabError):
    """The decisions that are left give the bot no legal move."""


def held(engine: Engine, bot: Bot, decisions: Collection[str] | None) -> Bot:
    """None stands for all decisions. With all, the bot is returned as it is, so that a kernel still knows it."""
    return bot if decisions is None or set(engine.decisions) <= set(decisions) else Held(engine, bot, decisions)


@dataclass(frozen=True)
class Held:
    engine: Engine
    bot: Bot
    decisions: Collection[str]

    def __call__(self, view: State, seat: int, luck: Luck) -> Decisions:
        """What is left of a plan may be illegal. Amounts at fault are then cut, and failing that given up."""
        plan = {name: value for name, value in self.bot(view, seat, luck).items() if name in self.decisions}
        cuts = 0
        while faults := self._faults(view, seat, luck, plan):
            if not plan:
                return self._any_legal(view, seat, luck, faults)
            blamed = [name for name in plan if name in faults] or [list(plan)[-1]]
            amounts = {name: plan[name] for name in blamed if type(plan[name]) in (int, float) and plan[name]}
            if amounts and cuts < MOST_CUTS:
                plan |= {name: type(amount)(amount * CUT) for name, amount in amounts.items()}
                cuts += 1
            else:
                plan = {name: value for name, value in plan.items() if name not in blamed}
        return plan

    def _faults(self, view: State, seat: int, luck: Luck, plan: Decisions) -> dict[str, str]:
        try:
            Turn(self.engine, view, plan, luck, seat).check()
        except IllegalDecision as refusal:
            return refusal.errors
        return {}

    def _any_legal(self, view: State, seat: int, luck: Luck, faults: dict[str, str]) -> Decisions:
        for plan in self._single_choices():
            if not self._faults(view, seat, luck, plan):
                return plan
        reason = _("With only these decisions the bot has no legal move, and students may have none either. %s")
        raise Stuck(reason % " ".join(faults.values()))

    def _single_choices(self) -> Iterator[Decisions]:
        for variable in self.engine.decisions_shape.attributes:
            if variable.name in self.decisions:
                yield from ({variable.name: choice} for choice in variable.choices)
