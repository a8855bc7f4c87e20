"""Choosing benchmarks. None is really timed here."""

import pytest

from benchmarks import __main__ as command
from benchmarks import risk_speed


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
