"""What the state editor needs to know of a game, beyond its declarations."""

from collections.abc import Mapping

from engine.contract import State
from main.presentation.choices import Choices, Table
from main.presentation.delegation import Delegation


class StateAdvice:
    search_words: Mapping[str, str] = {}
    """By setting, other names under which faculty look for it, marked for translation."""
    grave_setback = ""
    """Words around a setback's name, marked for translation, if one in the first round deserves a warning.

    A death does, and a lost territory does not.
    """
    delegation: Delegation | None = None
    """How the engine's own rule can decide in the students' place, if it can."""
    without_delegation = ""
    """Otherwise, what the terms form adds about a decision that is taken from students, marked for translation."""
    tables: Mapping[str, Table] = {}
    """By setting, the lists that the editor shows as tables."""
    additions: Mapping[str, str] = {}
    """By a list's path, as in `choices`, words for the button that adds an entry, marked for translation."""

    def choices(self) -> Mapping[str, Choices]:
        """By a field's path in the editor, without places in lists: `custom_crops.effects.on`."""
        return {}

    def follow_edit(self, stored: State, edited: State) -> tuple[State, list[str]]:
        """The edited state with the changes that its edit implies, and a sentence about each. Both states are valid."""
        return edited, []

    def cautions(self, start: State) -> list[str]:
        """Where the state will not do what one of its settings seems to say."""
        return []

    def likely_causes(self, start: State) -> list[str]:
        """What may explain a first round that went badly."""
        return []
