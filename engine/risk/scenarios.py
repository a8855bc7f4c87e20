"""The starting states that Risk ships."""

from engine.contract import Scenario

SCENARIOS = (
    Scenario(
        "classic",
        "The classic four",
        "You and three bots, each with a secret mission.",
        live_description="Every player at your table has a secret mission. Finish yours first.",
        live_name="Secret missions",
    ),
    Scenario(
        "short",
        "One class period",
        "The armies are already placed, and you have ten turns against two easy bots: 30, counting theirs. "
        "Hold 24 territories to win.",
        {"armies": [3] * 42, "missions": ["24-territories"]},
        {"players": 3, "opponents": ["easy"], "turn_limit": 30},
        live_description="The armies are already placed, and everyone has ten turns. Hold 24 territories to win.",
    ),
    Scenario(
        "duel",
        "A duel",
        "You and one hard bot, with no secret: the last one standing wins.",
        {"missions": ["eliminate-blue", "eliminate-red"]},
        {"players": 2, "opponents": ["hard"]},
        live_description="You and one rival, with no secret: the last one standing wins.",
    ),
    Scenario(
        "six",
        "A crowded world",
        "Five bots, from easy to hard, and only seven territories each.",
        {},
        {"players": 6, "opponents": ["easy", "medium", "hard", "easy", "medium"]},
        live_description="There is little room for anyone, and every player has a secret mission.",
    ),
)
