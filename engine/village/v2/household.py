"""The steps of a family's season that version 1 does not have."""

from engine.village import bank, money
from engine.village.goods import FARM_SUPPLIES
from engine.village.units import KCAL_IN_FOOD_UNIT, LARGEST
from engine.village.v2.coefficients import OXEN
from engine.village.v2.inventions import CustomCrop
from engine.village.v2.matters import left_to_family
from engine.village.v2.season import Season, after_drought


def note_the_costs(season: Season) -> None:
    """Those that count against the family's living, before the season changes what they depend on."""
    v, c, prices = season.v, season.c, season.prices
    if c.left_to_family:
        v.family_decided = left_to_family(v, c)
    v.supplies_spending = prices.planting
    for order in v.buy:
        if order["item"] in FARM_SUPPLIES or order["item"] in prices.refills:
            v.supplies_spending += prices.item(order["item"]) * order["quantity"]
    v.business_wear = c.business_depreciation * v.business_capital
    v.loan_interest = v.loan_balance * v.loan_rate / 100
    for planting in v.plant:
        season.other_plots += planting["plots"]


def crop_factor(crop: CustomCrop, quantity: str) -> float:
    return next((effect["factor"] for effect in crop["effects"] if effect["on"] == quantity), 1.0)


def harvest_other_crops(season: Season) -> None:
    """Each grows as maize would on its plots, with fertilizer but without maize's high-yield seeds."""
    v, c = season.v, season.c
    for planting in v.plant:
        crop = next(crop for crop in c.custom_crops if crop["name"] == planting["crop"])
        field = season.effects.on("harvest", v.productivity * v.soil) * crop_factor(crop, "harvest")
        if v.drought:
            field *= after_drought(c, season.effects.on("drought_loss") * crop_factor(crop, "drought_loss"))
        if "fertilizer" in season.bought:
            field *= c.fertilizer_maize_factor
        tillage = c.farming_hours_scale * v.hours_farming
        tonnes = (
            c.maize_yield * tillage**c.maize_exponent * field * season.fortune("maize") * planting["plots"] / c.plots
        )
        v.other_crops = [*v.other_crops, {"crop": crop["name"], "tonnes": tonnes}]
        season.other_grain += tonnes


def seize_for_arrears(season: Season) -> None:
    v = season.v
    if not v.loan_arrears:
        return
    due = bank.payment_due(v, season.c)
    for item in sorted(v.equipment, key=season.prices.resale, reverse=True):
        if max(0.0, v.cash) + v.business_capital < due and season.prices.resale(item):
            v.seized = [*v.seized, item]
            _sell_off(season, item)


def recover(season: Season) -> None:
    """`meals.eat` adds this to each person's health, with the season's other changes."""
    share = season.c.natural_healing
    for person in season.v.people:
        season.ledgers[person.name].recovery = share * (100 - person.health)


def value_own_food(season: Season) -> None:
    v, c = season.v, season.c
    v.own_food = min(v.food_store, len(v.people) * c.calories_needed) * c.food_price / KCAL_IN_FOOD_UNIT


def pay_upkeep_and_tax(season: Season) -> None:
    v = season.v
    has_oxen = OXEN in v.equipment
    v.oxen_spending = season.c.oxen_upkeep if has_oxen else 0.0
    money.pay_tax(season, v.agreed_tax_rate, v.oxen_spending)
    if has_oxen and v.cash < 0:
        v.oxen_sold = True
        _sell_off(season, OXEN)
        v.cash = max(v.cash, -float(LARGEST))


def _sell_off(season: Season, item: str) -> None:
    v, price = season.v, season.prices.resale(item)
    v.equipment = [kept for kept in v.equipment if kept != item]
    v.forced_sales += price
    v.cash += price


def offer_loan(season: Season) -> None:
    v, c = season.v, season.c
    collateral = season.prices.collateral
    v.net_worth = v.cash + collateral - v.loan_balance
    v.loan_offer_limit = c.loan_collateral_share * collateral + c.loan_income_multiple * max(0.0, v.income)
    bank.set_the_rate_offered(season)
