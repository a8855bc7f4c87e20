from main.models.configurations import Configuration, Event, UserInput, Variable
from main.models.courses import CourseSection, Offering
from main.models.games import Game, Rulebook, State

__all__ = ["Configuration", "CourseSection", "Event", "Game", "Offering", "Rulebook", "State", "UserInput", "Variable"]
