"""The lists of a starting state, by territory and by seat."""

from engine.risk.engine import LEVELS
from engine.risk.missions import MISSIONS
from engine.risk.world import COLOURS, NAMES
from engine.text import gettext_noop
from main.presentation.slots import Slots

_PLAYERS = tuple(colour.capitalize() for colour in COLOURS)

SLOTS = {
    "owners": Slots(
        NAMES,
        gettext_noop("Give every territory an owner, or none for a random deal. The student is red."),
        {"": "–", **{str(seat): player for seat, player in enumerate(_PLAYERS)}},
    ),
    "armies": Slots(
        NAMES,
        gettext_noop("Leave all empty for the players to place their own. Otherwise an empty box is one army."),
        filler="1",
    ),
    "missions": Slots(
        _PLAYERS,
        gettext_noop("The student is red. Players see only their own until the end."),
        {"": gettext_noop("Drawn at random"), **{key: mission.describe() for key, mission in MISSIONS.items()}},
    ),
    "cards": Slots(
        _PLAYERS,
        gettext_noop("Leave all empty for no cards. Otherwise give every player a hand, with a 0 for an empty one."),
        within=Slots((gettext_noop("Infantry"), gettext_noop("Cavalry"), gettext_noop("Artillery")), "", filler="0"),
    ),
    "opponents": Slots(
        _PLAYERS[1:],
        gettext_noop("The bots that a student faces. If the last are left empty, those before them repeat."),
        {"": "–", **{level: level.capitalize() for level in LEVELS}},
    ),
}
