"""The rules, written out for readers."""

from engine.equations import step

EQUATIONS = (
    *step(
        "The series",
        """
        You play one match against each opponent. They are named only when the series is over.
            {match_count} = the number of {opponents}
            {secrets.opponent: the order of opponents} = {opponents}, in a random order if {shuffled: shuffled}
        """,
    ),
    *step(
        "Moves",
        """
        You both choose at once. Your opponent follows a rule, and knows only the moves of this match.
            [their choice] = the rule of {secrets.opponent: this opponent}, applied to {matches: the match so far}

        Noise can turn either choice into its opposite. Each of you sees only what came out of the other's.
            {slipped} = yes, with probability {noise}
            {my_move} = {move}, or its opposite if {slipped: flipped}
            {their_move} = [their choice], or its opposite with probability {noise}
            {matches} gains {my_move} and {their_move}
        """,
    ),
    *step(
        "Points",
        """
        The two moves decide what each of you scores.
            {payoff} = {reward} if {my_move} and {their_move} are both to cooperate,
            {punishment} if both are to defect,
            {temptation} if only you defect, and {sucker} if only they do
            {their_payoff} = the same, from their side

        Points add up over the whole series.
            {points} gains {payoff}
            {their_points} gains {their_payoff}
            {turns_played} gains 1

        Out of sight, tit for tat meets the same opponents with the same luck. You are compared with it at the end.
            {tit_for_tat_points} gains the payoff for copying {secrets.tit_for_tat_replies: the last move it met}
        """,
    ),
    *step(
        "The end of a match",
        """
        A match lasts a set number of turns, and may then go on by chance, for at most 1,000 more.
            {match_ended} = no before {turns}, and from then on yes with probability 1 − {continuation}
            {matches_played} gains 1 if {match_ended}
        """,
    ),
)
