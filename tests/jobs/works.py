"""Small kinds of job. As a script, this is the `mvsim` command with those kinds added."""

import os
import signal
import time
from functools import partial


def play(pause, fatal, log, number):
    if log:
        with open(log, "a") as file:
            file.write(f"{number}\n")
    if number == fatal:
        os.kill(os.getpid(), signal.SIGKILL)
    time.sleep(pause)
    return number, number * number


def squares(job, bench):
    """Sums squares, in two stages."""
    given, total = job.parameters, 0
    function = partial(play, given.get("pause", 0), given.get("fatal"), given.get("log"))
    half = given["pieces"] // 2
    for numbers in (range(half), range(half, 2 * half)):
        with bench.stage(0.5):
            for _number, square in bench.runner.map(function, numbers, half):
                total += square
                bench.publish({"total": total})
    return {"total": total}


def simulation(job, bench):
    from engine.lab import simulate

    return bench.store(simulate(**job.parameters, seed=job.seed, runner=bench.runner), "games")


def process_id(job, bench):
    return {"pid": os.getpid()}


def compiling(job, bench):
    """Tells Numba's listeners that it compiles, until a later job of another kind has had its turn."""
    from numba.core import event

    from main.models import Job

    began = time.time()
    with event.trigger_event("numba:compile"):
        while not Job.objects.filter(pk__gt=job.pk, status=Job.Status.DONE).exclude(kind=job.kind).exists():
            time.sleep(0.05)
    return {"began": began, "ended": time.time()}


def total_of(pieces):
    return {"total": sum(number * number for number in range(pieces))}


def kinds():
    from main.models.job_kinds import Kind

    works = (squares, simulation, process_id, compiling)
    return {work.__name__: Kind(f"tests.jobs.works.{work.__name__}", "cancel_job") for work in works}


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "mvsim.settings"
    django.setup()
    from main.jobs import process, worker
    from main.models.job_kinds import KINDS
    from mvsim.cli import main

    assert process.START_METHOD == "fork"
    KINDS.update(kinds())
    worker.SECONDS_A_TURN = worker.SECONDS_BETWEEN_RECOVERIES = 0.3
    worker.IDLE_PAUSE = 0.1
    worker.SECONDS_KEPT_IDLE = 3
    worker.MOST_PROCESSES = 2
    main()
