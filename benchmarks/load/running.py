"""What the load commands share: their numeric options, and a server to put the load on."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings


def zero_or_more(text: str) -> int:
    return 0 if text == "0" else positive(text)


def positive(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 1 <= int(text) <= 3600):
        raise argparse.ArgumentTypeError("it is a number from 1 to 3600")
    return int(text)


@contextmanager
def serving(processes: int) -> Iterator[tuple[int, Path]]:
    """Gives the port and the log."""
    command = [sys.executable, "-m", "mvsim", "serve", "--port=0", f"--processes={processes}"]
    log = settings.MVSIM_DATA_DIR / "load.log"
    with log.open("w") as file, subprocess.Popen(command, stdout=subprocess.PIPE, stderr=file, text=True) as server:
        try:
            assert server.stdout
            if not (address := re.search(r":(\d+)/", server.stdout.readline())):
                sys.exit(f"The server did not start.\n{log.read_text()}")
            yield int(address[1]), log
        finally:
            server.terminate()


def errors_in(log: Path) -> list[str]:
    return re.findall(r" (?:ERROR|CRITICAL) (.*)", log.read_text())
