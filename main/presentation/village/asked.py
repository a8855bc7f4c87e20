"""Which parts of a plan the form asks for: those in the game's UserInput that are the player's to decide now."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from engine.village.goods import Prices
from engine.village.v2 import meeting
from engine.village.v2.goods import Prices as PricesV2
from engine.village.v2.matters import (
    MATTER_LABELS,
    MATTER_OF_DECISION,
    MATTER_OF_PLAN_PART,
    Matter,
    left_to_family,
    matter_of_item,
)


class Asked:
    def __init__(self, prices: Prices, allowed: Collection[str]) -> None:
        self.prices, self.allowed = prices, allowed
        self.left: list[Matter] = []
        self.new: list[Matter] = []
        self.coming: list[str] = []
        self.is_vote = False
        names = set(allowed)
        if isinstance(prices, PricesV2):
            v, c, played = prices.v, prices.c, prices.v.seasons_played
            self.left = left_to_family(v, c)
            self.new = [one["matter"] for one in c.left_to_family if 0 < one["seasons"] == played]
            next_up = (one["matter"] for one in c.left_to_family if one["seasons"] == played + 1 < c.game_length)
            self.coming = list(map(_in_a_sentence, next_up))
            if c.families > 1:
                motions = meeting.motions(v, c)
                self.is_vote = bool(motions) and not v.resolution
                names = names.intersection(motions) if self.is_vote else names.difference(motions)
        self.handed_over = list(map(_in_a_sentence, self.new))
        self.fields = {name for name in names if MATTER_OF_DECISION.get(name) not in self.left}
        """The decisions, and the parts of each person's plan."""
        if "family_plan" in names:
            self.fields |= {part for part, matter in MATTER_OF_PLAN_PART.items() if matter not in self.left}

    @property
    def left_in_words(self) -> list[str]:
        return list(map(_in_a_sentence, self.left))

    def trades_in(self, item: str) -> bool:
        return not self.left or matter_of_item(self.prices, item) not in self.left


def _in_a_sentence(matter: Matter) -> str:
    label = _(MATTER_LABELS[matter])
    return label[0].lower() + label[1:]
