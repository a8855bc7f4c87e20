"""The iterated prisoner's dilemma: small functions that compose, and an engine made of them."""

from engine.dilemma.bots import Player
from engine.dilemma.families import Machine, MemoryOne, Mood, extortion
from engine.dilemma.game import Dilemma
from engine.dilemma.matches import Match, match, ranking, round_robin, turn
from engine.dilemma.moves import C, Chance, D, History, Move, Strategy, history
from engine.dilemma.scoring import Payoffs, score
from engine.dilemma.strategies import STRATEGIES, describe

__all__ = [
    "STRATEGIES",
    "C",
    "Chance",
    "D",
    "Dilemma",
    "History",
    "Machine",
    "Match",
    "MemoryOne",
    "Mood",
    "Move",
    "Payoffs",
    "Player",
    "Strategy",
    "describe",
    "extortion",
    "history",
    "match",
    "ranking",
    "round_robin",
    "score",
    "turn",
]
