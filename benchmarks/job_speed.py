"""On two cores: how much a job slows a student's turn over HTTP, and how soon a class gets its experiments' results."""

import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import django
import psutil

from benchmarks.site import CSRF_SECRET, Visitor, temporary_site, village_assignment
from benchmarks.site_speed import Case, plan

if TYPE_CHECKING:
    from main.jobs.workbench import Workbench
    from main.models import Job

GOAL = 2
ROUNDS, TURNS_A_ROUND = 3, 60
SECONDS_BETWEEN_TURNS = 0.03
LONGEST_WAIT = 300
STUDENTS, GAMES, GOAL_SECONDS = 100, 10_000, 30


def add_kind() -> None:
    from main.models.job_kinds import KINDS, Kind

    KINDS["benchmark"] = Kind("benchmarks.job_speed.simulation", "cancel_job")


def simulation(job: "Job", bench: "Workbench") -> dict[str, Any]:
    from engine.lab import simulate

    return bench.store(simulate("village", job.parameters["games"], seed=1, runner=bench.runner), "games")


@contextmanager
def running(*arguments: str) -> Iterator[tuple[int, str]]:
    """The `mvsim` command, with this file's kind of job. Gives its process id and the first line that it prints."""
    command = [sys.executable, "-m", "benchmarks.job_speed", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.pid, process.stdout.readline() if process.stdout else ""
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
    from main.models import Game
    from main.playing import start_game
    from main.presentation.village.posted import as_typed

    player = User.objects.create_user("Job benchmark student")
    player.groups.add(course.group)
    game = start_game(player, village_assignment(course))
    form = {**as_typed(plan(current_state(game).data, Case(1, 0))), "turn": 0, "csrfmiddlewaretoken": CSRF_SECRET}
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


def cpu_seconds(pid: int) -> float:
    """Of a process and all that it has started."""
    process = psutil.Process(pid)
    times = [one.cpu_times() for one in (process, *process.children(recursive=True))]
    return float(sum(one.user + one.system + one.children_user + one.children_system for one in times))


def experiment(port: int, form_path: str, cookies: str) -> None:
    """Start one, watch its page as often as its script does, and fetch its chart."""

    def request(path: str, form: dict[str, Any] | None = None) -> tuple[str, str]:
        headers = {"Cookie": cookies, "Content-Type": "application/x-www-form-urlencoded"}
        with closing(HTTPConnection("127.0.0.1", port, timeout=LONGEST_WAIT)) as http:
            http.request("POST" if form else "GET", path, urlencode(form) if form else None, headers)
            answer = http.getresponse()
            if answer.status != (302 if form else 200):
                raise RuntimeError(f"{path} answered {answer.status}.")
            return answer.headers.get("Location", ""), answer.read().decode()

    page_path, _body = request(form_path, {"bot": "lookahead", "games": GAMES, "csrfmiddlewaretoken": CSRF_SECRET})
    delay, deadline = 0.7, time.monotonic() + LONGEST_WAIT
    while not (chart := re.search(r'class="job-chart" src="([^"]+)"', page := request(page_path)[1])):
        if "data-active" not in page or time.monotonic() > deadline:
            raise RuntimeError(f"{page_path} has no results.")
        time.sleep(delay)
        delay = min(1.1 * delay, 3)
    request(chart[1])


def class_of_experiments() -> bool:
    """All start at the same moment, with a worker that has just started and a kernel that is compiled."""
    from django.contrib.auth.models import User
    from django.urls import reverse

    from engine.lab import simulate
    from main.models import Assignment
    from main.models.courses import create_course

    simulate("mod10", 10, bot="lookahead", workers=1)
    course = create_course("Experiments benchmark")
    assignment = Assignment.objects.filter(section__course=course, state__key="mod10-1/shuffled").get()
    path = f"{reverse('new_experiment', args=[course.pk])}?state={assignment.state_id}"
    students = [User.objects.create_user(f"Experimenter {number}") for number in range(STUDENTS)]
    course.group.user_set.add(*students)
    cookies = [Visitor(student).cookies for student in students]
    with running("serve", "--port", "0", "--no-worker") as (server, greeting), running("worker") as (worker, _line):
        before, began = [cpu_seconds(worker), cpu_seconds(server)], time.monotonic()
        with ThreadPoolExecutor(STUDENTS) as browsers:
            list(browsers.map(partial(experiment, port_in(greeting), path), cookies))
        seconds = time.monotonic() - began
        of_worker, of_server = cpu_seconds(worker) - before[0], cpu_seconds(server) - before[1]
    print(f"{STUDENTS} students had {GAMES:,} games of Mod10 and a chart in {seconds:.1f} s (goal: {GOAL_SECONDS} s).")
    print(f"CPU for each: {of_worker / STUDENTS:.3f} s in the worker, {of_server / STUDENTS:.3f} s for its pages.")
    return seconds <= GOAL_SECONDS


def port_in(greeting: str) -> int:
    return int(re.findall(r":(\d+)/", greeting)[0])


def turns_beside_a_job() -> bool:
    from django.contrib.auth.models import User

    from main.jobs.queue import cancel, submit
    from main.models.courses import create_course

    course, teacher = create_course("Job benchmark"), User.objects.create_user("Job benchmark teacher")
    teacher.groups.add(course.group, course.faculty_group)
    usual: list[float] = []
    busy: list[float] = []
    waits = []
    with running("serve", "--port", "0", "--no-worker") as (_pid, greeting), running("worker"):
        timed_turn = turn_timer(course, port_in(greeting))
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


def main() -> bool:
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    add_kind()
    return all([turns_beside_a_job(), class_of_experiments()])


if __name__ == "__main__":
    if sys.argv[1:]:
        from mvsim import cli

        django.setup()
        add_kind()
        cli.main()
    else:
        with temporary_site():
            sys.exit(0 if main() else 1)
