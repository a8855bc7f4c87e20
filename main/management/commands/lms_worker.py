import signal
import threading
from typing import Any

from django.core.management import BaseCommand

from main.lti.background import work_until


class Command(BaseCommand):
    help = "Keep courses in step with their LMS. `mvsim serve` does so itself; this is for another WSGI server."
    requires_system_checks = []

    def handle(self, *args: Any, **options: Any) -> None:
        stopping = threading.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stopping.set())
        self.stdout.write("Keeping courses in step with their LMS (Ctrl-C stops it)")
        self.stdout.flush()
        work_until(stopping)
