"""The figures of a season's report, in whole numbers that add up exactly. Each is worked out when a page asks."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import ClassVar, NamedTuple

from django.utils.translation import gettext as _

from engine.contract import State
from engine.village.people import HealthLedger, mean_health
from engine.village.score import whole_parts
from engine.village.season import Season
from engine.village.units import LARGEST
from engine.village.variables import Variables
from main.presentation.village.delegated import Decided
from main.presentation.village.resolution import Resolved
from main.web.rounding import held, round_to_total


class Line(NamedTuple):
    label: str
    amount: int


class Account(NamedTuple):
    opening: int
    lines: list[Line]
    """Those that are not zero. With `opening`, they add up to `closing`."""
    closing: int


class HealthAccount(NamedTuple):
    ledger: HealthLedger
    account: Account


class SeasonReport:
    season_type: ClassVar[type[Season]] = Season
    has_wellbeing = False
    has_neighbours = False
    resolution: Sequence[Resolved] = ()
    """If the step was only a vote, its result."""

    def __init__(self, before: State, after: State) -> None:
        self.before, self.after = before, after
        self.was, self.c = self.season_type.read(before)
        self.v = self.season_type.read(after)[0]
        ledgers = after["variables"].get("health_ledgers", ())
        self.v.health_ledgers = list(map(self.season_type.ledger_type.load, ledgers))

    @cached_property
    def cash(self) -> Account:
        return cash_account(self.was, self.v)

    @cached_property
    def fund(self) -> Account:
        amounts = {_("Projects"): -self.v.village_spending, _("Tax from all households"): self.v.village_taxes}
        return account(self.was.village_fund, amounts, self.v.village_fund)

    @cached_property
    def loan(self) -> Account:
        was, v = self.was, self.v
        amounts = {
            _("Borrowed"): v.borrow,
            _("Interest"): was.loan_balance * was.loan_rate / 100,
            _("Paid in cash"): v.loan_paid_from_capital - v.loan_payment,
            _("Repaid from capital"): -v.loan_paid_from_capital,
        }
        return account(was.loan_balance, amounts, v.loan_balance, round)

    @cached_property
    def business(self) -> Account:
        was, v = self.was, self.v
        amounts = {
            _("Wear"): -self.c.business_depreciation * was.business_capital,
            _("Put in"): v.business_investment,
            _("Taken by the bank"): -v.loan_paid_from_capital,
        }
        return account(was.business_capital, amounts, v.business_capital)

    @cached_property
    def points(self) -> dict[str, int]:
        earlier, now = whole_parts(self.before["variables"]), whole_parts(self.after["variables"])
        return {part: now[part] - earlier[part] for part in now}

    @cached_property
    def health(self) -> list[HealthAccount]:
        return [HealthAccount(ledger, health_account(ledger)) for ledger in self.v.health_ledgers]

    @staticmethod
    def percentage(stock: float, capacity: float) -> float:
        return min(100 * stock / capacity, LARGEST)

    @property
    def mean_health(self) -> tuple[float, float]:
        """Before and after."""
        return mean_health(self.was.people), mean_health(self.v.people)

    @property
    def other_crops(self) -> Mapping[str, float]:
        """Tonnes of each crop that the scenario adds."""
        return {}

    @property
    def other_fuels(self) -> Sequence[tuple[str, float, float]]:
        """Of each fuel that the scenario adds and the family had: its name, the lots burnt and the lots left."""
        return ()

    @property
    def family_choices(self) -> Sequence[Decided]:
        return ()

    @property
    def rules_that_held(self) -> tuple[int, int, int]:
        """The tax, the fishing limit and the wood limit."""
        return self.v.tax_rate, self.v.fishing_limit, self.v.wood_limit


def cash_account(was: Variables, v: Variables, others: Mapping[str, float] | None = None) -> Account:
    amounts = {
        _("Borrowed"): v.borrow,
        _("Nets and equipment sold"): v.market_sales,
        _("Food bought"): -v.food_spending,
        _("Bought at the market"): -v.market_spending,
        _("School fees"): -v.school_spending,
        _("Doctor"): -v.doctor_spending,
        _("Put into the business"): -v.business_investment,
        _("Loan payment"): v.loan_paid_from_capital - v.loan_payment,
        _("Spare food sold"): v.food_income,
        _("Spare wood sold"): v.wood_income,
        _("Business income"): v.business_income,
        _("Cotton sold"): v.cotton_income,
        _("Transport of cotton"): -v.transport_spending,
        _("Interest on savings"): v.savings_interest,
        _("Village tax"): -v.taxes,
        **(others or {}),
    }
    return account(was.cash, amounts, v.cash)


def health_account(ledger: HealthLedger) -> Account:
    amounts = {
        _("Doctor"): ledger.doctor,
        _("Rest"): ledger.rest,
        _("Natural healing"): ledger.healing - ledger.clinic,
        _("Clinic"): ledger.clinic,
        _("Hunger"): ledger.hunger,
        _("Illness"): ledger.illness,
        _("Thirst"): ledger.thirst,
        _("Health stops at 0"): ledger.floor,
        _("Death"): -ledger.end if ledger.cause_of_death else 0,
    }
    opening, closing = round(ledger.start), 0 if ledger.cause_of_death else round(ledger.end)
    rounded = round_to_total(list(amounts.values()), closing - opening)
    return _without_zeros(opening, dict(zip(amounts, rounded, strict=True)), closing)


def account(
    opening: float, amounts: Mapping[str, float], closing: float, whole: Callable[[float], int] = held
) -> Account:
    """Each amount is also a series in the graphs, so none is moved to make the sum come out."""
    lines = {label: round(amount) for label, amount in amounts.items()}
    lines[_("Rounding")] = whole(closing) - whole(opening) - sum(lines.values())
    return _without_zeros(whole(opening), lines, whole(closing))


def _without_zeros(opening: int, lines: dict[str, int], closing: int) -> Account:
    return Account(opening, [Line(*line) for line in lines.items() if line[1]], closing)
