"""The rules of Risk, written out for readers."""

from engine.equations import step

EQUATIONS = (
    *step(
        "The set-up",
        """
        The territories are dealt evenly, with one army each, and everyone draws a secret mission.
            {owners} = 42 territories, shuffled among the {players}
            {missions} = one card for each of the {players}

        Players place single armies in turn. Bots fill every seat but the first.
            {reserves} = 40, 35, 30, 25 or 20 for 2 to 6 {players}, less the territories dealt
            {current} becomes the next seat, which is yours or that of one of the {opponents}
        """,
    ),
    *step(
        "Reinforcing",
        """
        A continent held whole gives a bonus: Asia 7, Europe and North America 5, Africa 3, the other two 2.
            [territories held] = how many of the {owners} are you
            {reserves} = [territories held] / 3 rounded down, and at least 3, plus the bonuses

        Three cards may be turned in, and must be with five in hand.
            {reserves} gains 4 for infantry, 6 for cavalry, 8 for artillery or 10 for a mixed {card_set}
            {cards} loses the {card_set}

        New armies go on any territory of your own.
            {armies} gains the {amount} on the {target}
            {reserves} loses the {amount}
        """,
    ),
    *step(
        "Attacking",
        """
        The attacker rolls up to three dice and the defender up to two. One army must stay behind.
            [attack dice] = the {amount} sent from the {source}, and at most 3
            [defence dice] = the {armies} on the {target}, and at most 2

        Highest meets highest and second meets second. Ties go to the defender.
            {armies} loses 1 on the weaker side of each pair of [attack dice] and [defence dice]

        When the last defender falls, the surviving attackers move in.
            {owners} becomes you on the {target}
            {conquered} = yes

        An eliminated player’s cards go to the conqueror.
            {cards} gains the hand of a player who is no longer among the {owners}
        """,
    ),
    *step(
        "Ending a turn",
        """
        Once a turn, armies may move to a neighbouring territory of your own.
            {armies} gains the {amount} on the {target}, taken from the {source}

        A turn with a conquest earns one card of a random kind.
            {cards} gains 1, if {conquered}
            {turns} gains 1

        Missions are checked after each turn, starting with the player who moved.
            {winner} = the first living player who holds the world or has done their one of the {missions}
            {phase} = over, if there is a {winner} or {turns} reaches the {turn_limit}

        The score counts territories, the mission and a win.
            [mission progress] = how much of your one of the {missions} is done, from 0 to 1
            Score = {points_per_territory} × [territories held] + {points_for_mission} × [mission progress],
            plus {points_for_winning} if you are the {winner}
        """,
    ),
)
