"""Experiments as they are kept: each is a Job, whose parameters hold all that the lab needs."""

import json
import secrets
import shlex

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import QuerySet

from engine.contract import Engine
from engine.registry import name_of
from main.models import Job
from main.models.retired import engine_or_retired

KIND = "experiment"
STATE_FILE = "STATE.json"
"""As a champion's file calls it."""
MOST_CHAMPIONS = 20


def fresh_seed() -> int:
    """Short enough to type. Nobody chooses it, so it is never a graded game's."""
    return secrets.randbelow(10**9)


def experiments_of(course: Course) -> QuerySet[Job]:
    return Job.objects.filter(course=course, kind=KIND).order_by("-pk")


def champions_of(owner: User, course: Course, engine: Engine) -> list[Job]:
    """The latest evolutions whose champions can play this engine."""
    done = experiments_of(course).filter(owner=owner, status=Job.Status.DONE).only("title", "result")
    bred = done.filter(result__champion__engine=engine.key, result__champion__engine_version=engine.version)
    return list(bred[:MOST_CHAMPIONS])


def bot_name(job: Job) -> str:
    """Of an evolution's champion. The lab gives the same name to its file."""
    return f"champion-{job.pk}"


def command_line(job: Job) -> str:
    """Gives the same result, in a folder that has the experiment's files."""
    given = job.parameters
    line = ["mvsim", "lab", given["command"], name_of(engine_or_retired(*given["engine"])), "--state", STATE_FILE]
    for name, value in given["settings"].items():
        line += ["--set", f"{name}={json.dumps(value)}"]
    for name, value in given["options"].items():
        entries = value if isinstance(value, list) else [value]
        typed = ",".join(f"{entry}.json" if entry in given["champions"] else str(entry) for entry in entries)
        line += [f"--{name}"] if value is True else [f"--{name}", typed]
    out = ["--out", f"{bot_name(job)}.json"] if given["command"] == "evolve" else []
    return shlex.join([*line, "--seed", str(job.seed), *out])
