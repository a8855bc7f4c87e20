from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from engine.registry import engines
from main.configurations.fixtures import configuration_key, fixture_text


class Command(BaseCommand):
    help = "Write fixtures/ from the engines' declarations."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        for engine in engines():
            path = Path(settings.FIXTURE_DIRS[0]) / f"{configuration_key(engine)}.json"
            path.write_text(fixture_text(engine), encoding="utf-8", newline="\n")
            self.stdout.write(f"Wrote {path}")
