"""Version 2's rules for readers, in the order of `rules.STEPS`. What is as in version 1 takes version 1's text."""

from engine.village.equations import closing as classic_closing
from engine.village.equations import home as classic_home
from engine.village.equations import opening as classic_opening
from engine.village.v2.equations import closing, livelihood, opening

EQUATIONS = (
    *opening.DECISIONS,
    *opening.COSTS,
    *opening.PAY,
    *opening.EACH_PERSON,
    *opening.VOTE,
    *opening.RUNNING_COSTS,
    *opening.PROJECTS,
    *classic_opening.FREE_NETS,
    *classic_opening.RAIN,
    *opening.VILLAGERS,
    *livelihood.WORK,
    *livelihood.LAKE_AND_FOREST,
    *livelihood.BANK,
    *livelihood.EAT,
    *classic_home.BIRTH,
    *livelihood.COOK,
    *classic_home.DRINK,
    *classic_home.DEATHS,
    *closing.SELL,
    *closing.NEXT_LOAN,
    *closing.WELLBEING,
    *classic_closing.TIME,
    *closing.SUBSIDIES,
    *classic_closing.WARNINGS,
    *closing.ENDING,
    *closing.QUANTITIES,
)
