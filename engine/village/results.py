"""Reads what a season brought."""

from engine.contract import State
from engine.village.coefficients import Coefficients
from engine.village.people import HealthLedger
from engine.village.season import read
from engine.village.variables import Variables


def read_results(state: State) -> tuple[Variables, Coefficients]:
    """Like `read`, with the health ledgers as records too. The rules never look back at those."""
    v, c = read(state)
    v.health_ledgers = [HealthLedger.load(ledger) for ledger in state["variables"].get("health_ledgers", ())]
    return v, c
