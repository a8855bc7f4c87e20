"""Who takes part in a tournament, and the parameters into which a job freezes them."""

from collections.abc import Iterable
from typing import Any

from django.contrib.auth.models import User

from engine.contract import Bot, Engine
from engine.genes import Genome
from engine.registry import UnknownEngine, get_engine
from engine.schedule import Schedule
from main.models import CourseSection, Job, Tournament, TournamentEntry
from main.people.students import students_by_section

Entrant = dict[str, Any]
"""A house bot's `name`, or an entry's `name`, `student`, `genome` and `genes`."""


def genome_named(engine: Engine, name: str) -> Genome:
    for genome in engine.genomes:
        if genome.name == name:
            return genome
    raise UnknownEngine(f"No installed engine {engine.key} has the genome {name}.")


def bot_of(engine: Engine, entrant: Entrant) -> Bot:
    if "genome" in entrant:
        return genome_named(engine, entrant["genome"]).bot(entrant["genes"])
    return engine.bots[entrant["name"]]


def strategy_of(entrant: Entrant) -> tuple[str, tuple[tuple[str, float], ...]]:
    """Equal for identical entries, whatever their names."""
    if "genome" in entrant:
        return entrant["genome"], tuple(sorted(entrant["genes"].items()))
    return entrant["name"], ()


def audience(tournament: Tournament) -> list[tuple[User, CourseSection]]:
    """The students who may enter, in order of section and family name."""
    chosen = set(tournament.sections.all())
    return [
        (student, section)
        for section, students in students_by_section(tournament.course).items()
        if tournament.is_for_everyone or section in chosen
        for student in students
    ]


def counted_entries(tournament: Tournament) -> list[TournamentEntry]:
    """Without those of students who have left."""
    students = {student.pk for student, _section in audience(tournament)}
    return [entry for entry in tournament.entries.all() if entry.student_id in students]


def parameters(tournament: Tournament, entries: Iterable[TournamentEntry], bots: Iterable[str]) -> dict[str, Any]:
    """Entrants are in order of strategy, so that who entered first has no bearing on who meets whom."""
    own = [{"name": one.name, "student": one.student_id, "genome": one.genome, "genes": one.genes} for one in entries]
    return {
        "tournament": tournament.pk,
        "engine": tournament.engine_key,
        "version": tournament.engine_version,
        "start": tournament.start,
        "format": tournament.format,
        "rounds": tournament.rounds,
        "entrants": [*sorted(own, key=strategy_of), *({"name": name} for name in sorted(bots))],
        "rotates": True,
    }


def schedule_of(job: Job, rounds: int) -> Schedule:
    given = job.parameters
    engine, is_ladder = get_engine(given["engine"], given["version"]), given["format"] == Tournament.Format.LADDER
    players, rotates = len(given["entrants"]), given.get("rotates", False)
    return Schedule(engine, given["start"], players, rounds, job.seed, is_ladder, rotates)
