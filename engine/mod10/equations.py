"""The rules of Mod10, written out for readers."""

from engine.equations import step

EQUATIONS = (
    *step(
        "The first deal",
        """
        Fifteen cards go round seven piles, so the first pile has three.
            {piles} = the top 15 cards of the {deck}
            {cards_in_deck} = 52 − 15
        """,
    ),
    *step(
        "Taking a triplet",
        """
        Aces count 1, and tens and faces 10. The newest card makes a triplet with the two oldest, with the
        second-newest and the oldest, or with the two next newest.
            {valid_triplets} = those of the {current_pile} that sum to 10, 20 or 30

        A valid triplet must be taken. It goes under the deck, newest card first.
            {deck} gains the triplet that your {move} names among the {valid_triplets}
            {cards_in_deck} gains 3
            {triplets_taken} gains 1

        An emptied pile is gone for good.
            {piles_cleared} = how many of the {piles} are empty
        """,
    ),
    *step(
        "Dealing",
        """
        With no triplet to take, the top card goes to the next pile that is still there.
            {current_pile} becomes the next of the {piles}, going round
            {cards_in_deck} loses 1
            {turns} gains 1

        Skipping ahead makes every move that leaves you no real choice.
            {last_moves} = your {move}, and with {skip} every forced move after it
        """,
    ),
    *step(
        "The end",
        """
        The last card dealt is never examined.
            {outcome} = loss, if {cards_in_deck} is 0
            {outcome} = win, if {piles_cleared} is 7

        A game can be cut short.
            {outcome} = timeout, if {turns} reaches the {turn_limit}
            {outcome} = filtered, if {turns} is 7 and {piles_cleared} is below the {filter}

        The same values in the same order would go round for ever under the same choices.
            {outcome} = loop, with {detect_loops} on, if a triplet leaves one of the {positions_seen}
            {loop_length} = {turns} since that position

        The score counts piles, and a win.
            Score = {points_per_pile} × {piles_cleared}, plus {points_for_winning} if the {outcome} is a win
        """,
    ),
)
