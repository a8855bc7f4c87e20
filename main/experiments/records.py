"""Experiments as they are kept: each is a Job, whose parameters hold all that the lab needs."""

import json
import secrets
import shlex
from typing import Any

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.text import slugify

from engine.contract import Engine, State
from engine.registry import name_of
from main.models import Job
from main.models.retired import engine_or_retired

KIND = "experiment"
STATE_FILE = "STATE.json"
"""As a champion's file calls it."""
ROUNDS_FILE = "rounds.csv"
MOST_ROUNDS_MEGABYTES = 10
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


def state_files(given: dict[str, Any]) -> dict[str, State]:
    """An experiment's starting states, by the names of their files. Where it compares several, these label them."""
    if not given.get("other_states"):
        return {STATE_FILE: given["state"]}
    files: dict[str, State] = {}
    own = {"name": given["state_name"], "start": given["state"]}
    for number, one in enumerate([own, *given["other_states"]], 1):
        stem = slugify(one["name"], allow_unicode=True)[:60] or "state"
        while f"{stem}.json" in files:
            stem += f"-{number}"
        files[f"{stem}.json"] = one["start"]
    return files


def state_ids(given: dict[str, Any]) -> set[int]:
    return {given["state_id"], *(one["pk"] for one in given.get("other_states", ()))}


def command_line(job: Job) -> str:
    """Gives the same result, in a folder that has the experiment's files."""
    given = job.parameters
    line = ["mvsim", "lab", given["command"], name_of(engine_or_retired(*given["engine"]))]
    line += (
        ["--sweep", f"state={','.join(state_files(given))}"] if given.get("other_states") else ["--state", STATE_FILE]
    )
    for name, values in given.get("sweep", ()):
        line += ["--sweep", f"{name}={','.join(map(json.dumps, values))}"]
    for name, value in given["settings"].items():
        line += ["--set", f"{name}={json.dumps(value)}"]
    for name, value in given["options"].items():
        entries = value if isinstance(value, list) else [value]
        typed = ",".join(f"{entry}.json" if entry in given["champions"] else str(entry) for entry in entries)
        line += [f"--{name}"] if value is True else [f"--{name}", typed]
    out = ["--out", f"{bot_name(job)}.json"] if given["command"] == "evolve" else []
    out += ["--rounds-csv", ROUNDS_FILE] if "rounds" in job.result else []
    return shlex.join([*line, "--seed", str(job.seed), *out])
