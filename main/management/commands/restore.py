from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from courseaffils.models import Course
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError

from main.models import Game
from main.operations.backups import restore
from main.operations.databases import BackupError


class Command(BaseCommand):
    help = "Put a backup in the database and bring it up to date. Stop the site first."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="written by `mvsim backup`")
        parser.add_argument("--replace", action="store_true", help="lose what the database holds now")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        try:
            manifest = restore(file, replace)
        except BackupError as error:
            raise CommandError(error) from None
        self.stdout.write(f"Restored the backup that MVSim {manifest.release} made at {manifest.made}.")
        counts = {"Accounts": User, "Courses": Course, "Games": Game}
        self.stdout.write(" ".join(f"{name}: {model.objects.count():,}." for name, model in counts.items()))
