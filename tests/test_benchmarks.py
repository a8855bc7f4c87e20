"""Choosing benchmarks. None is really timed here."""

import pytest

from benchmarks import __main__ as command
from benchmarks import lessons, risk_speed
from benchmarks.lessons.games import Finding
from benchmarks.load.live.__main__ import largest


@pytest.mark.parametrize(("name", "is_met", "status"), [("risk", True, 0), ("risk_speed", False, 1)])
def test_a_named_benchmark_decides_the_status(monkeypatch, name, is_met, status):
    monkeypatch.setattr(risk_speed, "main", lambda: is_met)
    assert command.main([name]) == status


def test_an_unknown_name_is_told_the_speed_modules(capsys):
    with pytest.raises(SystemExit):
        command.main(["fitness"])
    offered = capsys.readouterr().err.partition("Choose from:")[2]
    assert "risk," in offered
    assert "fitness" not in offered


@pytest.mark.parametrize(("holds", "verdict", "status"), [(True, "Yes", 0), (False, "No", 1)])
def test_the_lessons_get_their_games_and_decide_the_status(monkeypatch, capsys, holds, verdict, status):
    monkeypatch.setattr(lessons, "LESSONS", {"one": lambda games: [Finding("Claim", f"{games} games", "goal", holds)]})
    assert command.main(["lessons", "--games", "7"]) == status
    assert f"| Claim | 7 games | goal | {verdict} |" in capsys.readouterr().out


@pytest.mark.parametrize("arguments", ["lessons --games 0", "risk --games 5"])
def test_games_are_for_the_lessons_alone(capsys, arguments):
    with pytest.raises(SystemExit):
        command.main(arguments.split())
    assert "--games must be at least 1" in capsys.readouterr().err


@pytest.mark.parametrize(("limit", "found"), [(1000, 975), (299, 262), (10, 0)])
def test_the_search_for_the_largest_room_gives_one_that_held(limit, found):
    assert largest(lambda size: size <= limit, 300, within=50) == found
