"""Finds engines through the `mvsim.engines` entry-point group."""

import logging
import re
import tomllib
from collections.abc import Iterable
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from engine.contract import Engine
from engine.text import gettext as _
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
    """The engine that `KEY`, `KEY@N` or a key and a version name.

    A bare key means the oldest version that holds it, as version 1 of each shipped game does, or else the newest.
    """
    bare, named = split_name(key)
    installed = versions_of(bare)
    wanted = {named, version} - {None}
    if not wanted:
        installed = [engine for engine in installed if engine.holds_bare_key] or installed[-1:]
    for engine in installed:
        if wanted <= {engine.version}:
            return engine
    asked = quoted(key) if version is None else f"{quoted(key)} of version {version}"
    raise UnknownEngine(f"There is no engine {asked}. Installed: {', '.join(map(name_of, engines())) or 'none'}.")


def versions_of(key: str) -> list[Engine]:
    """The installed ones, oldest first."""
    return [engine for engine in engines() if engine.key == key]


def split_name(name: str) -> tuple[str, int | None]:
    """The key and the version of `village@2`. Any other text is all key."""
    match = re.fullmatch(r"(.+)@([0-9]{1,9})", name)
    return (match[1], int(match[2])) if match else (name, None)


def name_of(engine: Engine) -> str:
    """The shortest name that will mean this version whatever is installed later."""
    return engine.key if engine.holds_bare_key and engine.version == 1 else f"{engine.key}@{engine.version}"


def title_of(engine: Engine, among: Iterable[Engine] | None = None) -> str:
    """Its translated title, with its version if another is among these engines, or by default the installed ones."""
    others = engines() if among is None else among
    if any(other.key == engine.key and other.version != engine.version for other in others):
        return _("%(title)s, version %(version)d") % {"title": _(engine.title), "version": engine.version}
    return _(engine.title)


def note_on_newer_version(name: str) -> str | None:
    """What a command says on standard error when it is given a bare key that does not mean the newest version."""
    if not (installed := versions_of(name)) or (meant := get_engine(name)) is installed[-1]:
        return None
    return f"{name} means {name}@{meant.version}. There is a newer version: {name_of(installed[-1])}."


def _checkout_entry_points() -> list[EntryPoint]:
    """A source checkout may have no installed metadata, or stale metadata, so read its own declaration."""
    project_file = Path(__file__).parent.parent / "pyproject.toml"
    if not project_file.is_file():
        return []
    project = tomllib.loads(project_file.read_text(encoding="utf-8")).get("project", {})
    return [EntryPoint(name, value, GROUP) for name, value in project.get("entry-points", {}).get(GROUP, {}).items()]
