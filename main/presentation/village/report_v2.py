"""What version 2 adds to a season's report."""

import math
from functools import cached_property
from typing import NamedTuple, cast

from django.utils.translation import gettext as _

from engine.contract import State
from engine.text import number
from engine.village.v2 import lake
from engine.village.v2.coefficients import Coefficients
from engine.village.v2.matters import is_about_fishing
from engine.village.v2.score import most_points
from engine.village.v2.season import Season
from engine.village.v2.series import SCORE_LABELS
from engine.village.v2.variables import Variables
from main.presentation.village.commons import bot_neighbours
from main.presentation.village.delegated import Decided, family_choices
from main.presentation.village.figures import whole_wellbeing
from main.presentation.village.report import Account, SeasonReport, account, cash_account
from main.presentation.village.resolution import resolution_of
from main.web.templating import whole


class WellbeingPart(NamedTuple):
    label: str
    before: int
    now: int
    most: float


class SeasonReportV2(SeasonReport):
    was: Variables
    v: Variables
    c: Coefficients
    season_type = Season
    has_wellbeing = True

    def __init__(self, before: State, after: State) -> None:
        super().__init__(before, after)
        self.has_neighbours = self.c.families > 1
        self.is_about_fishing = is_about_fishing(self.was, self.c)
        self.resolution = resolution_of(after)
        self.sat_out = self.has_neighbours and not self.v.health_ledgers and not self.resolution
        """The family was gone by the last season that its neighbours played."""

    @property
    def bot_neighbours(self) -> list[str]:
        return bot_neighbours(self.after)

    @property
    def breach(self) -> str:
        """What came of breaking the quota."""
        v, c = self.v, self.c
        if v.fish_over_limit < 1:
            return ""
        worth = lake.worth(v.fish_over_limit, v, c)
        figures = {"fish": whole(v.fish_over_limit), "worth": whole(worth), "fine": whole(v.fine)}
        figures["multiple"] = number(c.fine_multiple)
        told = _("You took %(fish)s fish over the quota, worth %(worth)s CFA.") % figures
        if not v.fine:
            outcome = _("You paid no fine this time.") if v.wardens_on_duty else _("No wardens were watching.")
        elif math.isclose(v.fine, c.fine_multiple * worth):
            outcome = _("The wardens fined you %(multiple)s times that: %(fine)s CFA.") % figures
        else:
            outcome = _("The fine is %(multiple)s times that, so it took all your cash: %(fine)s CFA.") % figures
        return f"{told} {outcome}"

    @cached_property
    def cash(self) -> Account:
        v = self.v
        others = {_("Keep of the oxen"): -v.oxen_spending, _("Forced sales"): v.forced_sales, _("Fine"): -v.fine}
        return cash_account(self.was, v, others)

    @cached_property
    def fund(self) -> Account:
        v = self.v
        amounts = {
            _("Upkeep of projects"): -v.upkeep_spending,
            _("Wardens"): -v.warden_spending,
            _("New projects"): -v.village_spending,
            _("Tax and fines") if v.wardens_on_duty else _("Tax from all households"): v.village_taxes,
        }
        return account(self.was.village_fund, amounts, v.village_fund)

    @cached_property
    def living(self) -> Account:
        v = self.v
        amounts = {
            _("Income"): v.income,
            _("Own food, at market prices"): v.own_food,
            _("Seed, fertilizer and fuel"): -v.supplies_spending,
            _("Interest on the loan"): -v.loan_interest,
            _("Wear in the business"): -v.business_wear,
            _("Village tax"): -v.taxes,
            _("Fine"): -v.fine,
        }
        return account(0, amounts, v.living, round)

    @property
    def living_a_person(self) -> float:
        return self.v.living / (len(self.v.people) + self.v.deaths)

    @cached_property
    def lake(self) -> Account:
        amounts = {_("Caught by the village"): -self.v.fish_taken, _("Grew back"): self.v.fish_regrown}
        return account(self.was.fish_stock, amounts, self.v.fish_stock, round)

    @cached_property
    def forest(self) -> Account:
        amounts = {_("Cut by the village"): -self.v.wood_taken, _("Grew back"): self.v.wood_regrown}
        return account(self.was.wood_stock, amounts, self.v.wood_stock, round)

    @cached_property
    def wellbeing(self) -> list[WellbeingPart]:
        before, now = whole_wellbeing(self.before["variables"]), whole_wellbeing(self.after["variables"])
        most = cast(dict[str, float], most_points(self.c))
        labels = {part: _(label) for part, label in SCORE_LABELS.items() if most[part]}
        return [WellbeingPart(label, before[part], now[part], most[part]) for part, label in labels.items()]

    @property
    def other_crops(self) -> dict[str, float]:
        return {harvest["crop"]: harvest["tonnes"] for harvest in self.v.other_crops}

    @property
    def other_fuels(self) -> list[tuple[str, float, float]]:
        burnt, left = ({one["fuel"]: one["lots"] for one in lots} for lots in (self.v.fuel_burnt, self.v.fuel_store))
        return [(fuel, burnt.get(fuel, 0), left.get(fuel, 0)) for fuel in burnt | left]

    @property
    def family_choices(self) -> list[Decided]:
        return family_choices(self.v, self.c)

    @property
    def rules_that_held(self) -> tuple[int, int, int]:
        return self.v.agreed_tax_rate, self.v.agreed_fishing_limit, self.v.agreed_wood_limit
