"""A season of version 2, in order."""

from collections.abc import Callable, Mapping, Sequence

from engine.contract import Decisions, State
from engine.luck import Luck
from engine.village import bank, care, community, family, meals, money, work
from engine.village.nature import rain
from engine.village.v2 import council, families, household, nature, score
from engine.village.v2.season import Season

STEPS: Sequence[Callable[[Season], None]] = (
    household.note_the_costs,
    money.pay,
    care.care_for_people,
    council.vote,
    council.pay_running_costs,
    council.build,
    community.hand_out_nets,
    rain,
    community.live_and_die,
    work.work,
    household.harvest_other_crops,
    nature.note_the_take,
    nature.regrow,
    nature.publish_catches,
    household.seize_for_arrears,
    bank.settle_loan,
    household.recover,
    meals.eat,
    family.give_birth,
    meals.cook,
    household.value_own_food,
    meals.drink,
    family.bury_the_dead,
    money.earn,
    household.pay_upkeep_and_tax,
    council.fine_a_cheat,
    council.collect_taxes,
    household.offer_loan,
    score.add_score,
    family.pass_time,
    council.offer_subsidies,
    Season.keep_within_bounds,
)
"""Every family takes a step before any takes the next, so a step may read what the others' earlier steps did."""


def play_season(state: State, plans: Mapping[int, Decisions], luck: Luck) -> State:
    """`plans` has the settled decisions of each family that still plays, by seat."""
    count = state["coefficients"]["families"]
    if count == 1:
        return try_season(state, plans[0], luck).to_state()
    seasons = [Season(families.view_of(state, seat), plan, luck, seat) for seat, plan in plans.items()]
    for season in seasons:
        season.neighbours, season.families = seasons, count
    for step in STEPS:
        for season in seasons:
            step(season)
    return families.joined(state, {season.seat: season.to_state() for season in seasons})


def try_season(view: State, decisions: Decisions, luck: Luck) -> Season:
    """One family's season, if every household in the village does as it does, within any vote that was held."""
    resolution = view["variables"]["resolution"]
    season = Season(view, decisions | resolution if resolution else decisions, luck)
    for step in STEPS:
        step(season)
    return season
