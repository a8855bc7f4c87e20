"""A season, in order."""

from engine.contract import Decisions, State
from engine.luck import Luck
from engine.village import bank, care, community, family, meals, money, nature, score, work
from engine.village.season import Season


def play_season(state: State, decisions: Decisions, luck: Luck) -> State:
    return try_season(state, decisions, luck).to_state()


def try_season(state: State, decisions: Decisions, luck: Luck) -> Season:
    return live_through(Season(state, decisions, luck))


def live_through(season: Season) -> Season:
    money.pay(season)
    care.care_for_people(season)
    community.build(season)
    community.hand_out_nets(season)
    nature.rain(season)
    community.live_and_die(season)
    work.work(season)
    bank.settle_loan(season)
    bank.offer_loan(season)
    nature.regrow(season)
    meals.eat(season)
    family.give_birth(season)
    meals.cook(season)
    meals.drink(season)
    family.bury_the_dead(season)
    money.sell(season)
    family.pass_time(season)
    score.add_score(season)
    community.offer_subsidies(season)
    season.keep_within_bounds()
    return season
