"""The starting states. Students read the descriptions, so these say nothing of the opponents."""

from engine.contract import Scenario

SCENARIOS = (
    Scenario(
        "default",
        "Four strangers",
        "Ten turns against each of four strangers. Work out what each one responds to, and score all you can.",
        live_description="Four matches of ten turns. Work out what your partner responds to, and score all you can.",
        live_name="Four matches",
    ),
    Scenario(
        "no-last-turn",
        "No last turn",
        "Nobody knows when a match will end. Does a betrayal still pay when there may always be another turn?",
        {"opponents": ["grudger", "tit-for-tat", "tit-for-two-tats", "prober", "surprise"]},
        {"turns": 5, "continuation": 0.8},
    ),
    Scenario(
        "crossed-wires",
        "Crossed wires",
        "One move in ten comes out as its opposite, yours and theirs. Was that a betrayal, or an accident?",
        {"opponents": ["tit-for-tat", "suspicious-tit-for-tat", "generous-tit-for-tat", "joss"]},
        {"turns": 12, "continuation": 0.7, "noise": 0.1},
    ),
    Scenario(
        "long-game",
        "The long game",
        "Three longer matches. Is it better to outscore the player across the table, or to score well?",
        {"opponents": ["extortioner", "joss", "surprise"]},
        {"turns": 18, "continuation": 0.7},
    ),
    Scenario(
        "high-stakes",
        "High stakes",
        "A lone defector gets 9 points, so taking turns to defect beats cooperating. Can you arrange it without words?",
        {"opponents": ["suspicious-tit-for-tat", "tit-for-tat", "generous-tit-for-tat", "tit-for-two-tats"]},
        {"turns": 8, "continuation": 0.6, "temptation": 9},
    ),
)
