"""Installs what each engine ships and the database lacks. It never overwrites what an admin changed."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core import serializers
from django.core.management import CommandError
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Q

from engine import events
from engine.contract import Engine
from engine.events_file import read_events
from engine.files import UnreadableFile, read_text
from engine.registry import engines, versions_of
from main.configurations.declarations import ROW_FIELDS
from main.configurations.fixtures import configuration_key, fixture
from main.configurations.rules import current_rules
from main.configurations.schemas import InvalidData
from main.models import Configuration, Event, State, Variable


def install_after_migrate(**kwargs: Any) -> None:
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        for engine in engines():
            install(engine)


@transaction.atomic
def install(engine: Engine) -> None:
    is_new = not Configuration.objects.filter(key=configuration_key(engine)).exists()
    for entry in serializers.deserialize("python", _after_the_variables(list(fixture(engine)))):
        row = entry.object
        if isinstance(row, Configuration) and row.pk is not None:
            _restore_members(Configuration.objects.get(pk=row.pk), entry.m2m_data or {})
        elif row.pk is None and (not isinstance(row, State) or _can_start(row)):
            entry.save()
    configuration = Configuration.objects.get(key=configuration_key(engine))
    _complete_copies(configuration)
    if not configuration.is_default and _becomes_default(configuration, is_new):
        configuration.make_default()
    if path := events_file_of(engine):
        _follow_events_file(configuration, events_in(path, engine))


def _becomes_default(configuration: Configuration, is_new: bool) -> bool:
    """A new version takes over from an older shipped one as it arrives, so that an admin can switch back for good."""
    default = configuration.rivals().filter(is_default=True).first()
    if not (default and default.is_installed):
        return configuration.engine is versions_of(configuration.engine_key)[-1]
    return is_new and bool(default.key) and default.engine_version < configuration.engine_version


def events_file_of(engine: Engine) -> Path | None:
    if (engine.key, engine.version) == settings.MVSIM_EVENTS_ENGINE:
        return Path(settings.MVSIM_EVENTS_CSV)
    return engine.events_file


def _after_the_variables(entries: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Install the Variables, and give the other rows with those as ids. By natural key, each costs several queries."""
    _add_variables([entry["fields"] for entry in entries if entry["model"] == "main.variable"])
    ids = dict(Variable.objects.values_list("key", "pk"))
    for entry in entries:
        if entry["model"] != "main.variable":
            fields = entry["fields"]
            parts = fields.keys() & {"variables", "coefficients"}
            yield entry | {"fields": fields | {part: [ids[key] for [key] in fields[part]] for part in parts}}


def _add_variables(shipped: list[dict[str, Any]]) -> None:
    """A Variable that an admin made under a shipped one's name takes its key."""
    keys = set(Variable.objects.values_list("key", flat=True))
    names = set(Variable.objects.values_list("namespace", "name"))
    missing = []
    for row in (Variable(**fields) for fields in shipped if fields["key"] not in keys):
        if (row.namespace, row.name) in names:
            Variable.objects.filter(namespace=row.namespace, name=row.name).update(key=row.key)
        else:
            missing.append(row)
    Variable.objects.bulk_create(missing)


def _restore_members(configuration: Configuration, shipped: Mapping[str, Iterable[Any]]) -> None:
    """Add back each variable that the engine needs, unless the Configuration has one of that name."""
    for part, ids in shipped.items():
        members = getattr(configuration, part)
        members.add(*Variable.objects.filter(pk__in=ids).exclude(name__in=members.values("name")))


def _complete_copies(shipped: Configuration) -> None:
    """Give an admin's own Configurations each optional variable that this version has gained since they were made."""
    for name in (variable.name for variable in shipped.engine.variables if variable.optional):
        for copy in shipped.rivals().filter(engine_version=shipped.engine_version).exclude(variables__name=name):
            namespace = copy.variables.values_list("namespace", flat=True).first() or shipped.key
            parts = Variable.objects.filter(Q(name=name) | Q(name__startswith=f"{name}."), namespace=shipped.key)
            for row in parts.values(*ROW_FIELDS):
                Variable.objects.get_or_create(namespace=namespace, name=row["name"], defaults=row)
            copy.variables.add(Variable.objects.get(namespace=namespace, name=name))


def _can_start(state: State) -> bool:
    """An admin may have narrowed the Configuration since it was shipped."""
    try:
        current_rules(state.configuration).valid_start(state.data)
    except InvalidData:
        return False
    return True


def events_in(path: Path, engine: Engine) -> list[events.Event]:
    try:
        return read_events(read_text(path), engine)
    except UnreadableFile as error:
        raise CommandError(f"The events in {path} cannot be used.\n{error}") from None


def _follow_events_file(configuration: Configuration, in_file: list[events.Event]) -> None:
    rows = {row.name: row for row in configuration.events.filter(course=None)}
    renamed = {row.as_in_file["name"] for row in rows.values() if row.as_in_file and row.as_in_file["name"] != row.name}
    for position, event in enumerate(in_file):
        definition = asdict(event)
        row = rows.pop(event.name, None)
        if event.name in renamed:
            continue
        if row is None:
            Event.objects.create(configuration=configuration, position=position, as_in_file=definition, **definition)
        elif row.definition() == row.as_in_file and (row.as_in_file, row.position) != (definition, position):
            Event.objects.filter(pk=row.pk).update(position=position, as_in_file=definition, **definition)
    for row in rows.values():
        if row.definition() == row.as_in_file:
            row.delete()
