"""Finds engines through the `mvsim.engines` entry-point group."""

import logging
import tomllib
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from engine.contract import Engine
from engine.text import quoted

GROUP = "mvsim.engines"

logger = logging.getLogger(__name__)


class UnknownEngine(LookupError):
    pass


@cache
def engines() -> tuple[Engine, ...]:
    """Every engine that loads, by key and then version. One broken package must not take the others down."""
    found: dict[tuple[str, int], Engine] = {}
    for entry_point in [*entry_points(group=GROUP), *_checkout_entry_points()]:
        try:
            engine = entry_point.load()()
            found[engine.key, engine.version] = engine
        except Exception:
            logger.exception("The engine %s could not be loaded.", entry_point.value)
    return tuple(found[identity] for identity in sorted(found))


def get_engine(key: str, version: int | None = None) -> Engine:
    """The engine of that version, or else the newest."""
    for engine in reversed(engines()):
        if engine.key == key and version in (None, engine.version):
            return engine
    wanted = quoted(key) if version is None else f"{quoted(key)} of version {version}"
    installed = ", ".join(f"{engine.key} {engine.version}" for engine in engines())
    raise UnknownEngine(f"There is no engine {wanted}. Installed: {installed or 'none'}.")


def _checkout_entry_points() -> list[EntryPoint]:
    """A source checkout may have no installed metadata, or stale metadata, so read its own declaration."""
    project_file = Path(__file__).parent.parent / "pyproject.toml"
    if not project_file.is_file():
        return []
    project = tomllib.loads(project_file.read_text(encoding="utf-8")).get("project", {})
    return [EntryPoint(name, value, GROUP) for name, value in project.get("entry-points", {}).get(GROUP, {}).items()]
