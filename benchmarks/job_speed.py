"""The wall time of a student's turn over HTTP while a job runs, over its time with none, on two cores."""

import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

from benchmarks.site import CSRF_SECRET, Visitor, temporary_site
from benchmarks.site_speed import Case, plan
from main.models.job_kinds import KINDS, Kind

if TYPE_CHECKING:
    from main.jobs.workbench import Workbench
    from main.models import Job

GOAL = 2
ROUNDS, TURNS_A_ROUND = 3, 60
SECONDS_BETWEEN_TURNS = 0.03
LONGEST_WAIT = 300

KINDS["benchmark"] = Kind("benchmarks.job_speed.simulation", "cancel_job")


def simulation(job: "Job", bench: "Workbench") -> dict[str, Any]:
    from engine.lab import simulate

    return bench.store(simulate("village", job.parameters["games"], seed=1, runner=bench.runner), "games")


@contextmanager
def running(*arguments: str) -> Iterator[str]:
    """The `mvsim` command, with this file's kind of job. Gives the first line that it prints."""
    command = [sys.executable, "-m", "benchmarks.job_speed", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline() if process.stdout else ""
        finally:
            process.terminate()


def seconds_until(job: "Job", condition: Callable[["Job"], object]) -> float:
    began = time.monotonic()
    while not condition(job):
        if not job.is_active or time.monotonic() - began > LONGEST_WAIT:
            raise RuntimeError(f"The job is {job.status}. {job.failure}")
        time.sleep(0.1)
        job.refresh_from_db()
    return time.monotonic() - began


def turn_timer(course: Any, port: int) -> Callable[[], float]:
    """Times sending a first season's plan and reading the page that it leads to."""
    from django.contrib.auth.models import User

    from main.access import current_state
    from main.models import Game, Offering
    from main.playing import start_game
    from main.presentation.village.posted import as_typed

    player = User.objects.create_user("Job benchmark student")
    player.groups.add(course.group)
    game = start_game(player, Offering.objects.get(section__course=course, state__key="village-1/default"))
    form = {**as_typed(plan(current_state(game).data, Case(0, False))), "turn": 0, "csrfmiddlewaretoken": CSRF_SECRET}
    headers = {"Cookie": Visitor(player).cookies, "Content-Type": "application/x-www-form-urlencoded"}
    http = HTTPConnection("127.0.0.1", port)

    def timed_turn() -> float:
        time.sleep(SECONDS_BETWEEN_TURNS)
        began = time.perf_counter()
        http.request("POST", f"{game.get_absolute_url()}turn/", urlencode(form, doseq=True), headers)
        answer = http.getresponse()
        answer.read()
        http.request("GET", answer.headers["Location"], headers=headers)
        http.getresponse().read()
        seconds = time.perf_counter() - began
        game.states.get(turn=1).delete()
        Game.objects.filter(pk=game.pk).update(turn=0, ending="")
        return seconds

    return timed_turn


def main() -> bool:
    from django.contrib.auth.models import User

    from main.jobs.queue import cancel, submit
    from main.models.courses import create_course

    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    course, teacher = create_course("Job benchmark"), User.objects.create_user("Job benchmark teacher")
    teacher.groups.add(course.group, course.faculty_group)
    usual: list[float] = []
    busy: list[float] = []
    waits = []
    with running("serve", "--port", "0", "--no-worker") as greeting, running("worker"):
        timed_turn = turn_timer(course, int(re.findall(r":(\d+)/", greeting)[0]))
        timed_turn()
        # In alternation, so that a slow moment of the machine falls on both alike.
        for _ in range(ROUNDS):
            usual += [timed_turn() for _ in range(TURNS_A_ROUND)]
            long_job = submit(course, teacher, "benchmark", "Long", {"games": 1_000_000})
            seconds_until(long_job, lambda job: job.seconds_left)
            busy += [timed_turn() for _ in range(TURNS_A_ROUND)]
            short_job = submit(course, teacher, "benchmark", "Short", {"games": 20})
            waits.append(seconds_until(short_job, lambda job: job.result))
            cancel(long_job)
            time.sleep(1)

    print("| A student's turn | No job | During a job | Ratio | Goal |\n|---|--:|--:|--:|--:|")
    ratios = []
    for name, percentile in (("Median", 50), ("95th percentile", 95)):
        alone, beside = (statistics.quantiles(times, n=100)[percentile - 1] for times in (usual, busy))
        ratios.append(beside / alone)
        print(f"| {name} | {1000 * alone:.1f} ms | {1000 * beside:.1f} ms | {ratios[-1]:.2f}× | {GOAL}× |")
    print(f"\nBeside the long job, a new one of 20 games had its results within {max(waits):.1f} s.")
    return max(ratios) <= GOAL


if __name__ == "__main__":
    if sys.argv[1:]:
        from mvsim import cli

        cli.main()
    else:
        with temporary_site():
            sys.exit(0 if main() else 1)
