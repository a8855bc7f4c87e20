"""Turns what a user asks to sweep and record into a checked Design, before any game is played."""

import json
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple

from engine.lab.design import Design, Treatment
from engine.lab.errors import LabError
from engine.lab.plans import Plan, opponents_for
from engine.lab.players import BotGiven, labels, resolve_bot, resolve_bots
from engine.lab.series import SCORE, SUMMARIES, chosen_outcome, chosen_series, measures_of, series_of
from engine.lab.setup import Setup, StateGiven, changed, checked, plain
from engine.lab.swept_values import MOST_TREATMENTS, read_values
from engine.text import quoted

SweepGiven = Mapping[str, Any] | Sequence[tuple[str, Any]]
"""For each name its values: as a list, as typed text, or as a dictionary from their labels."""
SetUp = Callable[[StateGiven, Mapping[str, Any] | None, int | None], Setup]

KEYWORDS = {"state": "state", "scenario": "state", "bot": "bot", "opponents": "opponents"}
"""What can be swept besides variables and coefficients, with the keyword of `simulate` that each stands for."""


class Level(NamedTuple):
    label: Any
    """Plain JSON."""
    value: Any


Axes = dict[str, list[Level]]


def axes_of(sweep: SweepGiven) -> Axes:
    pairs = list(sweep.items() if isinstance(sweep, Mapping) else sweep)
    if not all(isinstance(pair, tuple | list) and len(pair) == 2 and isinstance(pair[0], str) for pair in pairs):
        raise LabError('sweep: Give the values for each name, as in {"cash": [0, 500]}.')
    axes: Axes = {}
    for name, given in pairs:
        if _meaning(name) in map(_meaning, axes):
            raise LabError(f"sweep: {quoted(name)} is swept twice. List all its values together.")
        axes[name] = checked(f"sweep of {name}", partial(_levels, name), given)
    return axes


def plan_of(
    setup: Setup, bot: BotGiven | None, against: BotGiven | None, opponents: str | Iterable[BotGiven], keeps_rows: bool
) -> Plan:
    players = resolve_bots(setup.kit, [bot or setup.kit.default_bot(), *([against] if against else [])])
    return Plan(setup.kit, setup.start, setup.seed, players, opponents_for(setup, opponents), keeps_rows)


def treatments_of(
    set_up: SetUp, axes: Axes, given: Mapping[str, Any], settings: Mapping[str, Any], seed: int | None
) -> tuple[Setup, list[Treatment]]:
    """Every combination, with the first name changing slowest. `given` has the keywords that are not swept."""
    for name in axes:
        taken = (given[KEYWORDS[name]] or (name == "bot" and given["against"])) if name in KEYWORDS else None
        if taken or (name not in KEYWORDS and _meaning(name) in (one.rpartition(".")[2] for one in settings)):
            raise LabError(f"sweep: {quoted(name)} is both swept and given one value. Leave out one of the two.")
    states = next((levels for name, levels in axes.items() if _meaning(name) == "state"), [Level("", given["state"])])
    first = set_up(states[0].value, None, seed)
    setups = [first, *(set_up(level.value, None, first.seed) for level in states[1:])]
    kit = first.kit
    for option in kit.options("simulate"):
        if first.options[option.name] != option.default and option.sets in map(_meaning, [*axes, *settings]):
            raise LabError(f"{option.name}: It is also swept or set. Leave out one of the two.")

    # A bot's file is run once, however many treatments it plays.
    bot, opponents = resolve_bot(kit, given["bot"] or kit.default_bot()), resolve_bots(kit, given["opponents"])
    if given["against"]:
        pair = [bot, resolve_bot(kit, given["against"])]
        axes = axes | {"bot": list(map(Level, labels(pair), pair))}
    if (count := prod(map(len, axes.values()))) > MOST_TREATMENTS:
        raise LabError(f"sweep: That makes {count:,} treatments, and the limit is {MOST_TREATMENTS}.")
    ready = dict(axes)
    for name, levels in axes.items():
        if _meaning(name) == "state":
            ready[name] = [level._replace(value=setup) for level, setup in zip(levels, setups, strict=True)]
        elif name in KEYWORDS:
            ready[name] = [level._replace(value=resolve_bot(kit, level.value)) for level in levels]

    treatments = []
    for combination in product(*ready.values()):
        chosen = dict(zip(ready, combination, strict=True))
        keywords = {KEYWORDS[name]: level.value for name, level in chosen.items() if name in KEYWORDS}
        changes = {name: level.value for name, level in chosen.items() if name not in KEYWORDS}
        values, setup = {name: level.label for name, level in chosen.items()}, keywords.get("state", first)
        others = [keywords["opponents"]] if "opponents" in keywords else opponents
        try:
            setup = replace(setup, start=changed(kit.engine, setup.start, {**settings, **changes}))
            is_alone = kit.engine.seats(setup.start) == 1
            plan = plan_of(setup, keywords.get("bot", bot), None, () if is_alone else others, False)
        except LabError as error:
            at = ", ".join(f"{name}={quoted(label)[1:-1]}" for name, label in values.items())
            raise LabError(f"With {at}: {error}" if at else str(error)) from None
        treatments.append(Treatment(values, plan, kit.given_starts(setup.start, setup.options)))
    if others and not any(one.plan.opponents for one in treatments):
        is_variable = "opponents" in first.start["variables"]
        hint = "To change whom it meets, use “variables.opponents”." if is_variable else "To compare bots, sweep “bot”."
        raise LabError(f"opponents: Each of these games is for one player. {hint}")
    return first, treatments


def design_of(
    treatments: Sequence[Treatment],
    record: str | Iterable[str] = (),
    outcome: str | None = None,
    keeps_games: bool = False,
    keeps_rounds: bool = False,
) -> Design:
    """A series that is the outcome is recorded too."""
    engine = treatments[0].plan.kit.engine
    starts = [one.plan.start for one in treatments] if record or outcome else []
    known = dict.fromkeys(name for start in starts for name in series_of(engine, start))
    series, measure = chosen_series(engine, known, record), chosen_outcome(engine, known, outcome or SCORE)
    if measure.kind in SUMMARIES and measure.name not in series:
        series += (measure.name,)
    if keeps_rounds and not series:
        raise LabError("A file of rounds needs series to hold. Name them with “record”.")
    return Design(treatments, series, measures_of(engine, series, measure), keeps_games, keeps_rounds)


def _meaning(name: str) -> str:
    """The same for `state` and `scenario`, and for `cash` and `variables.cash`."""
    return KEYWORDS.get(name) or (name if name.rpartition(".")[2] in KEYWORDS else name.rpartition(".")[2])


def _levels(name: str, given: Any) -> list[Level]:
    if isinstance(given, str):
        given = filter(None, map(str.strip, given.split(","))) if name in KEYWORDS else read_values(given)
    if not isinstance(given, Iterable):
        raise ValueError("Give a list of values.")
    if isinstance(given, Mapping):
        levels = [Level(str(label), value) for label, value in given.items()]
    else:
        values = islice(given, MOST_TREATMENTS + 1)
        levels = [Level(_label(name, value, at), value) for at, value in enumerate(values, 1)]
    if not 1 <= len(levels) <= MOST_TREATMENTS:
        raise ValueError(f"Give from 1 to {MOST_TREATMENTS} values.")
    for at, level in enumerate(levels):
        if level.label in (earlier.label for earlier in levels[:at]):
            raise ValueError(f"{quoted(level.label)} comes twice.")
    return levels


def _label(name: str, value: Any, number: int) -> Any:
    """A file is known by its name, and what has no name by its number."""
    if name not in KEYWORDS:
        return json.loads(json.dumps(value, default=plain))
    if isinstance(value, str | os.PathLike):
        return Path(value).name.removesuffix(".json").removesuffix(".py")
    own = getattr(value, "name", None) or getattr(value, "__name__", "")
    return own if own and own != "<lambda>" else f"{name} {number}"
