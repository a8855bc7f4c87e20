"""Whose turn it is."""

import ctypes
import time
from collections import defaultdict
from collections.abc import Iterable
from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from main.models import Job

MEMORY = timedelta(hours=1)


class Baton(ctypes.Structure):
    """What a worker and a job's process share. It has no lock for a killed process to leave held."""

    _fields_ = [("may_run", ctypes.c_bool), ("has_caught_up", ctypes.c_bool)]

    def wait(self) -> None:
        while not self.may_run:
            time.sleep(0.05)


def in_fair_order(jobs: Iterable[Job]) -> list[Job]:
    """First the course that has waited longest for a turn, within it the owner who has, and then the job."""
    # Turns of jobs that have ended count too, or a stream of short jobs would always come first.
    recent = Job.objects.filter(last_turn__gt=timezone.now() - MEMORY).values_list("course", "owner")
    courses: dict[int, float] = defaultdict(float)
    owners: dict[tuple[int, int], float] = defaultdict(float)
    for course, owner, last_turn in recent.annotate(Max("last_turn")):
        owners[course, owner] = last_turn.timestamp()
        courses[course] = max(courses[course], last_turn.timestamp())

    def place(job: Job) -> tuple[float, ...]:
        own = job.last_turn.timestamp() if job.last_turn else 0
        return courses[job.course_id], owners[job.course_id, job.owner_id], own, job.pk

    return sorted(jobs, key=place)
