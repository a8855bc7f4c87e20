"""What the state editor needs to know of a game, beyond its declarations."""

from collections.abc import Mapping

from engine.contract import State


class StateAdvice:
    search_words: Mapping[str, str] = {}
    """By setting, other names under which faculty look for it, marked for translation."""
    grave_setback = ""
    """Words around a setback's name, marked for translation, if one in the first round deserves a warning.

    A death does, and a lost territory does not.
    """

    def follow_edit(self, stored: State, edited: State) -> tuple[State, list[str]]:
        """The edited state with the changes that its edit implies, and a sentence about each. Both states are valid."""
        return edited, []

    def cautions(self, start: State) -> list[str]:
        """Where the state will not do what one of its settings seems to say."""
        return []

    def likely_causes(self, start: State) -> list[str]:
        """What may explain a first round that went badly."""
        return []
