import os
import signal
from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from engine.processes import cores
from main.jobs import attempts
from main.jobs.worker import Worker
from main.serving.keeper import when_input_ends
from main.serving.sqlite_file import watch_the_file

# Not the lowest priority: a job that is kept off the CPU while it saves holds up everyone's writes to SQLite.
NICENESS = 15
MOST_PROCESSES = 60
USUAL_PROCESSES = 8


def process_count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 1 <= int(text) <= MOST_PROCESSES):
        raise ArgumentTypeError(f"it is a number from 1 to {MOST_PROCESSES}")
    return int(text)


def add_scheduler_option(parser: ArgumentParser) -> None:
    explanation = "run jobs on the Dask cluster whose scheduler is here (default: MVSIM_SCHEDULER)"
    parser.add_argument("--scheduler", metavar="ADDRESS", default=settings.MVSIM_SCHEDULER, help=explanation)


class Command(BaseCommand):
    help = "Run background jobs. `mvsim serve` starts one worker itself; any number may share a database."
    # They import every view, which a worker has no use for.
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        explanation = f"processes for a job (default: one a core, up to {USUAL_PROCESSES})"
        parser.add_argument("--workers", metavar="N", type=process_count, help=explanation)
        add_scheduler_option(parser)
        parser.add_argument("--until-input-ends", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, workers: int | None, scheduler: str, until_input_ends: bool, **options: Any) -> None:
        if hasattr(os, "nice"):
            os.nice(NICENESS)
        watch_the_file()
        attempts.recover()
        worker = Worker(workers=workers or min(cores(), USUAL_PROCESSES), scheduler=scheduler)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: worker.stop())
        if until_input_ends:
            when_input_ends(worker.stop)
        else:
            self.stdout.write("The worker is waiting for jobs (Ctrl-C stops it)")
            self.stdout.flush()
        worker.run()
