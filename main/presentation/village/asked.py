"""Which parts of a plan the form asks for: those in the game's UserInput that are not left to the family."""

from collections.abc import Collection

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from engine.village.goods import Prices
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.matters import MATTER_OF_DECISION, MATTER_OF_PLAN_PART, Matter, matter_of_item

_NAMES: dict[Matter, str] = {
    "fishing": gettext_noop("fishing"),
    "other_work": gettext_noop("other work"),
    "crops": gettext_noop("crops"),
    "farm_supplies": gettext_noop("seeds and fertilizer"),
    "fishing_gear": gettext_noop("fishing gear"),
    "equipment": gettext_noop("equipment"),
    "nets": gettext_noop("bednets"),
    "fuel": gettext_noop("fuel"),
    "food": gettext_noop("buying food"),
    "doctor": gettext_noop("the doctor"),
    "school": gettext_noop("school"),
    "rest": gettext_noop("rest"),
    "child": gettext_noop("having a child"),
    "business": gettext_noop("the business"),
    "loans": gettext_noop("loans"),
    "tax": gettext_noop("tax"),
    "fishing_limit": gettext_noop("the fishing limit"),
    "wood_limit": gettext_noop("the wood limit"),
    "projects": gettext_noop("projects"),
}
"""As they read inside a sentence."""


class Asked:
    def __init__(self, prices: Prices, allowed: Collection[str]) -> None:
        self.prices, self.allowed = prices, allowed
        c, played = prices.c, prices.v.seasons_played
        until = {one["matter"]: one["seasons"] for one in c.left_to_family} if isinstance(c, Coefficients) else {}
        self.left: list[Matter] = [matter for matter, seasons in until.items() if not 0 < seasons <= played]
        self.new: list[Matter] = [matter for matter, seasons in until.items() if 0 < seasons == played]
        self.handed_over = [_(_NAMES[matter]) for matter in self.new]
        self.coming = [_(_NAMES[matter]) for matter, seasons in until.items() if seasons == played + 1 < c.game_length]
        self.fields = {name for name in allowed if MATTER_OF_DECISION.get(name) not in self.left}
        """The decisions, and the parts of each person's plan."""
        if "family_plan" in allowed:
            self.fields |= {part for part, matter in MATTER_OF_PLAN_PART.items() if matter not in self.left}

    @property
    def left_in_words(self) -> list[str]:
        return [_(_NAMES[matter]) for matter in self.left]

    def trades_in(self, item: str) -> bool:
        return not self.left or matter_of_item(self.prices, item) not in self.left
