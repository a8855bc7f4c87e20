"""The kinds of quantity in the village, each with its unit and bounds."""

from typing import Annotated, Literal, get_args

from engine.records import Spec

DAYS_IN_SEASON = 180
KCAL_IN_FOOD_UNIT = 1800

LARGEST = 10**15
"""No amount is set above this, and one that grows stops here, so that no equation can overflow."""
MOST_NETS = 1000
MOST_PEOPLE = 100
MOST_PEOPLE_AT_START = 40
MOST_YEARS_AT_START = 9999

Amount = Annotated[float, Spec(minimum=0, maximum=LARGEST)]
Positive = Annotated[float, Spec(above=0, maximum=LARGEST)]
Count = Annotated[int, Spec(minimum=0, maximum=LARGEST)]
Share = Annotated[float, Spec(unit="share, 0 to 1", minimum=0, maximum=1)]
Percent = Annotated[int, Spec(unit="%", minimum=0, maximum=100)]
Factor = Annotated[Amount, Spec(unit="×")]
Exponent = Annotated[float, Spec(minimum=0, maximum=10)]

Money = Annotated[Amount, Spec(unit="CFA")]
Calories = Annotated[Amount, Spec(unit="kcal")]
Rain = Annotated[Amount, Spec(unit="mm")]
Health = Annotated[float, Spec(unit="health points", minimum=0, maximum=100)]
HealthChange = Annotated[float, Spec(unit="health points")]
Points = Annotated[Amount, Spec(unit="points")]
PersonHours = Annotated[int, Spec(unit="hours a day", minimum=0, maximum=24)]
FamilyHours = Annotated[int, Spec(unit="hours a day", minimum=0, maximum=24 * MOST_PEOPLE)]
Year = Annotated[int, Spec(minimum=0, maximum=100_000)]
Years = Annotated[Year, Spec(unit="years")]
Seasons = Annotated[int, Spec(unit="seasons", minimum=0, maximum=100_000)]

# A season's results have no bounds: the rules decide them.
MoneyResult = Annotated[float, Spec(unit="CFA")]
CaloriesResult = Annotated[float, Spec(unit="kcal")]
TonnesResult = Annotated[float, Spec(unit="tonnes")]
PeopleResult = Annotated[float, Spec(unit="people")]

Name = Annotated[str, Spec(min_length=1, max_length=60)]
ShortName = Annotated[str, Spec(min_length=1, max_length=40)]
Gender = Literal["female", "male"]
Project = Literal["road", "electricity", "latrines", "water_pump", "irrigation", "clinic", "school_meals"]
ProjectName = Annotated[str, Spec(choices=get_args(Project))]
