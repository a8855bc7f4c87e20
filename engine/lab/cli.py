"""`mvsim lab`, which needs neither Django nor a data folder."""

import io
import json
import os
import sys
import time
from argparse import Namespace
from collections.abc import Sequence
from contextlib import redirect_stdout
from importlib.util import find_spec
from pathlib import Path
from typing import TextIO

from engine.charts.style import encode
from engine.lab.analysis import analyze
from engine.lab.arguments import overview, parse
from engine.lab.errors import LabError
from engine.lab.evolution import evolve
from engine.lab.output import writing
from engine.lab.progress import progress_bar
from engine.lab.recipe import Recipe
from engine.lab.report import Report, as_text
from engine.lab.runner import Runner
from engine.lab.simulation import simulate
from engine.lab.tournaments import tournament
from engine.registry import note_on_newer_version
from engine.spreadsheets import csv_pieces
from engine.text import quoted

REFUSED, INTERRUPTED = 1, 130
PLOT_TYPES = ("png", "svg", "pdf")


def main(words: Sequence[str]) -> int:
    """Gives the exit status."""
    if not words or words[0] in ("-h", "--help", "help"):
        print(overview())
        return 0
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        return _run(words[0], parse(words[0], words[1:]))
    except LabError as error:
        print("mvsim lab:", *str(error).split(), file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:  # As after `| head`. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0


def _run(command: str, arguments: Namespace) -> int:
    if note := note_on_newer_version(arguments.engine or ""):
        print(note, file=sys.stderr)
    image_type = Path(arguments.plot or "").suffix[1:].lower()
    if arguments.plot is not None and image_type not in PLOT_TYPES:
        raise LabError(f"{arguments.plot}: A plot's name must end in .png, .svg or .pdf.")
    if arguments.plot is not None and not find_spec("matplotlib"):
        raise LabError("Plots need matplotlib. Install mvsim-engine with its charts extra.")
    stdout, began = sys.stdout, time.monotonic()
    with writing(arguments.plot, binary=True) as plot:
        # What a user's bot prints must not end up in the JSON.
        with progress_bar() as progress, redirect_stdout(sys.stderr):
            runner = Runner(arguments.workers, progress, scheduler=arguments.scheduler)
            report = _report(command, arguments, runner, stdout)
        seconds = time.monotonic() - began
        if arguments.plot:
            plot.write(encode(report.figure(), image_type))
    rows_took_stdout = "-" in (getattr(arguments, name, None) for name in ("games_csv", "rounds_csv"))
    _print(report, arguments, sys.stderr if rows_took_stdout else stdout)
    if runner.interrupted:
        print(f"Interrupted after {seconds:,.1f} s. These are the results so far.", file=sys.stderr)
        return INTERRUPTED
    if command != "analyze":
        print(f"Played in {seconds:,.1f} s.", file=sys.stderr)
    return 0


def _report(command: str, arguments: Namespace, runner: Runner, stdout: TextIO) -> Report:
    if command == "analyze":
        if not arguments.files and sys.stdin.isatty():
            raise LabError("Name the files to analyze, or pipe results in.")
        sources = [sys.stdin.buffer if name == "-" else name for name in arguments.files or ["-"]]
        analysis = analyze(*sources, engine=arguments.engine)
        runner.interrupted = analysis.interrupted
        return analysis
    shared = {"state": arguments.state, "settings": dict(arguments.set or ()), "seed": arguments.seed, "runner": runner}
    if command == "evolve":
        names = (*Recipe._fields, "genome", "opponents", "include", "out", "checkpoint")
        chosen = {name: getattr(arguments, name) for name in names}
        return evolve(arguments.engine, **chosen, **shared, **arguments.options)
    if command == "tournament":
        shared["trueskill"] = arguments.trueskill
        return tournament(arguments.engine, arguments.bots, arguments.games, **shared, **arguments.options)
    report: Report = simulate(
        arguments.engine,
        arguments.games,
        bot=arguments.bot,
        against=arguments.against,
        opponents=arguments.opponents,
        games_csv=stdout if arguments.games_csv == "-" else arguments.games_csv,
        rounds_csv=stdout if arguments.rounds_csv == "-" else arguments.rounds_csv,
        sweep=arguments.sweep,
        record=",".join(arguments.record or ()),
        outcome=arguments.outcome,
        trace=arguments.trace,
        **shared,
        **arguments.options,
    )
    return report


def _print(report: Report, arguments: Namespace, file: TextIO) -> None:
    if arguments.json:
        print(json.dumps(report.as_json(), indent=2), file=file)
    elif arguments.csv or arguments.table:
        sheet = report.table(arguments.table or "")
        if sheet is None:
            print(report, file=sys.stderr)  # The run may have been long, so it is not thrown away.
            raise LabError(f"No table above has a title that starts with {quoted(arguments.table)}.")
        print(report.heading(), file=sys.stderr)
        text = "".join(csv_pieces([sheet.columns, *sheet.rows])) if arguments.csv else as_text(sheet) + "\n"
        file.write(text.replace("\r\n", "\n"))
    else:
        print(report, file=file)
    file.flush()
