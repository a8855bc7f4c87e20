"""Does a job's work in this process, and records how it ended."""

import logging
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from uuid import UUID

from django.db import InterfaceError, OperationalError
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from engine.lab.errors import LabError
from engine.registry import UnknownEngine
from main.jobs import attempts
from main.jobs.process import SharedFlags
from main.jobs.workbench import JobLost, Workbench
from main.models import Job
from main.models.job_kinds import KINDS

logger = logging.getLogger(__name__)


def perform(job_id: int, attempt_id: UUID, flags: SharedFlags | None = None, workers: int = 1, **options: Any) -> None:
    """Run a claimed job, unless it has been cancelled since. The options are the runner's."""
    job = Job.objects.filter(pk=job_id, attempt_id=attempt_id).first()
    if job is None:
        return
    try:
        bench = Workbench(job, flags or SharedFlags(may_run=True), workers=workers, **options)
        with _noting_compiles(job):
            result = import_string(KINDS[job.kind].work)(job, bench)
        bench.finish(result)
    except JobLost:
        pass
    except (InterfaceError, OperationalError):
        raise  # The database is at fault and not the job, which the worker will queue again.
    except LabError as error:
        if isinstance(error.__context__, BrokenExecutor):
            attempts.requeue(attempts.if_current(job), crashed=True)
        else:
            _fail(job, str(error))
    except UnknownEngine:
        _fail(job, _("Its simulation, or that version of it, is no longer installed."))
    except MemoryError:
        _fail(job, _("The server ran out of memory. Try a smaller job."))
    except Exception:
        if attempts.if_current(job).exists():
            logger.exception("Job %d failed", job.pk)
        reason = _("MVSim met a fault of its own. The site's admin can find it in the log, under job %(number)d.")
        _fail(job, reason % {"number": job.pk})


def _fail(job: Job, reason: str) -> None:
    attempts.end(attempts.if_current(job), Job.Status.FAILED, failure=reason)


def _noting_compiles(job: Job) -> AbstractContextManager[object]:
    try:
        from main.jobs.compiling import noting_compiles
    except (ImportError, OSError):  # Numba will not load. The lab warns of that, and plays by the readable rules.
        return nullcontext()
    return noting_compiles(job)
