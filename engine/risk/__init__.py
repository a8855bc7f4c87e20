"""Risk with secret missions: a library for notebooks, and an engine on the same rules."""

from engine.risk.board import Board
from engine.risk.cards import Cards
from engine.risk.engine import Risk
from engine.risk.missions import Mission
from engine.risk.world import IllegalMove

__all__ = ["Board", "Cards", "IllegalMove", "Mission", "Risk"]
