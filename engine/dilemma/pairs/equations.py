"""The rules, written out for readers."""

from engine.dilemma.equations import EQUATIONS as ALONE
from engine.equations import revised, step

EQUATIONS = revised(
    ALONE,
    {
        "You play one match": """
        Everyone at the table plays each match with a partner. Two players keep each other throughout. More take turns
        in a round robin, so that nobody meets the same partner again before meeting all the others.
            {circle} = the {seats}, in a random order
            {partners} = one for each of {match_count}, by turning {circle: that order} a place each match
        """,
        "You both choose at once": """
        You both choose at once. Your partner knows only the moves of their own matches.
            [their choice] = what {partners: your partner} chooses, having seen {matches: the match so far}
        """,
        "Out of sight": "",
    },
) + step(
    "The end of the game",
    """
    Your points are set beside those of a table that always cooperates and one that always defects.
        {all_cooperate_points} = your points if every choice had been to cooperate, with the same {slipped: flips}
        {all_defect_points} = the same, if every choice had been to defect
    """,
)
