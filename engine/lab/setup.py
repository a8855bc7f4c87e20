"""What every command of the lab starts from: an engine's kit, a checked state, a seed, options and a runner."""

import json
import logging
import os
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from engine.contract import Engine, State
from engine.files import UnreadableFile, read_text
from engine.lab.errors import LabError
from engine.lab.kit import Kit, Seeds, kit_for
from engine.lab.options import whole_number
from engine.lab.runner import Runner
from engine.luck import mix
from engine.registry import UnknownEngine, get_engine, name_of
from engine.state_file import read_state, version_named_in
from engine.text import quoted

Value = TypeVar("Value")
StateGiven = State | str | os.PathLike[str] | None
MOST_GAMES = 10**12

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Setup:
    kit: Kit
    start: State
    seed: int
    options: Mapping[str, Any]
    """Each of the kit's options for the command, parsed or at its default."""
    runner: Runner

    @property
    def title(self) -> str:
        """For a report's heading."""
        engine = self.kit.engine
        return engine.title if engine.version == 1 else f"{engine.title}, version {engine.version}"

    def as_json(self) -> dict[str, Any]:
        """What every report's JSON begins with. Ask for it after the work, which may have been interrupted."""
        engine = self.kit.engine
        return {
            "engine": engine.key,
            "engine_version": engine.version,
            "seed": self.seed,
            "interrupted": self.runner.interrupted,
        }


def prepare(
    command: str,
    engine: Engine | str,
    state: StateGiven,
    settings: Mapping[str, Any] | None,
    seed: int | None,
    runner: Runner,
    options: Mapping[str, Any],
) -> Setup:
    kit = kit_for(find_engine(engine))
    declared = {option.name: option for option in kit.options(command)}
    for name in options.keys() - declared.keys():
        raise LabError(f"There is no option {quoted(name)} for {name_of(kit.engine)}.")
    values, changes = {}, dict(settings or {})
    for name, option in declared.items():
        if (given := options.get(name)) is None:
            values[name] = option.default
            continue
        values[name] = checked(name, option.parse or bool, given)
        if option.sets:
            changes[option.sets] = values[name]
    start, as_given = _starting_state(kit.engine, state)
    start = changed(kit.engine, kit.configure(start, values | {"state": as_given}), changes)
    seed = secrets.randbelow(10**9) if seed is None else checked("seed", whole_number(0, 2**64 - 1), seed)
    return Setup(kit, start, seed, values, runner)


def find_engine(engine: Engine | str) -> Engine:
    try:
        return get_engine(engine) if isinstance(engine, str) else engine
    except UnknownEngine as error:
        raise LabError(str(error)) from None


def checked(name: str, parse: Callable[[Any], Value], given: Any) -> Value:
    try:
        return parse(given)
    except UnreadableFile as error:
        raise LabError(f"{given}: {first_problem(error)}") from None
    except ValueError as error:
        raise LabError(f"{name}: {error}") from None


def first_problem(error: UnreadableFile) -> str:
    first, *others = error.problems
    return f"{first} (And {len(others)} more.)" if others else first


def game_seeds(seed: int, first: int, count: int) -> Seeds:
    """The seeds of a run's games, from number `first`. Runs with neighbouring seeds share none."""
    return _mix(np.arange(first, first + count, dtype=np.uint64) + np.uint64(mix(seed)))


def _mix(values: Seeds) -> Seeds:
    """`engine.luck.mix` for arrays, as an engine without a kernel should not wait for Numba."""
    values = values + np.uint64(0x9E3779B97F4A7C15)
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def _starting_state(engine: Engine, given: StateGiven) -> tuple[State, StateGiven]:
    """The whole state, and what was given. A file's content stands for its name, as a pipe cannot be read twice."""
    if given is None:
        return engine.default_state(), None
    if isinstance(given, dict):
        return checked("state", lambda _name: read_state(json.dumps(given), engine).state, "state"), given
    scenarios = {scenario.key: scenario for scenario in engine.scenarios}
    if isinstance(given, str) and given in scenarios:
        return engine.starting_state(scenarios[given]), given
    if not os.path.exists(given):
        raise LabError(f"{given}: There is no such file or scenario. The scenarios are: {', '.join(scenarios)}.")
    text = checked("state", lambda path: read_text(Path(path)), given)
    state = checked("state", lambda _path: read_state(text, engine).state, given)
    if (version := version_named_in(text)) not in (None, engine.version):
        logger.warning(
            "%s was made for %s@%s, and is played under version %s.", given, engine.key, version, engine.version
        )
    return state, json.loads(text)


def changed(engine: Engine, start: State, changes: Mapping[str, Any]) -> State:
    """The start with these variables and coefficients, checked."""
    state = {part: dict(values) for part, values in start.items()}
    for path, value in changes.items():
        part, _, name = path.rpartition(".")
        homes = [home for home in ("coefficients", "variables") if part in ("", home) and name in start[home]]
        if not homes:
            close = get_close_matches(name, [*start["coefficients"], *start["variables"]], 1)
            hint = f" Did you mean {quoted(close[0])}?" if close else ""
            raise LabError(f"There is no variable or coefficient {quoted(path)} in {name_of(engine)}.{hint}")
        if homes[0] == "variables" and name in engine.transient:
            raise LabError(f"{name}: It only records how a game has gone, so a starting state cannot set it.")
        declared = engine.state_shape.attributes_by_name[homes[0]].attributes_by_name[name]
        state[homes[0]][name] = _entries(value) if declared.type == "list" else value
    try:
        return read_state(json.dumps(state, default=plain), engine).state
    except UnreadableFile as error:
        raise LabError(first_problem(error)) from None


def _entries(value: Any) -> Any:
    """A list may be typed as `grudger,joss` or `3,4`, or as its only entry."""
    if not isinstance(value, str):
        return [value] if isinstance(value, int | float) else value
    try:
        return json.loads(f"[{value}]")
    except (ValueError, RecursionError):
        return [entry.strip() for entry in value.split(",") if entry.strip()]


def plain(value: Any) -> Any:
    """A notebook's sweep often gives NumPy's numbers."""
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)
