"""What to tell a student whose form was for a step that has closed."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from main.live.seat import LiveSeat
from main.presentation import presenter_for
from main.presentation.base import Submission

STEPS_LOOKED_AT = 20


class Outcome(NamedTuple):
    words: str
    was_played: bool = False
    """The very same plan had arrived in time."""


def what_became_of(live: LiveSeat, step: int, submission: Submission, was_sent: bool) -> Outcome:
    """`was_sent` is false for a form that the student was still filling in."""
    # A step without moves only changed a rule.
    since = live.match.steps.filter(number__gt=step).order_by("number").values_list("number", "moves")[:STEPS_LOOKED_AT]
    number, moves = next((one for one in since if one[1]), (0, []))
    maker = next((move["by"] for move in moves if move["seat"] == live.game.seat), None)
    if maker == "student":
        if (plan := live.plan_for(number - 1)) and plan.typed == submission.typed:
            return Outcome(_("That had arrived already, and it was played."), was_played=True)
        if was_sent:
            return Outcome(_("That arrived too late. What you had sent before it was played."))
        return Outcome(_("Your last changes had not been sent. What you had sent before them was played."))
    if maker and was_sent:
        return Outcome(_("That arrived too late, so a stand-in played for you."))
    if maker:
        return Outcome(_("You had not sent your plan in time, so a stand-in played for you."))
    if live.is_over:
        return Outcome(_("The game ended before that could be played."))
    if not moves and step < live.match.step:
        return Outcome(_("Your instructor has changed the rules. Nothing was played: check your plan, and send it."))
    return Outcome(_("That form was not for this turn, so nothing was played."))


def has_same_form(live: LiveSeat, step: int) -> bool:
    """Whether what was typed for that step fits this one. A vote does not fit the plan that follows it."""
    engine = live.rules.engine
    if not (live.can_decide and live.plans_wait) or presenter_for(engine).has_quick_turns:
        return False
    then = live.match.steps.filter(number=step).values_list("data", flat=True).first()
    if then is None:
        return False
    presenter, earlier = presenter_for(engine, live.game), engine.view(then, live.game.seat)
    stages = {(engine.is_mid_round(view), presenter.submit_label(view)) for view in (earlier, live.view)}
    return len(stages) == 1
