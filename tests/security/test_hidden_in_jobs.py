"""A student's experiments, trials and published tournaments give away no hidden variable and no graded seed.

All are run twice, the second time with other secrets in the starting state and another seed in its offering. Every page
and file that the student gets must be the same, byte for byte.
"""

from unittest.mock import patch

import pytest
from django.urls import resolve, reverse

from main.models import Assignment, Job, State
from main.playing import start_game
from tests.experiments.test_experiments import finished
from tests.helpers import address, run_jobs
from tests.security.test_access import ALLOWED, routes
from tests.security.test_hidden import NOON, Walk, undone
from tests.tournaments.tournament_helpers import play, send_entry, set_up

pytestmark = pytest.mark.jobs

ROUTES = {
    name: parameters
    for name, parameters in routes()
    if "student" in ALLOWED.get(name, ()) and {"job_id", "tournament_id"} & set(parameters)
}
TOURNAMENT_SEED = 7_654_321_987
SECRETS = {
    "dilemma-1/default": lambda _variables: [{"opponents": [name] * 4} for name in ("grudger", "bully")],
    "mod10-1/winnable": lambda variables: [{"deck": " ".join(variables["deck"].split()[::way])} for way in (1, -1)],
    "risk-1/duel": lambda _variables: [
        {"missions": ["24-territories", "18-territories"], "cards": [[1, 1, 1], [0, 0, 0]]},
        {"missions": ["asia-south-america", "north-america-oceania"], "cards": [[1, 1, 1], [0, 0, 3]]},
    ],
}


@pytest.fixture
def answers_with(as_student, as_teacher, student, course):
    def run_everything(state):
        experiment = finished(as_student, course, state.key)
        tournament = set_up(as_teacher, course, state.configuration.engine_key, state=state.pk, rounds=1)
        course.tournaments.update(seed=TOURNAMENT_SEED, house_bots=state.configuration.engine.ladder[:1])
        send_entry(as_student, tournament, "Mine", button="try")
        run_jobs()
        trial = Job.objects.latest("pk")
        send_entry(as_student, tournament, "Mine")
        event = play(as_teacher, tournament)
        as_teacher.post(address("publish_tournament", tournament), {"shown": "real_names"})
        Job.objects.update(created=NOON)
        tournament.entries.update(saved=NOON)
        course.tournaments.update(deadline=NOON.replace(year=2020))
        return tournament, [experiment, trial, event]

    def answers_with(key, secrets, seed):
        with undone(), patch("secrets.randbits", return_value=1), patch("secrets.randbelow", return_value=2):
            state = State.objects.get(key=key)
            state.data["variables"] |= secrets
            state.save()
            terms = {"shared_luck": True, "seed": seed}
            start_game(
                student, Assignment.objects.update_or_create(terms, section=course.sections.get(), state=state)[0]
            )
            tournament, jobs = run_everything(state)

            walk, values = Walk(as_student), {"course_id": course.pk, "tournament_id": tournament.pk}
            for job in jobs:
                values |= {"job_id": job.pk, "place": 1, "rival": 2, "name": "results"}
                for route, parameters in ROUTES.items():
                    walk.get(reverse(route, args=[values[name] for name in parameters]))
                for kept in job.files.order_by("name"):
                    walk.get(address("job_file", job, kept.name))
        return walk.answers

    return answers_with


def leaks(answers_with, key):
    one, other = SECRETS[key](State.objects.get(key=key).data["variables"])
    first, second = answers_with(key, one, seed=11), answers_with(key, other, seed=22)
    assert first.keys() == second.keys()
    opened = {resolve(request.split()[1]).url_name for request, answer in first.items() if answer[0] == 200}
    assert opened >= {"experiment", "experiment_state", "job_file", "tournament_entry", "tournament_match"}
    assert not any(str(TOURNAMENT_SEED).encode() in body for _status, _headers, body in first.values())
    return {resolve(request.split()[1]).url_name for request in first if first[request] != second[request]}


@pytest.mark.parametrize("key", SECRETS)
def test_states_that_differ_only_in_what_is_hidden_give_the_same_results(answers_with, key):
    assert leaks(answers_with, key) == set()


def test_the_walk_finds_a_leak(answers_with, monkeypatch):
    monkeypatch.setattr("main.experiments.starts.public_start", lambda _engine, start: start)
    monkeypatch.setattr("main.tournaments.forms.public_start", lambda _engine, start: start)
    assert leaks(answers_with, "mod10-1/winnable") >= {"experiment_state", "job_file", "tournament_results"}
