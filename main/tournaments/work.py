"""The job that plays a tournament or a trial. Only a worker imports this."""

from typing import Any

from engine.lab.league import play_league
from engine.lab.players import Player
from main.jobs.workbench import Workbench
from main.models import Job
from main.tournaments.access import EVENT, TRIAL
from main.tournaments.entrants import bot_of, schedule_of

SECONDS = {EVENT: 180, TRIAL: 5}
"""Of one core, as estimated. Beyond it fewer rounds are played."""


def play(job: Job, bench: Workbench) -> dict[str, Any]:
    schedule = schedule_of(job, job.parameters["rounds"])
    players = [
        Player(entrant["name"], bot_of(schedule.engine, entrant) if "genome" in entrant else None)
        for entrant in job.parameters["entrants"]
    ]
    return play_league(schedule, players, SECONDS[job.kind], bench.runner)
