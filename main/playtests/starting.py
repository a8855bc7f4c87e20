"""Queues test-plays, and the sweeps and champions that follow from them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from engine.variables import Variable
from main.configurations.rules import freeze, rules_of
from main.jobs.queue import submit
from main.models import Job, State
from main.playing import digest_of, start_on_terms

PLAYTEST, SWEEP, CHAMPION = "playtest", "sweep", "champion"
GAMES, SWEEP_GAMES = 1000, 200
"""For each bot; in a sweep, at each value."""
RECIPE: dict[str, int] = {"judge": 1}
"""The lab's default sizes, without its judging: a champion is compared with the strong bot instead."""
LUCK = 2003
"""Every test-play meets the same luck, so that two differ only by their states. No student's game has it."""


def playtests_of(course: Course) -> QuerySet[Job]:
    return Job.objects.filter(course=course, kind__in=[PLAYTEST, SWEEP, CHAMPION]).order_by("-pk")


def start_playtest(
    course: Course,
    owner: User,
    state: State,
    chosen: Collection[str] | None = None,
    deciders: Mapping[str, str] | None = None,
) -> Job:
    """`chosen` are the decisions that students would control, and `deciders` are as an assignment's.

    Raises InvalidData or Refused.
    """
    rulebook = freeze(state.configuration, state.configuration.default_user_input, course)
    rules = rules_of(rulebook.pk)
    engine = rules.engine
    # The default UserInput need not be the widest.
    controlled = rules.input_shape.attributes_by_name if chosen is None else chosen
    decisions = [name for name in engine.decisions_shape.attributes_by_name if name in controlled]
    parameters = {
        "state": state.pk,
        "name": state.name,
        "digest": digest_of(state),
        "rulebook": rulebook.pk,
        "engine": engine.key,
        "version": engine.version,
        "start": start_on_terms(rules, state, deciders or {}, controlled),
        "deciders": dict(deciders or {}),
        "decisions": None if set(engine.decisions) <= set(decisions) else decisions,
        "games": GAMES,
        "luck": LUCK,
    }
    title = _("Test-play of “%s”") % state.name
    return submit(course, owner, PLAYTEST, title, parameters | {"default": _known_default(parameters)})


def start_sweep(source: Job, owner: User, coefficient: Variable, values: Sequence[float]) -> Job:
    names = {"setting": _(coefficient.caption)[:80], "state": source.parameters["name"]}
    changes = {"coefficient": coefficient.name, "values": list(values), "games": SWEEP_GAMES}
    return _follow(source, owner, SWEEP, _("Sweep of “%(setting)s” in “%(state)s”") % names, changes)


def start_champion(source: Job, owner: User) -> Job:
    title = _("Champion for “%s”") % source.parameters["name"]
    return _follow(source, owner, CHAMPION, title, {"games": GAMES, "recipe": RECIPE})


def _follow(source: Job, owner: User, kind: str, title: str, changes: dict[str, Any]) -> Job:
    return submit(source.course, owner, kind, title, source.parameters | {"default": None} | changes)


def _known_default(parameters: dict[str, Any]) -> Any:
    """The default scenario's figures are the same in every course, so any earlier test-play can supply them."""
    alike = {f"parameters__{name}": parameters[name] for name in ("engine", "version", "games", "luck")}
    earlier = Job.objects.filter(kind=PLAYTEST, status=Job.Status.DONE, **alike).order_by("-pk")
    return (earlier.values_list("result", flat=True).first() or {}).get("default")
