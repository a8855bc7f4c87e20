"""The forecast for one family among several, which cannot know what the others will do."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from engine.contract import Decisions, State
from engine.units import quantity
from engine.village.steward.plan import enough
from engine.village.stocks import SEASONS_AHEAD, Stock
from engine.village.units import LARGEST
from engine.village.v2 import lake
from engine.village.v2.forecast import ForecastV2
from engine.village.v2.matters import is_about_fishing
from engine.village.v2.season import read
from engine.village.v2.steward.family_rule import fishing_prospects
from main.presentation.village.concerns import Concern, family_concerns, losses, span
from main.presentation.village.outlook import OutlookV2, Row, heading
from main.web.templating import whole


class SharedOutlook(OutlookV2):
    def __init__(self, view: State, decisions: Decisions, forecast: ForecastV2) -> None:
        super().__init__(view, forecast)
        self.v, self.c = read(view)
        self.is_about_fishing = is_about_fishing(self.v, self.c)
        self.catch = self.f.yields["fish"]
        self.quota = forecast.trial.v.agreed_fishing_limit
        self.over_quota = max(0.0, self.catch.high - self.quota) if self.quota else 0.0
        self.an_hour = fishing_prospects(view, decisions)[1]

    def find_concerns(self) -> Iterator[Concern]:
        yield from family_concerns(self.f)
        yield from losses(self.f2)
        if self.over_quota:
            yield self._breach()
        elif not self.quota and self.f.fish_stock.is_overused and self.catch.high:
            yield _if_all_did(self.f.fish_stock, _("More than the lake can bear"))
        if self.f.wood_stock.is_overused and not self.is_about_fishing:
            yield _if_all_did(self.f.wood_stock, _("More than the forest can bear"))

    def _breach(self) -> Concern:
        c, extra = self.c, lake.worth(self.over_quota, self.v, self.c)
        if not self.f2.trial.v.wardens_on_duty:
            return Concern("warning", _("Over the quota"), _("Nobody will fine you, but every family will see it."))
        figures = {
            "worth": whole(extra),
            "chance": whole(100 * c.warden_chance),
            "fine": whole(c.fine_multiple * extra),
        }
        detail = _(
            "The extra fish sell for up to %(worth)s CFA, with a %(chance)s%% chance of a fine of up to %(fine)s."
        )
        return Concern("warning", _("You may be fined"), detail % figures)

    def rows(self) -> Iterator[Row]:
        for row in super().rows():
            is_the_familys_care = self.is_about_fishing and row.key in ("water", "health") and row.tone in ("", "good")
            if row.key not in ("lake", "forest") and not is_the_familys_care:
                yield row
        yield Row("fish", _("Your catch"), _("%s fish") % span(self.catch))

    def lake_rows(self) -> Iterator[Row]:
        """The lake after the season, by what the neighbours do."""
        v, c, own = self.v, self.c, (self.catch.low + self.catch.high) / 2
        guesses = {_("catch their quota"): self.quota} if self.quota else {}
        if not self.quota:
            guesses[_("take what it can spare")] = round(lake.fair_share(v, c))
        if v.seasons_played:
            guesses[_("fish as they last did")] = round(lake.others_last_catch(v, c))
        guesses[_("do as you do")] = round(own)
        for label, theirs in guesses.items():
            share = lake.fullness_after(v, c, own, theirs)
            figure = heading(v.fish_stock / c.fish_capacity, share)
            yield Row("lake", label, figure, "warning" if share < c.healthy_stock_share else "")

    def work(self) -> Iterator[Row]:
        for row in super().work():
            if row.key == "hours_fishing":
                yield Row(row.key, row.label, self._fishing())
            elif row.key == "hours_wood" and self.f.yields["wood"].high and not self.f.fuel.short_in:
                yield Row(row.key, row.label, _("%s t of wood") % span(self.f.yields["wood"]))
            else:
                yield row

    def _fishing(self) -> str:
        figures = {"catch": span(self.catch), "over": whole(self.over_quota)}
        if self.over_quota:
            return _("%(catch)s fish: up to %(over)s over the quota") % figures
        if self.quota and self.an_hour and self.catch.high >= self.quota:
            figures["hours"] = quantity(enough(self.quota, self.an_hour, LARGEST), "hours")
            return _("%(catch)s fish. The quota takes about %(hours)s") % figures
        return (_("%(catch)s fish, within the quota") if self.quota else _("%(catch)s fish")) % figures


def _if_all_did(stock: Stock, verdict: str) -> Concern:
    figures = {"share": round(100 * stock.shares[-1]), "seasons": quantity(SEASONS_AHEAD, "seasons")}
    return Concern(
        "warning", verdict, _("If every family kept this up, %(share)s%% would be left in %(seasons)s.") % figures
    )
