import json
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from engine.events_file import import_events
from engine.files import UnreadableFile, read_text
from main.management.engine_option import add_engine_option, chosen_engine


class Command(BaseCommand):
    help = "Print the events of a CSV file as MVSim reads them. If any row is bad, name it and exit 1."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        add_engine_option(parser)

    def handle(self, *args: Any, file: Path, engine: str, **options: Any) -> None:
        try:
            events, problems, notes = import_events(read_text(file), chosen_engine(engine, self.stderr))
        except UnreadableFile as error:
            raise CommandError(f"The events in {file} cannot be used.\n{error}") from None
        for note in notes:
            self.stderr.write(note, style_func=str)
        self.stdout.write(json.dumps([asdict(event) | {"enabled": enabled} for event, enabled in events], indent=2))
        if problems:
            raise CommandError("\n".join([f"These rows of {file} cannot be used.", *problems]))
