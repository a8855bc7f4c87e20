import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from engine.files import UnreadableFile, read_text
from engine.state_file import read_state
from main.management.engine_option import add_engine_option, chosen_engine


class Command(BaseCommand):
    help = "Print a starting state as MVSim would store it, with any notes on stderr, or name each fault and exit 1."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        add_engine_option(parser)

    def handle(self, *args: Any, file: Path, engine: str, **options: Any) -> None:
        try:
            imported = read_state(read_text(file), chosen_engine(engine, self.stderr))
        except UnreadableFile as error:
            raise CommandError(f"{file} cannot be used as a starting state.\n{error}") from None
        for note in imported.notes:
            self.stderr.write(note, style_func=str)
        self.stdout.write(json.dumps(imported.state, indent=2))
