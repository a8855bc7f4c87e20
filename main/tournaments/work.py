"""The job that plays a tournament or a trial. Only a worker imports this."""

from functools import partial
from typing import Any

from engine.lab.league import play_league
from engine.lab.players import Player
from main.jobs.workbench import Workbench
from main.models import Job
from main.tournaments.access import EVENT, TRIAL
from main.tournaments.entrants import bot_of, schedule_of, strategy_of
from main.tournaments.running import take_results

SECONDS = {EVENT: 180, TRIAL: 5}
"""Of one core, as estimated. Beyond it fewer rounds are played."""


def play(job: Job, bench: Workbench) -> dict[str, Any]:
    schedule = schedule_of(job, job.parameters["rounds"])
    entrants = job.parameters["entrants"]
    # Identical entries get the very same bot, by which the lab knows them for copies.
    bots = {strategy_of(one): bot_of(schedule.engine, one) for one in entrants if "genome" in one}
    players = [Player(one["name"], bots.get(strategy_of(one))) for one in entrants]
    if job.kind == EVENT:
        bench.when_done.append(partial(take_results, job))
    return play_league(schedule, players, SECONDS[job.kind], bench.runner)
