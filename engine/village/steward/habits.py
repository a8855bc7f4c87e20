"""The steward's genes: the numbers in its rules of thumb that are a matter of judgment."""

from typing import Annotated

from engine.records import Record, Spec


class Habits(Record):
    savings: Annotated[
        float,
        Spec(unit="seasons of food", minimum=0, maximum=3),
        "Cash kept for a bad season. More is safer, but leaves less for taxes and the business.",
    ] = 0.75
    doctor_below: Annotated[
        float,
        Spec(unit="health points", minimum=0, maximum=100),
        "Anyone whose health is below this sees the doctor, even with the family's last cash.",
    ] = 85
    nets_wanted: Annotated[
        float,
        Spec(unit="nets a person", minimum=0, maximum=1),
        "Bednets to own once malaria is near; 0 means none. The family borrows for the first, and saves for the rest.",
    ] = 0.5
    comfort_share: Annotated[
        float,
        Spec(unit="% of spare cash", minimum=0, maximum=100),
        "The most that the family pays for a comfort: a better stove, or the doctor for a small complaint.",
    ] = 20
    largest_family: Annotated[
        int,
        Spec(unit="people", minimum=2, maximum=10),
        "The parents have children until the family is this large. Children eat for years before they earn.",
    ] = 8
    income_for_a_child: Annotated[
        float,
        Spec(unit="× the cost of food", minimum=0, maximum=10),
        "The income that the parents wait for before each child. The mother can have none after 39.",
    ] = 3
    school_until: Annotated[
        int,
        Spec(unit="years of age", minimum=4, maximum=17),
        "Children go to school up to this age; 4 means never. School takes working hours now, and adds skill for life.",
    ] = 17
    lake_kept: Annotated[
        float,
        Spec(unit="% of a full lake", minimum=0, maximum=100),
        "The fish that the village's quota leaves in the lake. Below half, they become hard to catch.",
    ] = 52
    food_margin: Annotated[
        float,
        Spec(unit="× the food needed", minimum=0, maximum=3),
        "What a family without savings tries to bring home, even if that means fishing beyond the quota.",
    ] = 1.2
    cotton_margin: Annotated[
        float,
        Spec(unit="× the cost of fertilizer", minimum=0, maximum=5),
        "What cotton must promise before the family plants it. It pays better than maize, but cannot be eaten.",
    ] = 1.2
    crops_on_credit: Annotated[
        float,
        Spec(unit="lots of fertilizer", minimum=0, maximum=6),
        "How much to borrow for cotton. A larger loan outlasts a drought, and is harder to repay.",
    ] = 2.5
    return_wanted: Annotated[
        float,
        Spec(unit="% a season", minimum=0, maximum=100),
        "What more money in the business must earn, beyond wear. Otherwise the family keeps the cash.",
    ] = 5
    projects_wanted: Annotated[
        int,
        Spec(unit="projects", minimum=0, maximum=7),
        "How many to build, in this order: road, irrigation, water pump, clinic, electricity, latrines, school meals.",
    ] = 7
    highest_tax: Annotated[
        int,
        Spec(unit="% of income", minimum=0, maximum=100),
        "The most tax that the village asks. A high tax brings projects sooner, and leaves families less.",
    ] = 100
    tax_margin: Annotated[
        float,
        Spec(unit="× what is lacking", minimum=0, maximum=10),
        "What a season's tax aims to raise for the next project. Above 1, it allows for a poor season or saves ahead.",
    ] = 1.5
