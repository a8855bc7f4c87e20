"""The family's loan, and the bank's next offer."""

from engine.village.coefficients import Coefficients
from engine.village.season import Season
from engine.village.variables import Variables

PAID_OFF_BELOW = 0.005


def payment_due(v: Variables, c: Coefficients) -> float:
    """What the bank will ask for this season, on a loan from an earlier one."""
    interest = v.loan_balance * v.loan_rate / 100
    return min(v.loan_balance + interest, v.loan_arrears + v.loan_principal / c.loan_term + interest)


def settle_loan(season: Season) -> None:
    v = season.v
    if v.borrow:
        v.loan_principal = v.loan_balance = float(v.borrow)
        v.loan_rate, v.loan_arrears = v.loan_offer_rate, 0.0
    elif v.loan_balance:
        due = payment_due(v, season.c)
        from_cash = min(due, max(0.0, v.cash))
        v.loan_paid_from_capital = min(due - from_cash, v.business_capital)
        v.loan_payment = from_cash + v.loan_paid_from_capital
        v.cash -= from_cash
        v.business_capital -= v.loan_paid_from_capital
        v.loan_balance += v.loan_balance * v.loan_rate / 100 - v.loan_payment
        v.loan_arrears = due - from_cash - v.loan_paid_from_capital
    if v.loan_balance < PAID_OFF_BELOW:
        v.loan_principal = v.loan_balance = v.loan_rate = v.loan_arrears = 0.0


def offer_loan(season: Season) -> None:
    v, c = season.v, season.c
    v.loan_offer_limit = season.people_at_start * c.calories_needed / 100 * season.prices.food + v.business_capital
    set_the_rate_offered(season)


def set_the_rate_offered(season: Season) -> None:
    v, c = season.v, season.c
    v.loan_offer_rate = (
        c.loan_base_rate * (100 + season.luck.draw("loan_rate", 10)) / 100
        + c.loan_rain_effect * season.relative_rain
        + c.loan_epidemic_effect * v.epidemic
    )
