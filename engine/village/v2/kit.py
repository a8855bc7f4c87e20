"""How the lab plays version 2: as it does version 1, wherever one family makes all its own decisions."""

from collections.abc import Callable

from engine.contract import Bot, State
from engine.luck import Luck
from engine.village.kit import VillageKit
from engine.village.v2.rules import try_season
from engine.village.v2.steward import Steward


class VillageV2Kit(VillageKit):
    def shortcut(self, start: State, bot: Bot) -> Callable[[State, Luck], State] | None:
        coefficients = start["coefficients"]
        if type(bot) is not Steward or coefficients["families"] > 1 or coefficients["left_to_family"]:
            return None
        return lambda state, luck: try_season(state, bot(state, 0, luck), luck).to_state()
