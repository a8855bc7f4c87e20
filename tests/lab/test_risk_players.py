"""The library's players in the lab."""

import runpy
from importlib.resources import files

import pytest

from engine.lab import LabError, simulate, tournament

SOURCE = """
class Homebody:
    def reinforce(self, situation):
        return situation.board.territories(situation.seat)[0], situation.to_place

    def attack(self, situation):
        return None

    fortify = turn_in_cards = attack

class Half:
    def attack(self, situation):
        return None
"""
SHORT = {"opponents": "random", "settings": {"turn_limit": 4}, "seed": 1, "workers": 1}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "mine.py").write_text(SOURCE)
    return str(tmp_path / "mine.py")


def test_a_player_plays_alike_as_an_object_a_class_or_a_class_in_a_file(file):
    homebody = runpy.run_path(file)["Homebody"]
    runs = [simulate("risk", 1, bot=bot, **SHORT).as_json() for bot in (homebody(), homebody, f"{file}:Homebody")]
    assert runs[0]["score"] == runs[1]["score"] == runs[2]["score"]
    assert (runs[2]["bot"], runs[2]["games"]) == ("Homebody", 1)


def test_a_class_that_is_no_player_is_told_what_it_lacks(file):
    with pytest.raises(LabError, match="Half is not a player: it lacks reinforce, turn_in_cards, fortify"):
        simulate("risk", 1, bot=f"{file}:Half", **SHORT)


def test_a_file_named_like_a_shipped_bot_is_told_from_it():
    saved = str(files("engine.risk") / "champions" / "linear.json")
    ladder = tournament("risk", [saved, "linear", "random", "champion"], games=1, seed=1, workers=1)
    assert {row["bot"] for row in ladder.as_json()["ranking"]} > {"linear.json", "linear"}
