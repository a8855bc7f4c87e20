import os
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from main.management.account_argument import account_named
from main.operations.student_export import export_student


class Command(BaseCommand):
    help = "Write all of a student's data as JSON, without seeds or hidden variables."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("username", metavar="USERNAME")
        parser.add_argument("--out", type=Path, metavar="FILE", help="a new, private file (default: standard output)")

    def handle(self, *args: Any, username: str, out: Path | None, **options: Any) -> None:
        text = export_student(account_named(username))
        if out is None:
            self.stdout.write(text)
            return
        try:
            with open(out, "x", encoding="utf-8", opener=partial(os.open, mode=0o600)) as file:
                file.write(text)
        except OSError as error:
            raise CommandError(f"Cannot write {out}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {out}")
