"""The lake that several families share: how full it is, the rule in force, and the catches that it makes public."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from engine.contract import State
from engine.text import number
from engine.village.v2.goods import Prices, rule_in_force
from engine.village.v2.matters import is_about_fishing
from engine.village.v2.season import read
from engine.village.v2.together import RULE_LABELS
from main.presentation.places import Place
from main.presentation.village.report import SeasonReport

NEIGHBOURS = {
    "restrained": gettext_noop("Restrained: takes only what the lake can spare"),
    "greedy": gettext_noop("Greedy: fishes every free hour, and breaks any quota"),
    "conditional": gettext_noop("Conditional: restrained until the others are not, and always under wardens"),
    "novice": gettext_noop("Novice: runs a whole household, with a beginner’s mistakes"),
    "steward": gettext_noop("Steward: runs a whole household with care"),
}
_RULES = {
    "open": gettext_noop("Each family fishes as much as it likes, and nobody sees what another catches."),
    "public": gettext_noop("Each family fishes as much as it likes, but everyone sees what each one caught."),
    "quota": gettext_noop("Everyone sees each family’s catch, but breaking the quota costs nothing."),
}


class Catch(NamedTuple):
    label: str
    fish: float
    is_you: bool
    is_over_quota: bool
    is_out: bool
    is_stand_in: bool


class Commons:
    def __init__(self, view: State, seat: int, places: Sequence[Place], label: Callable[[int], str]) -> None:
        self.v, self.c = v, c = read(view)
        self.rule = rule_in_force(v, c)
        self.is_about_fishing = is_about_fishing(v, c)
        self.is_over = v.seasons_played >= c.game_length
        self.full = SeasonReport.percentage(v.fish_stock, c.fish_capacity)
        self.was_full = SeasonReport.percentage(v.fish_stock - v.fish_regrown + v.fish_taken, c.fish_capacity)
        self.is_healthy = self.full >= 100 * c.healthy_stock_share
        self.rule_name = _(RULE_LABELS[self.rule])
        self.is_new_rule = 0 < c.commons_rule_from == v.seasons_played
        is_coming = c.commons_rule != self.rule and c.commons_rule_from < c.game_length
        self.coming_rule = _(RULE_LABELS[c.commons_rule]) if is_coming else ""
        stand_ins = {place.number for place in places if place.is_stand_in}
        self.was_stood_in = seat in stand_ins
        self.catches = [
            Catch(label(at), fish, at == seat, 0 < v.agreed_fishing_limit < fish, at in v.families_out, at in stand_ins)
            for at, fish in enumerate(v.catches)
        ]
        self.largest_catch = max([1, v.agreed_fishing_limit, *v.catches])

    @property
    def rule_in_words(self) -> str:
        v, c = self.v, self.c
        if self.rule != "wardens":
            return _(_RULES[self.rule])
        if v.village_fund - Prices(v, c).upkeep < c.warden_cost:
            return _("The fund cannot pay the wardens this season, so breaking the quota costs nothing.")
        return _(
            "A family that breaks the quota has a %(chance)s%% chance of a fine: "
            "%(multiple)s times what its extra fish would sell for, or all its cash if that is less."
        ) % {"chance": number(100 * c.warden_chance), "multiple": number(c.fine_multiple)}


def bot_neighbours(view: State) -> list[str]:
    """Who played the other seats of a game that a student played alone, from the second seat on."""
    names = view["coefficients"]["neighbour_bots"]
    return [_(NEIGHBOURS[names[at % len(names)]]) for at in range(view["coefficients"]["families"] - 1)]
