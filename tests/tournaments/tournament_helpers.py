"""Tournaments, set up and entered as a browser would."""

from django.urls import reverse
from django.utils import timezone

from engine.registry import get_engine
from main.configurations.fixtures import configuration_key
from main.models import State, Tournament
from main.tournaments import running
from tests.helpers import address, run_jobs


def settings_for(game, **changes):
    key = configuration_key(get_engine(game))
    return {
        "name": "Autumn cup",
        "state": State.objects.filter(configuration__key=key, course=None, game=None).earliest("pk").pk,
        "deadline": "2999-01-01T12:00",
        "genomes": [genome.name for genome in get_engine(game).genomes],
        "format": "round_robin",
        "rounds": 2,
    } | changes


def set_up(as_teacher, course, game="dilemma", **changes):
    response = as_teacher.post(
        f"{reverse('add_tournament', args=[course.pk])}?game={game}", settings_for(game, **changes)
    )
    assert response.status_code == 302
    return Tournament.objects.latest("pk")


def send_entry(client, tournament, name, genome=0, button="save", **genes):
    genome = tournament.engine.genomes[genome]
    fields = {f"gene_{gene}": value for gene, value in (genome.defaults() | genes).items()}
    return client.post(
        f"{address('tournament_entry', tournament)}?genome={genome.name}", {"name": name, button: ""} | fields
    )


def play(as_teacher, tournament):
    as_teacher.post(address("run_tournament", tournament))
    run_jobs()
    tournament.refresh_from_db()
    assert tournament.job.status == "done", tournament.job.failure
    return tournament.job


def published_tournament(teacher, course, game="dilemma", start=None):
    engine = get_engine(game)
    tournament = course.tournaments.create(
        name="Autumn cup",
        deadline=timezone.now(),
        engine_key=game,
        start=start or engine.default_state(),
        genomes=[engine.genomes[0].name],
        house_bots=list(engine.ladder),
        rounds=1,
    )
    running.run(tournament, teacher)
    run_jobs()
    course.tournaments.update(shown="entry_names")
    tournament.refresh_from_db()
    return tournament
