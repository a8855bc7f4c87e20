"""The dilemma between classmates: a table plays in pairs, and changes partners between matches."""

from engine.dilemma.pairs.game import Pairs

__all__ = ["Pairs"]
