"""Restricts a bot to the decisions that students control."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from engine.contract import Bot, Decisions, Engine, State
from engine.faults import Faults, IllegalDecision
from engine.lab.errors import LabError
from engine.luck import Luck
from engine.text import gettext as _

MOST_CUTS = 6
CUT = 0.85


class Stuck(LabError):
    """The permitted decisions give the bot no legal move."""


def restricted(engine: Engine, bot: Bot, decisions: Collection[str] | None) -> Bot:
    """The bot, making only these decisions. With all of them, or None, it is unchanged, so that a kernel knows it."""
    if decisions is None or set(engine.decisions) <= set(decisions):
        return bot
    return RestrictedBot(engine, bot, decisions)


@dataclass(frozen=True)
class RestrictedBot:
    engine: Engine
    bot: Bot
    decisions: Collection[str]

    def __call__(self, view: State, seat: int, luck: Luck) -> Decisions:
        """What is left of a plan may be illegal. Amounts at fault are then cut, and failing that given up."""
        plan = {name: value for name, value in self.bot(view, seat, luck).items() if name in self.decisions}
        state, cuts = self._with_defaults(view), 0
        while faults := self._faults(state, seat, plan):
            if not plan:
                return self._any_legal(state, seat, faults)
            blamed = [name for name in plan if name in faults] or [list(plan)[-1]]
            amounts = {name: plan[name] for name in blamed if type(plan[name]) in (int, float) and plan[name]}
            if amounts and cuts < MOST_CUTS:
                plan |= {name: type(amount)(amount * CUT) for name, amount in amounts.items()}
                cuts += 1
            else:
                plan = {name: value for name, value in plan.items() if name not in blamed}
        return plan

    def _with_defaults(self, view: State) -> State:
        """The rules expect a whole state. Defaults stand in for what is hidden, so the bot learns nothing from them."""
        return {
            part.name: {
                one.name: one.fresh_default()
                for one in part.attributes
                if one.name not in view[part.name] and not one.optional
            }
            | view[part.name]
            for part in self.engine.state_shape.attributes
        }

    def _faults(self, state: State, seat: int, plan: Decisions) -> dict[str, str]:
        """Unlike `Turn.check`, it does not ask whose turn it is, which may depend on hidden variables."""
        faults = Faults()
        self.engine.settle(state, seat, self.engine.decisions_shape.clean(plan, "", faults), faults)
        return IllegalDecision(faults).errors if faults else {}

    def _any_legal(self, state: State, seat: int, faults: dict[str, str]) -> Decisions:
        for plan in self._single_choices():
            if not self._faults(state, seat, plan):
                return plan
        reason = _("With only these decisions the bot has no legal move, and students may have none either. %s")
        raise Stuck(reason % " ".join(faults.values()))

    def _single_choices(self) -> Iterator[Decisions]:
        for variable in self.engine.decisions_shape.attributes:
            if variable.name in self.decisions:
                yield from ({variable.name: choice} for choice in variable.choices)


# Their released names.
held, Held = restricted, RestrictedBot
