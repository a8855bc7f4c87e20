"""What the worker does for a test-play, a sweep and a champion."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from engine.contract import Engine
from engine.lab import evolve
from engine.lab.difficulty import Figures, Trial, ladder_of
from engine.lab.held import restricted
from engine.lab.kit import kit_for
from engine.lab.players import Player
from engine.lab.playthrough import lineup
from engine.registry import get_engine
from main.jobs.workbench import Workbench
from main.models import Job

Result = dict[str, Any]
SoFar = TypeVar("SoFar")


def playtest(job: Job, bench: Workbench) -> Result:
    given, trial = job.parameters, _trial(job)
    engine, default = trial.engine, given["default"]
    plain = replace(trial, starts=[engine.starting_state(engine.scenarios[0])], decisions=None)
    is_default = trial == plain
    needs_default = default is None and not is_default

    def so_far(rows: list[dict[str, Figures]]) -> Result:
        (bots,) = rows
        counts = kit_for(engine).result_to_evolve
        return {"bots": bots, "default": bots if is_default else default, "counts": counts}

    # Progress is weighted by cost, so that the estimate of time left holds when games differ in length.
    own_cost, default_cost = (1 / engine.games_a_second(one.starts[0]) for one in (trial, plain))
    share = own_cost / (own_cost + default_cost) if needs_default else 1
    with bench.stage(share):
        result = _watch(bench, trial.run(given["games"], bench.runner), so_far)
    if needs_default:
        with bench.stage(1 - share):
            *_earlier, (default,) = plain.run(given["games"], bench.runner)
        return result | {"default": default}
    return result


def sweep(job: Job, bench: Workbench) -> Result:
    given = job.parameters
    progress = _trial(job).sweep(given["coefficient"], given["values"], given["games"], bench.runner)
    with bench.stage(1):
        return _watch(bench, progress, lambda rows: {"rows": rows})


def champion(job: Job, bench: Workbench) -> Result:
    given, trial = job.parameters, _trial(job)
    engine, genome = trial.engine, trial.engine.genomes[0]
    with bench.stage(0.6):
        evolution = evolve(
            engine,
            replace(genome, bot=lambda genes: restricted(engine, genome.bot(genes), trial.decisions)),
            state=_as_declared(engine, given["start"]),
            opponents=lineup(engine, given["start"]),
            include=["defaults"],
            seed=job.seed,
            runner=bench.runner,
            **given["recipe"],
        )
    known = {
        "champion": evolution.champion_json(),
        "recipe": evolution.recipe._asdict(),
        "counts": evolution.recipe.result,
    }
    # The champion was bred on the job's seed, so the trial's seeds are new to it.
    players = {"strong": trial.players["strong"], "champion": Player("champion", genome.bot(evolution.genes))}
    with bench.stage(0.4):
        progress = replace(trial, players=players).run(given["games"], bench.runner)
        return _watch(bench, progress, lambda rows: known | {"bots": rows[0]})


def _trial(job: Job) -> Trial:
    given = job.parameters
    engine = get_engine(given["engine"], given["version"])
    return Trial(engine, [given["start"]], ladder_of(engine), given["luck"], given["decisions"])


def _watch(bench: Workbench, progress: Iterator[SoFar], shape: Callable[[SoFar], Result]) -> Result:
    """Publishes results as they come, and returns the last."""
    result: Result = {}
    for so_far in progress:
        result = shape(so_far)
        bench.publish(result)
    return result


def _as_declared(engine: Engine, start: dict[str, Any]) -> dict[str, Any]:
    """Without the variables that an admin has added, which the lab does not know."""
    return {
        part: {name: start[part][name] for name in names if name in start[part]}
        for part, names in engine.default_state().items()
    }
