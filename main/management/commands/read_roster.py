import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from engine.files import LARGEST_FILE, UnreadableFile
from main.rosters.files import open_roster
from main.rosters.layout import Choices


class Command(BaseCommand):
    help = "Print the students of a roster as MVSim reads them. Notes and doubts go to standard error."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--encoding", default="", metavar="NAME", help="of a file that is not Unicode, as cp1250")

    def handle(self, *args: Any, file: Path, encoding: str, **options: Any) -> None:
        try:
            with file.open("rb") as opened:
                roster = open_roster(opened.read(LARGEST_FILE + 1)).read(Choices(encoding))
        except OSError as error:
            raise CommandError(
                f"The roster in {file} cannot be used.\nIt cannot be opened: {error.strerror}."
            ) from None
        except UnreadableFile as error:
            raise CommandError(f"The roster in {file} cannot be used.\n{error}") from None
        for line in [*roster.doubts, *(f"Left out. {fault}" for fault in roster.faults), *roster.notes]:
            self.stderr.write(line, style_func=str)
        self.stdout.write(json.dumps([student.summary() for student in roster.students], indent=2))
