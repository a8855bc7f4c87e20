"""Shows progress on standard error: a bar in a terminal or a notebook, and a line now and then in a log."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from engine.lab.runner import Progress
from engine.text import counted

SECONDS_BETWEEN_LINES = 5


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Gives a `progress` for a Runner."""
    from rich import progress
    from rich.console import Console

    console = Console(stderr=True)
    is_live = console.is_terminal or console.is_jupyter
    # No thread refreshes it, as a process with threads cannot fork its workers.
    bar = progress.Progress(
        console=console, auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False
    )
    task, shown = bar.add_task("Playing", total=None), time.monotonic()

    def show(done: int, total: int | None) -> None:
        nonlocal shown
        if time.monotonic() - shown < (0.1 if is_live else SECONDS_BETWEEN_LINES):
            return
        shown = time.monotonic()
        if is_live:
            bar.start()
            bar.update(task, completed=done, total=total, refresh=True)
        else:
            print(f"{done / total:.0%} played" if total else f"{counted(done, 'piece')} played", file=sys.stderr)

    try:
        yield show
    finally:
        if is_live:
            bar.stop()
