"""The steward's genes: the numbers in its rules of thumb that are a matter of judgment. Each class is one group."""

from typing import Annotated

from engine.records import Record, Spec

_Weight = Annotated[float, Spec(unit="× its earnings", minimum=0, maximum=3)]
_Margin = Annotated[float, Spec(unit="× its price", minimum=0, maximum=5)]
_Need = Annotated[float, Spec(unit="× what is needed", minimum=0.5, maximum=2)]
_Kept = Annotated[float, Spec(unit="% of capacity", minimum=0, maximum=100)]
_Payback = Annotated[float, Spec(unit="seasons", minimum=0, maximum=40)]
_Credit = Annotated[float, Spec(unit="% of the bank’s offer", minimum=0, maximum=100)]
_Tax = Annotated[int, Spec(unit="% of income", minimum=0, maximum=100)]


class Family(Record):
    doctor_below: Annotated[
        float,
        Spec(unit="health points", minimum=0, maximum=100),
        "Anyone whose health is below this sees the doctor, if there is cash left after food.",
    ] = 85
    school_until: Annotated[
        int,
        Spec(unit="years of age", minimum=4, maximum=17),
        "Children go to school up to this age; 4 means never. School takes working hours now, and adds skill for life.",
    ] = 17
    hardship_below: Annotated[
        float,
        Spec(unit="seasons of food", minimum=0.1, maximum=1),
        "Children leave school to work when the family has less cash, credit and equipment than this.",
    ] = 0.1
    largest_family: Annotated[
        int,
        Spec(unit="people", minimum=2, maximum=10),
        "Parents with cash to spare have children until the family is this large. Children eat before they earn.",
    ] = 2
    nets_wanted: Annotated[
        float,
        Spec(unit="% of the family", minimum=0, maximum=100),
        "How many should sleep under a bednet once malaria is near. A net covers two people.",
    ] = 100
    nets_early: Annotated[
        int,
        Spec(unit="seasons", minimum=-6, maximum=6),
        "How long before malaria is due the family buys its nets. Below 0, it waits that long after.",
    ] = 0
    health_worth: Annotated[
        float,
        Spec(unit="% of earnings", minimum=0, maximum=100),
        "What a season without illness is worth. It decides when stoves, latrines and a clinic seem to pay.",
    ] = 20


class Work(Record):
    water_margin: Annotated[_Need, "The water that the family sets out to fetch. Too little costs health fast."] = 1.05
    firewood_margin: Annotated[_Need, "The firewood that it sets out to gather. Uncooked food is sold cheaply."] = 1.05
    fishing_weight: Annotated[_Weight, "How highly fishing is rated against farming, when hours are shared out."] = 1
    logging_weight: Annotated[_Weight, "How highly cutting wood for sale is rated against farming."] = 0.7
    business_weight: Annotated[_Weight, "How highly the business is rated against farming."] = 1
    lake_kept: Annotated[_Kept, "The fish that the village leaves in the lake. It regrows fastest at half."] = 42
    forest_kept: Annotated[_Kept, "The wood that the village leaves in the forest, unless it is needed to cook."] = 60


class Farm(Record):
    fertilizer_margin: Annotated[_Margin, "What fertilizer must add to the harvest before it is bought."] = 0.8
    seeds_margin: Annotated[_Margin, "What high-yield seeds must add to the harvest before they are bought."] = 0.8
    cotton_margin: Annotated[
        float,
        Spec(unit="× the best food crop", minimum=0.5, maximum=3),
        "What cotton must promise before it is planted. It needs a road, and cannot be eaten.",
    ] = 1


class Money(Record):
    savings: Annotated[
        float,
        Spec(unit="seasons of food", minimum=0, maximum=3),
        "Cash that is not spent on equipment or the business. More is safer, but everything comes later.",
    ] = 0.1
    equipment_payback: Annotated[
        _Payback, "Equipment must earn its price in this time. What does so soonest is bought first."
    ] = 15
    dearest_purchase: Annotated[
        float,
        Spec(unit="seasons of food", minimum=0, maximum=20),
        "The family buys nothing dearer than this. A season’s food for four costs 4,000 CFA.",
    ] = 10
    credit_for_supplies: Annotated[_Credit, "How much may be borrowed for seeds and fertilizer."] = 100
    credit_for_equipment: Annotated[_Credit, "How much may be borrowed for equipment."] = 100
    loan_cushion: Annotated[
        _Credit, "What is added to any loan, from the rest of the offer. There is no second loan until it is repaid."
    ] = 25
    return_wanted: Annotated[
        float,
        Spec(unit="% a season", minimum=0, maximum=50),
        "What more money in the business must earn, beyond wear. Otherwise the family keeps the cash.",
    ] = 0


class Village(Record):
    project_payback: Annotated[
        _Payback, "A project must repay the tax for it in this time. What does so soonest is built first."
    ] = 15
    project_optimism: Annotated[
        float,
        Spec(unit="× today’s gain", minimum=0, maximum=5),
        "What a project is expected to bring. Above 1, it allows for the family growing richer.",
    ] = 2
    highest_tax: Annotated[_Tax, "The most tax for a new project. More builds it sooner, and leaves less now."] = 40
    tax_while_saving: Annotated[_Tax, "The same, while the family saves for something that pays back sooner."] = 0
    upkeep_margin: Annotated[
        float,
        Spec(unit="× the running costs", minimum=0, maximum=4),
        "What the tax aims to keep in the fund. If the upkeep cannot be paid, the newest project is lost.",
    ] = 1.7


class Habits(Family, Work, Farm, Money, Village):
    pass
