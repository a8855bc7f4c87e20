"""Runs an experiment in the worker. Web requests never import this."""

import io
from typing import Any

from engine.contract import Engine
from engine.lab import LabError, evolve, simulate, tournament
from engine.lab.champions import checked_genes, find_genome
from engine.lab.players import Player
from engine.lab.series import SCORE, TURNS
from engine.registry import UnknownEngine, get_engine
from engine.spreadsheets import BYTE_ORDER_MARK
from main.experiments.records import MOST_ROUNDS_MEGABYTES, ROUNDS_FILE, state_files
from main.jobs.limits import MEGABYTE
from main.jobs.workbench import Workbench
from main.models import Job


def run_experiment(job: Job, bench: Workbench) -> dict[str, Any]:
    given = job.parameters
    try:
        engine = get_engine(*given["engine"])
    except UnknownEngine as error:
        raise LabError(str(error)) from None
    options = given["options"] | {"state": given["state"], "settings": given["settings"], "seed": job.seed}
    for name in options.keys() & {"bot", "against"}:
        options[name] = _player(engine, options[name], given["champions"])
    for name in options.keys() & {"bots", "opponents"}:
        names = [options[name]] if isinstance(options[name], str) else options[name]
        options[name] = [_player(engine, one, given["champions"]) for one in names]

    if given["command"] == "evolve":
        evolution = evolve(engine, runner=bench.runner, **options)
        stored = bench.store(evolution, "results")
        stored["tables"].reverse()  # The lab puts its conclusion last, for a terminal. A page shows it first.
        return {"report": stored, "champion": evolution.champion_json()}
    if given["command"] == "tournament":
        return {"report": bench.store(tournament(engine, runner=bench.runner, **options), "results")}

    sweep = list(given.get("sweep", ()))
    if given.get("other_states"):
        del options["state"]
        sweep.insert(0, ("state", {name.removesuffix(".json"): one for name, one in state_files(given).items()}))
    records = options.get("record") or options.get("outcome", SCORE) not in (SCORE, TURNS, *engine.endings)
    rounds = _BoundedFile() if records else None
    report = simulate(engine, sweep=sweep, rounds_csv=rounds, runner=bench.runner, **options)
    result: dict[str, Any] = {"report": bench.store(report, "results")}
    if rounds:
        whole = (BYTE_ORDER_MARK + rounds.getvalue()).encode()
        result["rounds"] = None if rounds.has_overflowed else bench.attach(ROUNDS_FILE, whole)
    return result


class _BoundedFile(io.StringIO):
    """Takes no more once it is full."""

    has_overflowed = False

    def write(self, text: str) -> int:
        self.has_overflowed |= self.tell() + len(text) > MOST_ROUNDS_MEGABYTES * MEGABYTE
        return len(text) if self.has_overflowed else super().write(text)


def _player(engine: Engine, name: str, champions: dict[str, Any]) -> Player:
    """The lab is never given the name itself, which it could take for a file to run."""
    if champion := champions.get(name):
        genome = find_genome(engine, champion["genome"])
        return Player(name, genome.bot(checked_genes(genome, champion["genes"])))
    if name not in engine.bots:
        raise LabError(f"There is no bot {name} in {engine.key}.")
    return Player(name)
