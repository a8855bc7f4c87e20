"""Breeds a champion from any engine's genome. docs/lab.md describes it."""

import json
import os
import shlex
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from engine.contract import Engine
from engine.genes import Genes, Genome
from engine.lab.breeding import average, next_pool, random_pool, survivors
from engine.lab.champions import find_genome, read_champion
from engine.lab.contest import Contest, Outcome
from engine.lab.errors import LabError
from engine.lab.evolved import Evolution
from engine.lab.fitness import rank
from engine.lab.lineage import Lineage, digest, read_checkpoint
from engine.lab.output import writing
from engine.lab.players import BotGiven, resolve_bots
from engine.lab.recipe import Recipe, choose_recipe
from engine.lab.runner import Runner
from engine.lab.setup import StateGiven, find_engine, prepare
from engine.registry import name_of

FileName = str | os.PathLike[str]
FINALISTS = 11
"""With the survivors' average, they fill tables of two, three, four or six."""
MOST_OPPONENTS = 100
# The generations' games are numbered from 0. These are far beyond those, and beyond any simulation's.
FIRST_PLAYOFF_GAME, FIRST_FRESH_GAME = 10**13, 2 * 10**13


def evolve(
    engine: Engine | str,
    genome: Genome | str | None = None,
    *,
    population: int | None = None,
    generations: int | None = None,
    games: int | None = None,
    playoff: int | None = None,
    judge: int | None = None,
    fitness: str | None = None,
    result: str | None = None,
    mutation: float | None = None,
    opponents: str | Iterable[BotGiven] = (),
    include: str | Iterable[FileName] = (),
    out: FileName | None = None,
    checkpoint: FileName | None = None,
    state: StateGiven = None,
    settings: Mapping[str, Any] | None = None,
    seed: int | None = None,
    workers: int | None = None,
    runner: Runner | None = None,
    **options: Any,
) -> Evolution:
    """Evolve a pool, hold a play-off among its best, and judge the winner on fresh luck. See docs/lab.md."""
    engine = find_engine(engine)
    if out and checkpoint and os.path.realpath(out) == os.path.realpath(checkpoint):
        raise LabError("checkpoint: Must be another file than the champion's.")
    genome = genome if isinstance(genome, Genome) else find_genome(engine, genome)
    saved = read_checkpoint(checkpoint) if checkpoint else None
    seed = saved.seed if saved and seed is None else seed
    setup = prepare("evolve", engine, state, settings, seed, runner or Runner(workers), options)
    opponents, include = _listed(opponents), _listed(include)
    contest = Contest(setup.kit, setup.start, setup.seed, genome, resolve_bots(setup.kit, opponents))
    _check_field(contest)
    choices = (population, generations, games, playoff, judge, fitness, result, mutation)
    recipe = choose_recipe(contest, dict(zip(Recipe._fields, choices, strict=True)))
    founders = [_founder(engine, genome, name) for name in include]
    if len(founders) > recipe.population:
        raise LabError("include: It names more than the population.")

    lineage = saved or Lineage(setup.seed, _terms(contest, recipe, founders))
    if checkpoint:
        lineage.check_terms(setup.seed, _terms(contest, recipe, founders), checkpoint)
        if (done := len(lineage.history)) > recipe.generations:
            raise LabError(f"generations: Must be at least the {done:,} that {checkpoint} has had.")
        lineage.save(checkpoint)
    flags = {"genome": genome.name, **recipe._asdict(), "opponents": opponents, "include": include, "state": state}
    command = _command(engine, flags | options | {"seed": setup.seed}, settings or {})
    evolution = Evolution(setup, contest, recipe, lineage, command)
    with writing(out) as file, setup.runner.keeping_workers():
        for _generation in _generations(evolution, founders):
            if checkpoint:
                lineage.save(checkpoint)
        if not lineage.ranked:
            raise KeyboardInterrupt  # There is nothing to report, or to put in an older champion's place.
        _play_off(evolution)
        _judge(evolution)
        file.write(json.dumps(evolution.champion_json(), indent=2) + "\n")
    return evolution


def _generations(evolution: Evolution, founders: list[Genes]) -> Iterator[int]:
    contest, recipe, lineage = evolution.contest, evolution.recipe, evolution.lineage
    genes = contest.genome.genes
    for generation in range(len(lineage.history), recipe.generations):
        if generation:
            pool = next_pool(genes, lineage.ranked, contest.seed, generation, recipe.mutation)
        else:
            pool = founders + random_pool(genes, recipe.population - len(founders), contest.seed)
        games = range(generation * recipe.games, (generation + 1) * recipe.games)
        with _stage(evolution, generation) as runner:
            merits = rank(contest, pool, games, recipe.fitness, recipe.result, runner)
        if not merits:
            return
        lineage.add(contest.genome, merits)
        yield generation


def _play_off(evolution: Evolution) -> None:
    """A few games rank a pool poorly. The survivors' average takes part, as their luck cancels out in it."""
    contest, recipe, ranked = evolution.contest, evolution.recipe, evolution.lineage.ranked
    finalists = [*ranked[:FINALISTS], average(contest.genome.genes, survivors(ranked))]
    games = range(FIRST_PLAYOFF_GAME, FIRST_PLAYOFF_GAME + recipe.playoff)
    with _stage(evolution, recipe.generations) as runner:
        evolution.finalists = rank(contest, finalists, games, "mean", recipe.result, runner)


def _judge(evolution: Evolution) -> None:
    """The champion was chosen partly for its luck, so only games that it has never met can measure it."""
    contest, recipe = evolution.contest, evolution.recipe
    if contest.is_within_pool:
        contest = replace(contest, field=resolve_bots(contest.kit, [contest.kit.engine.ladder[1]]))
    pool = {"champion": evolution.genes, "default genes": contest.genome.defaults()}
    outcomes: list[list[Outcome]] = [[] for _name in pool]
    with _stage(evolution, recipe.generations + 1) as runner:
        for game in contest.play(list(pool.values()), range(FIRST_FRESH_GAME, FIRST_FRESH_GAME + recipe.judge), runner):
            for player, outcome in game.outcomes:
                outcomes[player].append(outcome)
    if not runner.interrupted:
        evolution.judge(dict(zip(pool, outcomes, strict=True)), contest.field)


@contextmanager
def _stage(evolution: Evolution, number: int) -> Iterator[Runner]:
    """The runner, with its progress told in hundredths of a stage, out of the whole run."""
    runner, stages = evolution.setup.runner, evolution.recipe.generations + 2
    if progress := runner.progress:
        runner.progress = lambda done, total: progress(100 * number + 100 * done // (total or 1), 100 * stages)
    try:
        yield runner
    finally:
        runner.progress = progress


def _listed(given: str | Iterable[Any]) -> list[Any]:
    if isinstance(given, str | os.PathLike):
        return [entry.strip() for entry in os.fspath(given).split(",") if entry.strip()]
    return list(given)


def _check_field(contest: Contest) -> None:
    if contest.field and not contest.kit.bots_meet(contest.start):
        raise LabError(f"opponents: A bot plays {contest.kit.engine.key} alone.")
    if len(contest.field) > MOST_OPPONENTS:
        raise LabError(f"opponents: Name at most {MOST_OPPONENTS}.")


def _founder(engine: Engine, genome: Genome, name: FileName) -> Genes:
    if name == "defaults":
        return genome.defaults()
    champion = read_champion(engine, name)
    if champion.genome.name != genome.name:
        raise LabError(f"{name}: Its genome is {champion.genome.name}, not {genome.name}.")
    return champion.genes


def _terms(contest: Contest, recipe: Recipe, founders: Sequence[Genes]) -> dict[str, Any]:
    engine, genome = contest.kit.engine, contest.genome
    return {
        "engine": [engine.key, engine.version],
        "genome": [genome.name, *([gene.name, gene.low, gene.high] for gene in genome.genes)],
        "opponents": [player.name for player in contest.field],
        "include": digest(founders),
        "state": digest(contest.start),
    } | {name: getattr(recipe, name) for name in ("population", "games", "fitness", "result", "mutation")}


def _command(engine: Engine, flags: Mapping[str, Any], settings: Mapping[str, Any]) -> str:
    """With every default spelt out, so that it outlasts a change to one."""

    def typed(value: Any) -> str:
        if isinstance(value, list):
            return ",".join(map(typed, value))
        if isinstance(value, str | os.PathLike | int | float):
            return str(value)
        return (
            "STATE.json" if isinstance(value, dict) else str(getattr(value, "__name__", getattr(value, "name", "BOT")))
        )

    words = ["mvsim", "lab", "evolve", name_of(engine)]
    for name, value in flags.items():
        if value is not None and value is not False and value != []:
            words += [f"--{name.replace('_', '-')}", *([] if value is True else [typed(value)])]
    for name, value in settings.items():
        words += ["--set", f"{name}={json.dumps(value, separators=(',', ':'), default=lambda one: one.tolist())}"]
    return shlex.join(words)
