"""The student's series of the dilemma, played in the lab."""

from engine.lab import simulate


def test_tit_for_tat_plays_unless_a_bot_is_named():
    run = simulate("dilemma", 5, seed=1, workers=1)
    assert (run.as_json()["bot"], run.fraction("level")) == ("tit-for-tat", 1)


def test_a_trace_shows_both_sides_and_what_noise_changed():
    settings = {"opponents": ["alternator"], "turns": 2, "noise": 1}
    [trace] = simulate("dilemma", bot="defector", settings=settings, trace=True, workers=1).as_json()["traces"]
    assert trace["title"] == "Game 1, defector: behind, with 3 points to tit for tat’s 4"
    assert trace["rows"] == [["alternator", 1, "C*", "D*", 0, 5], ["alternator", 2, "C*", "C*", 3, 3]]
