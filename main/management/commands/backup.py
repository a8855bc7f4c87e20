from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from main.operations.backups import back_up
from main.operations.databases import BackupError


class Command(BaseCommand):
    help = "Write everything in the database to one file. The site can go on serving."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="or a folder, for a file named after the time")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            if file.is_dir():
                file /= f"mvsim-{timezone.now():%Y-%m-%dT%H%M%SZ}.zip"
            back_up(file)
        except (BackupError, OSError) as error:
            raise CommandError(error) from None
        self.stdout.write(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB). It holds personal data: keep it safe.")
