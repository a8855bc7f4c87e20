"""Which decisions the village refuses, what it says, and what it fills in."""

import math

import pytest

from engine.village.decisions import DECISIONS
from engine.village.variables import TASKS
from tests.engine.village_helpers import FATHER, MOTHER, orders, person, plan, play, refusal, village

PARENTS = {"people": [FATHER, MOTHER]}
RICH = {"cash": 1e7}
HUNGRY = {"food_store": 540_000.0}  # 3,000 kcal a day, and 200 units short
CHILD = {"try_for_child": True}


def with_awa(age, **changes):
    return {"people": [FATHER, MOTHER, person("Awa", age, **changes)], "food_store": 1_350_000.0}


def with_mother(**changes):
    return {"people": [FATHER, {**MOTHER, **changes}]}


def rations(kodjo, fatou):
    return {"family_plan": [{"name": "Kodjo", "daily_calories": kodjo}, {"name": "Fatou", "daily_calories": fatou}]}


# The state, a legal decision, one just past it, the field at fault, and part of its message.
LIMITS = [
    ({}, plan("Kodjo"), plan("Yao"), "family_plan", "Nobody alive in the family is called “Yao”"),
    ({}, plan("Kodjo"), {"family_plan": [{"name": "Kodjo"}] * 2}, "family_plan", "List Kodjo only once"),
    ({}, plan("Kodjo", hours=12), plan("Kodjo", hours=13), "family_plan", "at most 12 hours a day"),
    ({"hours_adult": 1}, plan("Kodjo", hours=1), plan("Kodjo", hours=2), "family_plan", "at most 1 hour a day"),
    (with_awa(4), plan("Awa", hours=0), plan("Awa", hours=1), "family_plan", "Awa cannot work"),
    (with_awa(5, education=0), plan("Awa", hours=0), plan("Awa", hours=1), "family_plan", "no time to work"),
    (with_awa(9), plan("Awa", hours=4, school=False), plan("Awa", hours=5, school=False), "family_plan", "4 hours"),
    (with_awa(10), plan("Awa", hours=8, school=False), plan("Awa", hours=9, school=False), "family_plan", "8 hours"),
    (with_awa(15), plan("Awa", hours=4), plan("Awa", hours=5), "family_plan", "4 hours a day while at school"),
    (with_mother(pregnant=True), plan("Fatou", hours=6), plan("Fatou", hours=7), "family_plan", "6 hours"),
    (PARENTS, plan("Fatou", hours=6) | CHILD, plan("Fatou", hours=7) | CHILD, "family_plan", "6 hours"),
    (with_awa(4), plan("Awa", school=False), plan("Awa", school=True), "family_plan", "Awa is 4, and school is"),
    (with_awa(18), plan("Awa", school=False), plan("Awa", school=True), "family_plan", "ages 5 to 17"),
    (with_awa(14, missed_primary=True), {}, plan("Awa", school=True), "family_plan", "once missed primary"),
    ({}, {}, plan("Fatou", school=True), "family_plan", "does not take parents"),
    (HUNGRY, rations(2500, 500), rations(2501, 499), "family_plan", "Kodjo needs at most 2,500 kcal"),
    (HUNGRY, rations(2000, 1000), rations(2000, 1001), "family_plan", "3,001 kcal a day, but there is food for only"),
    (HUNGRY, plan("Kodjo", daily_calories=1500), plan("Kodjo", daily_calories=1501), "family_plan", "3,001 kcal"),
    (HUNGRY, rations(9999, 0) | {"food_to_buy": 200}, rations(9999, 0) | {"food_to_buy": 199}, "family_plan", "2,500"),
    *[({}, {task: 24}, {task: 25}, task, "take 25 hours a day, but the family works 24 hours") for task in TASKS],
    ({"hours_adult": 0}, {"hours_wood": 0}, {"hours_wood": 1}, "hours_wood", "take 1 hour a day"),
    ({}, {"cotton_plots": 4}, {"cotton_plots": 5}, "cotton_plots", "only 4 plots."),
    ({"plots": 1}, {"cotton_plots": 1}, {"cotton_plots": 2}, "cotton_plots", "only 1 plot."),
    ({}, {"food_to_buy": 0}, {"food_to_buy": 1}, "food_to_buy", "has enough food"),
    (HUNGRY, {"food_to_buy": 200}, {"food_to_buy": 201}, "food_to_buy", "200 units that"),
    ({"food_store": 899_999.5}, {"food_to_buy": 1}, {"food_to_buy": 2}, "food_to_buy", "1 unit that"),
    (RICH, {"buy": orders(boat=1)}, {"buy": orders(boat=2)}, "buy", "only one boat"),
    (RICH, {"buy": orders(seeds=1)}, {"buy": orders(seeds=2)}, "buy", "One lot of seeds"),
    (RICH, {"buy": orders(fertilizer=1)}, {"buy": orders(fertilizer=2)}, "buy", "One lot of fertilizer"),
    (RICH, {"buy": orders(bednet=1000)}, {"buy": orders(bednet=1001)}, "buy", "at most 1,000 nets"),
    (RICH, {"buy": orders(propane=2)}, {"buy": orders(propane=1) * 2}, "buy", "List “propane” only once"),
    (RICH, {"buy": []}, {"buy": orders(tractor=1)}, "buy", "“tractor” is not one of"),
    (RICH | {"market": []}, {"buy": []}, {"buy": orders(boat=1)}, "buy", "“boat” is not traded"),
    (
        RICH | {"equipment": ["boat"]},
        {"buy": orders(boat=1), "sell": orders(boat=1)},
        {"buy": orders(boat=1)},
        "buy",
        "only one boat",
    ),
    ({}, {"sell": orders(boat=0)}, {"sell": orders(boat=1)}, "sell", "has no boat to sell"),
    (RICH, {"buy": orders(boat=1)}, {"buy": orders(boat=1), "sell": orders(boat=1)}, "sell", "has no boat"),
    ({"equipment": ["boat"]}, {"sell": orders(boat=1)}, {"sell": orders(boat=2)}, "sell", "only one boat to"),
    ({"bednet_ages": [1, 2]}, {"sell": orders(bednet=2)}, {"sell": orders(bednet=3)}, "sell", "only 2 bednets"),
    ({"propane": 10.0}, {"sell": []}, {"sell": orders(propane=1)}, "sell", "Only nets and equipment"),
    ({}, {"borrow": 36_000}, {"borrow": 36_001}, "borrow", "at most 36,000 CFA"),
    ({"loan_balance": 1.0}, {"borrow": 0}, {"borrow": 1}, "borrow", "must repay"),
    (with_mother(age=19), {}, CHILD, "try_for_child", "Fatou is 19"),
    (with_mother(age=40), {}, CHILD, "try_for_child", "Fatou is 40"),
    (with_mother(pregnant=True), {}, CHILD, "try_for_child", "already expecting"),
    ({"people": [MOTHER]}, {}, CHILD, "try_for_child", "both a mother and a father"),
    ({"people": [FATHER]}, {}, CHILD, "try_for_child", "both a mother and a father"),
    ({}, {"tax_rate": 100}, {"tax_rate": 101}, "tax_rate", "100 or less"),
    ({}, {"fishing_limit": 0}, {"fishing_limit": -1}, "fishing_limit", "0 or more"),
    ({}, {"wood_limit": 0}, {"wood_limit": -1}, "wood_limit", "0 or more"),
    ({"village_fund": 27e6}, {"build": ["road"]}, {"build": ["road", "clinic"]}, "build", "costs 45,000,000 CFA"),
    ({"village_fund": 1e9}, {"build": ["road"]}, {"build": ["road"] * 2}, "build", "List “road” only once"),
    ({"village_fund": 1e9, "built": ["road"]}, {}, {"build": ["road"]}, "build", "already has “road”"),
    ({"village_fund": 1e9, "projects": []}, {}, {"build": ["road"]}, "build", "cannot be built"),
    (
        {"village_fund": 1_350_000.0, "subsidy_offers": ["road"]},
        {"build": ["road"]},
        {"build": ["school_meals"]},
        "build",
        "fund holds 1,350,000 CFA",
    ),
    ({}, {"business_investment": 1100}, {"business_investment": 1101}, "business_investment", "1 CFA more"),
    ({}, {"buy": orders(seeds=1), "borrow": 2950}, {"buy": orders(seeds=1), "borrow": 2949}, "buy", "1 CFA more"),
    (HUNGRY | {"cash": 0.0}, {"food_to_buy": 25}, {"food_to_buy": 26}, "food_to_buy", "4 CFA more"),
    ({"cash": 199.0}, {}, plan("Kodjo", doctor=True), "family_plan", "1 CFA more"),
    (with_awa(15) | {"cash": -100.0}, {}, plan("Awa", school=True), "family_plan", "1 CFA more"),
]


@pytest.mark.parametrize(("state", "legal", "illegal", "field", "message"), LIMITS)
def test_limit(state, legal, illegal, field, message):
    assert refusal(village(**state), legal) == {}
    errors = refusal(village(**state), illegal)
    assert list(errors) == [field]
    assert errors[field].count(message) == 1


@pytest.mark.parametrize("age", [20, 39])
def test_a_mother_of_20_to_39_may_try_for_a_child(age):
    assert refusal(village(**with_mother(age=age)), CHILD) == {}


def test_every_field_at_fault_is_reported_at_once():
    decisions = {
        **plan("Yao"),
        **dict.fromkeys(TASKS, 5),
        "cotton_plots": 5,
        "food_to_buy": 1,
        "buy": orders(boat=2),
        "sell": orders(bednet=1),
        "business_investment": 10**6,
        "borrow": 36_001,
        "try_for_child": True,
        "tax_rate": 101,
        "fishing_limit": -1,
        "wood_limit": 0.5,
        "build": ["road"],
    }
    assert set(refusal(village(), decisions)) == set(DECISIONS)


@pytest.mark.parametrize(
    ("state", "decisions", "fields"),
    [
        ({}, {"hours_wood": 20, "hours_water": 5, "hours_fishing": 0}, "hours_wood hours_water"),
        ({}, {"business_investment": 500, "buy": orders(propane=1)}, "business_investment buy"),
        ({}, {"borrow": 40_000, "business_investment": 40_000}, "borrow"),
        ({}, {"borrow": 40_000, "business_investment": 50_000}, "borrow business_investment"),
        ({}, {"borrow": "lots", "business_investment": 30_000}, "borrow"),
        ({}, {"borrow": "lots", "business_investment": 50_000}, "borrow business_investment"),
        ({"bednet_ages": [0]}, {"sell": orders(bednet="one"), "business_investment": 4700}, "sell"),
        ({"bednet_ages": [0]}, {"sell": "all", "business_investment": 4701}, "sell business_investment"),
        (RICH, {"sell": orders(boat=1), "buy": orders(boat=2)}, "sell buy"),
        ({}, {**CHILD, **plan("Fatou", hours=12), "hours_farming": 24}, "try_for_child"),
        (HUNGRY, {"food_to_buy": "200", **rations(2500, 2500)}, "food_to_buy"),
    ],
)
def test_only_the_fields_at_fault_are_blamed(state, decisions, fields):
    assert set(refusal(village(**state), decisions)) == set(fields.split())


def test_hours_are_not_judged_against_an_unreadable_school():
    assert refusal(village(**with_awa(12)), plan("Awa", school="no", hours=8)) == {"family_plan": "Must be yes or no."}


JUNK = [None, "", "3", b"3", -1, 0.5, math.nan, math.inf, -math.inf, 10**400, 1e300, {"a": {}}, [[]], [None], [{}]]
PLACES = {
    **{name: lambda junk, name=name: {name: junk} for name in DECISIONS},
    **{
        f"family_plan.{key}": lambda junk, key=key: {"family_plan": [{"name": "Kodjo", key: junk}]}
        for key in ("name", "hours", "doctor", "school", "daily_calories", "unknown")
    },
    **{
        f"{trade}.{key}": lambda junk, trade=trade, key=key: {trade: [{"item": "bednet", "quantity": 1, key: junk}]}
        for trade in ("buy", "sell")
        for key in ("item", "quantity", "unknown")
    },
    **{f"{name}.0": lambda junk, name=name: {name: [junk]} for name in ("family_plan", "buy", "sell", "build")},
}


@pytest.mark.parametrize("place", PLACES)
def test_junk_is_refused_under_its_own_field(place):
    state = village(cash=1e6, village_fund=1e9, bednet_ages=[0])
    wrong_kind = 1 if place.endswith(("doctor", "school", "try_for_child")) else True
    for junk in [*JUNK, wrong_kind]:
        assert list(refusal(state, PLACES[place](junk))) == [place.partition(".")[0]], junk


@pytest.mark.parametrize(
    ("decisions", "field"),
    [
        ({"cash": 10**6}, "cash"),
        ({"hours_fishng": 1}, "hours_fishng"),
        ({7: 1}, "7"),
        ({"buy": [{"item": "bednet"}]}, "buy"),
        ({"buy": [{"quantity": 1}]}, "buy"),
        ({"build": ["road"] * 10_000}, "build"),
        ({"family_plan": [{"hours": 1}]}, "family_plan"),
        (None, "turn"),
        ([("tax_rate", 1)], "turn"),
    ],
)
def test_decisions_of_the_wrong_shape_are_refused(decisions, field):
    assert list(refusal(village(), decisions)) == [field]


def test_a_whole_number_may_be_written_with_a_decimal_point():
    assert repr(play(village(), {"tax_rate": 5.0}).decisions["tax_rate"]) == "5"


@pytest.mark.parametrize(
    ("state", "given", "expected"),
    [
        (with_awa(3), {}, (0, False, 2500)),
        (with_awa(7, education=0), {}, (0, True, 2500)),
        (with_awa(7, education=0), plan("Awa", school=False), (4, False, 2500)),
        (with_awa(16), {}, (4, True, 2500)),
        (with_awa(16, missed_primary=True), {}, (12, False, 2500)),
        (with_awa(16) | {"cash": -99.0}, {}, (4, True, 2500)),
        (with_awa(16) | {"cash": -99.5}, {}, (12, False, 2500)),
        (with_awa(16), {"business_investment": 1100}, (12, False, 2500)),
        (with_awa(16, education=11) | {"cash": -100.0}, {}, (4, True, 2500)),
        (PARENTS, CHILD, (6, False, 2500)),
        ({"food_store": 539_999.0}, {}, (12, False, 1499)),
        (HUNGRY, {"food_to_buy": 10}, (12, False, 1550)),
    ],
)
def test_the_plan_of_the_last_person_is_filled_in(state, given, expected):
    filled = play(village(**state), given).decisions["family_plan"][-1]
    assert (filled["hours"], filled["school"], filled["daily_calories"]) == expected
    assert not filled["doctor"]


def test_all_secondary_pupils_stay_at_home_if_not_all_can_be_paid_for():
    state = village(people=[person("Awa", 16), person("Yao", 15)], cash=-99.0)
    assert [filled["school"] for filled in play(state).decisions["family_plan"]] == [False, False]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({}, [10, 6, 2, 6, 0]),
        ({"hours_farming": 4}, [4, 6, 2, 6, 0]),
        ({"hours_business": 4}, [8, 5, 1, 5, 4]),
        ({"hours_wood": 24}, [0, 0, 24, 0, 0]),
        (plan("Kodjo", hours=0), [5, 3, 1, 3, 0]),
    ],
)
def test_tasks_left_out_shrink_to_fit_and_stay_as_played(given, expected):
    outcome = play(village(), given)
    assert [outcome.decisions[task] for task in TASKS] == expected
    assert [outcome.state["variables"][task] for task in TASKS] == expected


def test_only_standing_decisions_carry_over():
    standing = {"cotton_plots": 2, "tax_rate": 7, "fishing_limit": 900, "wood_limit": 30}
    once = {"food_to_buy": 1, "buy": orders(seeds=1), "sell": orders(bednet=1), "business_investment": 5, "borrow": 5}
    once |= {"try_for_child": True, "build": ["road"]}
    state = village(**PARENTS, **RICH, food_store=899_000.0, village_fund=1e9, bednet_ages=[0, 0])
    second = play(play(state, standing | once | plan("Kodjo", doctor=True)).state).decisions
    assert {name: second[name] for name in standing} == standing
    assert not any(second[name] for name in once)
    assert not second["family_plan"][0]["doctor"]


def test_cotton_left_out_fits_the_plots():
    assert play(village(cotton_plots=9)).decisions["cotton_plots"] == 4
