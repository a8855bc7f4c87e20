"""The village's ready goals."""

from dataclasses import replace

from engine.text import gettext_noop
from main.presentation.goals import Grading, ReadyGoal

GRADING_V2 = Grading(
    goals=(
        ReadyGoal("everyone-survives", gettext_noop("Everyone survives"), "len(after.departed) == 0"),
        ReadyGoal(
            "lake-above-half",
            gettext_noop("The lake stays above half"),
            "after.fish_stock >= coefficients.fish_capacity / 2",
            "throughout",
        ),
        ReadyGoal(
            "forest-above-half",
            gettext_noop("The forest stays above half"),
            "after.wood_stock >= coefficients.forest_capacity / 2",
            "throughout",
        ),
        ReadyGoal(
            "healthy",
            gettext_noop("Nobody’s health falls below 50"),
            "not after.died and min(after.people.health) >= 50",
            "throughout",
        ),
        ReadyGoal(
            "no-debt", gettext_noop("The family ends free of debt"), "after.loan_balance < 1 and after.cash >= 0"
        ),
        ReadyGoal(
            "builds", gettext_noop("The village builds something"), "len(after.built) > len(before.built)", "once"
        ),
    ),
    failures=("died", "debt"),
    weak_bot="idle",
)
GRADING = replace(GRADING_V2, score_multiplies=True)
