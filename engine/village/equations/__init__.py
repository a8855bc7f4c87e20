"""The village's rules for readers, in the order of `rules.play_season`. `engine.equations` explains the marks.

Tests play seasons and compare what each step's code reads and writes with what its equations name.
"""

from engine.village.equations import closing, common, home, limits, livelihood, opening

EQUATIONS = (
    *limits.DECISIONS,
    *opening.PAY,
    *opening.EACH_PERSON,
    *opening.PROJECTS,
    *opening.FREE_NETS,
    *opening.RAIN,
    *opening.VILLAGERS,
    *livelihood.WORK,
    *livelihood.BANK,
    *livelihood.LAKE_AND_FOREST,
    *home.EAT,
    *home.BIRTH,
    *home.COOK,
    *home.DRINK,
    *home.DEATHS,
    *closing.SELL,
    *closing.TIME,
    *closing.SCORE,
    *closing.SUBSIDIES,
    *closing.WARNINGS,
    *closing.ENDING,
    *common.QUANTITIES,
)
