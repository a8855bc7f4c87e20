"""Risk with secret missions: a library for notebooks, and an engine on the same rules."""

from engine.risk.board import Board, Move
from engine.risk.cards import Cards
from engine.risk.engine import Risk
from engine.risk.game import Game
from engine.risk.missions import Mission
from engine.risk.odds import battle_odds, conquest_chance, roll_odds
from engine.risk.players import Player, Situation, as_bot
from engine.risk.world import COLOURS, CONTINENTS, TERRITORIES, IllegalMove

__all__ = [
    "COLOURS",
    "CONTINENTS",
    "TERRITORIES",
    "Board",
    "Cards",
    "Game",
    "IllegalMove",
    "Mission",
    "Move",
    "Player",
    "Risk",
    "Situation",
    "as_bot",
    "battle_odds",
    "conquest_chance",
    "roll_odds",
]
