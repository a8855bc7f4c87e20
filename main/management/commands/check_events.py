import json
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from main.installation import events_in
from main.management.engine_option import add_engine_option, chosen_engine


class Command(BaseCommand):
    help = "Print the events of a CSV file as MVSim reads them, or name each bad row and exit 1."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        add_engine_option(parser)

    def handle(self, *args: Any, file: Path, engine: str, **options: Any) -> None:
        self.stdout.write(json.dumps([asdict(event) for event in events_in(file, chosen_engine(engine))], indent=2))
