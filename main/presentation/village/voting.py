"""The vote that opens a season of several families: its form and its forecast."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from engine.contract import Decisions, State
from engine.units import quantity
from engine.village.steward.plan import enough
from engine.village.units import LARGEST
from engine.village.v2 import lake
from engine.village.v2.goods import Prices
from engine.village.v2.season import read
from engine.village.v2.steward.family_rule import fishing_prospects
from main.presentation.base import Draft
from main.presentation.village.asked import Asked
from main.presentation.village.concerns import NEARLY_EMPTY, Concern
from main.presentation.village.form import Form
from main.presentation.village.offers import Offers
from main.presentation.village.outlook import Row, heading


def starting_ballot(asked: Asked) -> Decisions:
    """The family's last proposals. A project has to be chosen anew."""
    return {name: getattr(asked.prices.v, name) for name in asked.fields - {"build"}}


class VoteForm(Form):
    is_vote = True

    def __init__(self, view: State, asked: Asked, draft: Draft, worth: dict[str, str]) -> None:
        super().__init__(2, asked, draft, starting_ballot(asked))
        v, c = read(view)
        self.projects = Offers(asked, worth).projects()
        self.can_spare, self.lasting = (
            int(min(share(v, c), LARGEST)) for share in (lake.fair_share, lake.lasting_share)
        )


class VoteOutlook:
    """What a ballot would bring if it carried, and if every family kept to it."""

    is_vote = True
    is_risky = False

    def __init__(self, view: State, ballot: Decisions) -> None:
        self.view, self.ballot = view, ballot
        self.v, self.c = read(view)
        self.quota: int = ballot.get("fishing_limit", 0)
        self.lake_now = self.v.fish_stock / self.c.fish_capacity
        self.lake_next = lake.fullness_after(self.v, self.c, self.quota, self.quota)
        self.concerns = list(self._concerns())
        ready = _("Your quota: %s") % quantity(self.quota, "fish") if self.quota else _("Ready to vote")
        self.verdict = self.concerns[0] if self.concerns else Concern("good", ready)

    def _concerns(self) -> Iterator[Concern]:
        if not self.quota and "fishing_limit" in self.ballot:
            yield Concern("warning", _("No quota"), _("Each family could then take as much as it likes."))
        elif self.quota and self.lake_next < min(self.lake_now, self.c.healthy_stock_share):
            detail = _("If every family caught that much, the lake would be left unhealthy.")
            yield Concern("critical" if self.lake_next < NEARLY_EMPTY else "warning", _("Too high a quota"), detail)

    def rows(self) -> Iterator[Row]:
        v, c, prices = self.v, self.c, Prices(self.v, self.c)
        if self.quota:
            yield Row("lake", _("Lake"), heading(self.lake_now, self.lake_next))
            yield Row("cash", _("The quota sells for"), quantity(round(lake.worth(self.quota, v, c)), "CFA"))
            free, an_hour = fishing_prospects(self.view, {})
            hours = enough(self.quota, an_hour, free + 1) if an_hour else free + 1
            needs = quantity(hours, "hours") if hours <= free else _("over %s") % quantity(free, "hours")
            yield Row("hours", _("With your gear, it takes"), needs)
        if "tax_rate" in self.ballot and v.seasons_played:
            own = self.ballot["tax_rate"] / 100 * max(0.0, v.income)
            yield Row("tax", _("Your tax, on last season’s income"), quantity(round(own), "CFA"))
        if "build" in self.ballot:
            left = prices.fund_to_spend - sum(map(prices.project, self.ballot["build"]))
            yield Row("fund", _("Left in the fund"), quantity(max(0, int(left)), "CFA"))
