"""Installs what each engine ships and the database lacks. It never overwrites what an admin changed."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core import serializers
from django.core.management import CommandError
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from engine import events
from engine.contract import Engine
from engine.events_file import read_events
from engine.files import UnreadableFile, read_text
from engine.registry import engines
from main.fixtures import configuration_key, fixture
from main.models import Configuration, Event
from main.presentation import presenter_for


def install_after_migrate(**kwargs: Any) -> None:
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        for engine in engines():
            install(engine)


@transaction.atomic
def install(engine: Engine) -> None:
    for entry in serializers.deserialize("python", fixture(engine)):
        if entry.object.pk is None:
            entry.save()
    if path := presenter_for(engine).events_file():
        _follow_events_file(Configuration.objects.get(key=configuration_key(engine)), events_in(path, engine))


def events_in(path: Path, engine: Engine) -> list[events.Event]:
    try:
        return read_events(read_text(path), engine)
    except UnreadableFile as error:
        raise CommandError(f"The events in {path} cannot be used.\n{error}") from None


def _follow_events_file(configuration: Configuration, in_file: list[events.Event]) -> None:
    rows = {row.name: row for row in configuration.events.filter(course=None)}
    for position, event in enumerate(in_file):
        definition = asdict(event)
        row = rows.pop(event.name, None)
        if row is None:
            Event.objects.create(configuration=configuration, position=position, as_in_file=definition, **definition)
        elif row.definition() == row.as_in_file and (row.as_in_file, row.position) != (definition, position):
            Event.objects.filter(pk=row.pk).update(position=position, as_in_file=definition, **definition)
    for row in rows.values():
        if row.definition() == row.as_in_file:
            row.delete()
