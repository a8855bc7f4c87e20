import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand, CommandError

from engine.files import UnreadableFile, read_text
from engine.registry import versions_of
from engine.state_file import read_state, version_named_in
from main.management.engine_option import add_engine_option, chosen_engine
from main.presentation import FLAGSHIP


class Command(BaseCommand):
    help = "Print a starting state as MVSim would store it, with any notes on stderr, or name each fault and exit 1."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        add_engine_option(parser, follows_file=True)

    def handle(self, *args: Any, file: Path, engine: str | None, **options: Any) -> None:
        try:
            text = read_text(file)
            imported = read_state(text, chosen_engine(engine or _flagship_for(text), self.stderr))
        except UnreadableFile as error:
            raise CommandError(f"{file} cannot be used as a starting state.\n{error}") from None
        for note in imported.notes:
            self.stderr.write(note, style_func=str)
        self.stdout.write(json.dumps(imported.state, indent=2))


def _flagship_for(text: str) -> str:
    """In the file's version, if that is installed."""
    version = version_named_in(text)
    return f"{FLAGSHIP}@{version}" if version in [one.version for one in versions_of(FLAGSHIP)] else FLAGSHIP
