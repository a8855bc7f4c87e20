import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from engine.files import UnreadableFile, read_text
from main.rosters.reading import read_roster


class Command(BaseCommand):
    help = "Print the students of a roster as MVSim reads them, or name each bad row and exit 1."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            roster = read_roster(read_text(file))
        except UnreadableFile as error:
            raise CommandError(f"The roster in {file} cannot be used.\n{error}") from None
        self.stdout.write(json.dumps([student.summary() for student in roster.students], indent=2))
