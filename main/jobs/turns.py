"""Whose turn it is."""

from collections import defaultdict
from collections.abc import Collection
from datetime import timedelta

from django.db.models import Max
from django.utils import timezone

from main.models import Job

MEMORY = timedelta(hours=1)


def in_fair_order(jobs: Collection[Job]) -> list[Job]:
    """First the course that has waited longest for a turn, within it the owner who has, and then the job."""
    if not jobs:
        return []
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
