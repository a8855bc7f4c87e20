"""The starting states that Risk ships."""

from engine.contract import Scenario

SCENARIOS = (
    Scenario("classic", "The classic four", "You and three bots, each with a secret mission."),
    Scenario(
        "short",
        "One class period",
        "The armies are already placed, and you have ten turns against two easy bots: 30, counting theirs. "
        "Hold 24 territories to win.",
        {"armies": [3] * 42, "missions": ["24-territories"]},
        {"players": 3, "opponents": ["easy"], "turn_limit": 30},
    ),
    Scenario(
        "duel",
        "A duel",
        "You and one hard bot, with no secret: the last one standing wins.",
        {"missions": ["eliminate-blue", "eliminate-red"]},
        {"players": 2, "opponents": ["hard"]},
    ),
    Scenario(
        "six",
        "A crowded world",
        "Five bots, from easy to hard, and only seven territories each.",
        {},
        {"players": 6, "opponents": ["easy", "medium", "hard", "easy", "medium"]},
    ),
)
