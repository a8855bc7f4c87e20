"""The kinds of job."""

from typing import NamedTuple


class Kind(NamedTuple):
    work: str
    """The path of a `function(job, bench)` that returns the result. As text, it keeps Numba out of web requests."""
    route: str
    """The job's page, which takes the ids of the course and the job."""
    listing: str = "experiments"
    """The page to return to once it is deleted, which takes the id of the course."""


KINDS: dict[str, Kind] = {
    "class_tournament": Kind("main.tournaments.work.play", "tournament_results", "tournaments"),
    "tournament_trial": Kind("main.tournaments.work.play", "tournament_results", "tournaments"),
    "playtest": Kind("main.playtests.work.playtest", "playtest", "playtests"),
    "sweep": Kind("main.playtests.work.sweep", "playtest", "playtests"),
    "champion": Kind("main.playtests.work.champion", "playtest", "playtests"),
    "experiment": Kind("main.experiments.work.run_experiment", "experiment"),
}
