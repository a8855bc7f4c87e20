"""How much may be asked of the workers. docs/site/operations.md states these limits."""

from typing import NamedTuple

MEGABYTE = 1_000_000


class Quota(NamedTuple):
    """For one person in one course."""

    active_jobs: int
    jobs_a_day: int
    seconds_a_job: int
    stored_bytes: int


STUDENT = Quota(active_jobs=2, jobs_a_day=60, seconds_a_job=10 * 60, stored_bytes=50 * MEGABYTE)
FACULTY = Quota(active_jobs=10, jobs_a_day=500, seconds_a_job=4 * 3600, stored_bytes=1000 * MEGABYTE)

MOST_ACTIVE_IN_A_COURSE = 600
"""Beyond it, only faculty may add to the queue."""
MOST_PARAMETER_BYTES = 5 * MEGABYTE
MOST_RESULT_BYTES = 10 * MEGABYTE
MOST_FILE_BYTES = 50 * MEGABYTE
MOST_PIECE_BYTES = 200 * MEGABYTE
MOST_CRASHES = 3
