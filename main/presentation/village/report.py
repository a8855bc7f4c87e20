"""The figures of a season's report, in whole numbers that add up exactly."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.contract import State
from engine.village.people import HealthLedger
from engine.village.results import read_results
from engine.village.score import whole_parts
from engine.village.variables import Variables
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
    def __init__(self, before: State, after: State) -> None:
        self.was, self.c = read_results(before)
        self.v = v = read_results(after)[0]
        self.cash = cash_account(self.was, v)
        self.fund = _money_account(
            self.was.village_fund,
            {_("Projects"): -v.village_spending, _("Tax from all households"): v.village_taxes},
            v.village_fund,
        )
        earlier, now = whole_parts(before["variables"]), whole_parts(after["variables"])
        self.points = {part: now[part] - earlier[part] for part in now}
        self.health = [HealthAccount(ledger, health_account(ledger)) for ledger in v.health_ledgers]


def cash_account(was: Variables, v: Variables) -> Account:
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
    }
    return _money_account(was.cash, amounts, v.cash)


def health_account(ledger: HealthLedger) -> Account:
    amounts = {
        _("Doctor"): ledger.doctor,
        _("Rest"): ledger.rest,
        _("Clinic"): ledger.clinic,
        _("Hunger"): ledger.hunger,
        _("Illness"): ledger.illness,
        _("Thirst"): ledger.thirst,
        _("Health stops at 0"): ledger.floor,
        _("Death"): -ledger.end if ledger.cause_of_death else 0,
    }
    opening, closing = round(ledger.start), 0 if ledger.cause_of_death else round(ledger.end)
    rounded = round_to_total(list(amounts.values()), closing - opening)
    return _account(opening, dict(zip(amounts, rounded, strict=True)), closing)


def _money_account(opening: float, amounts: dict[str, float], closing: float) -> Account:
    """Each amount is also a series in the graphs, so none is moved to make the sum come out."""
    lines = {label: round(amount) for label, amount in amounts.items()}
    lines[_("Rounding")] = held(closing) - held(opening) - sum(lines.values())
    return _account(held(opening), lines, held(closing))


def _account(opening: int, lines: dict[str, int], closing: int) -> Account:
    return Account(opening, [Line(*line) for line in lines.items() if line[1]], closing)
