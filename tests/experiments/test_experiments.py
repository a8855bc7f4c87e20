import json
import shlex
import subprocess
import sys
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from engine.lab.cli import main as lab
from main.experiments.records import command_line, experiments_of
from main.jobs import limits
from main.models import Assignment, Job, State
from tests.helpers import ROOT, address, environment, ordered_form_of, run_jobs, text_of

pytestmark = pytest.mark.jobs

SMALL = {
    "simulate": {"games": "4"},
    "sweep": {"games": "3"},
    "tournament": {"games": "1"},
    "evolve": {"population": "4", "generations": "2", "games": "1", "playoff": "1", "judge": "2"},
}
SHORT = {"village": {"coefficient_1": "game_length", "value_1": "4"}}


def form_url(course, key, command="simulate"):
    return f"{reverse('new_experiment', args=[course.pk])}?state={State.objects.get(key=key).pk}&command={command}"


def send(client, course, key="dilemma-1/default", command="simulate", **changes):
    """Open the form, change some fields and send it."""
    url, fields = form_url(course, key, command), {}
    for name, value in ordered_form_of(client.get(url), "experiment"):
        fields.setdefault(name, []).append(value)
    if "genome" in fields:
        fields["genome"] = fields["genome"][0]
    return client.post(url, fields | changes)


def finished(client, course, key="dilemma-1/default", command="simulate", **changes):
    response = send(client, course, key, command, **SMALL[command] | changes)
    assert response.status_code == 302, text_of(response)
    run_jobs()
    job = Job.objects.latest("pk")
    assert (job.status, job.failure) == ("done", "")
    return job


def results(client, job):
    return json.loads(client.get(address("job_file", job, "results.json")).content)


@pytest.mark.parametrize(
    ("key", "command"),
    [
        ("village-1/default", "simulate"),
        ("village-1/default", "evolve"),
        ("village-2/default", "simulate"),
        ("mod10-1/shuffled", "tournament"),
        ("risk-1/duel", "simulate"),
        ("dilemma-1/crossed-wires", "tournament"),
    ],
)
def test_the_command_that_is_shown_gives_the_same_result(
    as_teacher, course, key, command, tmp_path, monkeypatch, capsys
):
    job = finished(as_teacher, course, key, command, **SHORT.get(key.partition("-")[0], {}))
    page = text_of(as_teacher.get(job.get_absolute_url()))
    assert command_line(job) in page
    assert "Download as CSV" in page

    monkeypatch.chdir(tmp_path)
    (tmp_path / "STATE.json").write_bytes(as_teacher.get(address("experiment_state", job)).content)
    capsys.readouterr()
    assert lab([*shlex.split(command_line(job))[2:], "--json", "--workers", "1"]) == 0
    assert json.loads(capsys.readouterr().out) == results(as_teacher, job)


def test_every_form_accepts_its_own_defaults(as_student, course):
    for assignment in Assignment.objects.filter(section__course=course):
        engine = assignment.state.configuration.engine
        for command, is_possible in {
            "simulate": True,
            "tournament": len(engine.bots) > 1,
            "evolve": engine.genomes,
        }.items():
            if is_possible:
                response = send(as_student, course, assignment.state.key, command)
                assert response.status_code == 302, text_of(response)
                assert Job.objects.all().delete()[0]


def test_an_engine_without_genes_says_so(as_teacher, course):
    url = form_url(course, State.objects.filter(configuration__engine_key="auction")[0].key, "evolve")
    assert "nothing to evolve" in text_of(as_teacher.get(url, follow=True))


def test_a_champion_plays_on_for_its_owner_alone(as_student, client_of, classmate, course):
    bred = finished(as_student, course, command="evolve")
    name = f"champion-{bred.pk}"
    assert json.loads(as_student.get(address("experiment_champion", bred, name)).content)["format"] == "mvsim-champion"
    assert "Select a valid choice" in text_of(send(client_of(classmate), course, bot=name))

    ladder = finished(as_student, course, command="tournament", bots=[name, "defector"], trueskill="on")
    assert f"--bots {name}.json,defector" in command_line(ladder)
    as_student.post(address("delete_job", bred))
    as_student.post(address("rerun_experiment", ladder), {"luck": "same"})
    run_jobs()
    again = Job.objects.latest("pk")
    assert list(experiments_of(course)) == [again, ladder]
    assert results(as_student, again) == results(as_student, ladder)
    assert {row["bot"] for row in results(as_student, again)["ranking"]} == {name, "defector"}

    as_student.post(address("rerun_experiment", ladder), {"luck": "fresh"})
    assert Job.objects.latest("pk").seed != ladder.seed


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"bot": "manage.py"}, "Select a valid choice"),
        ({"games": "1,001"}, "That makes 1,001 games in all, and the limit for this experiment is 1,000."),
        ({"games": "600", "against": "idle"}, "That makes 1,200 games"),
        ({"games": "200", "coefficient_1": "game_length", "value_1": "1000"}, "this experiment is 100."),
        ({"games": "0"}, "greater than or equal to 1"),
        ({"games": "9" * 5000}, "Enter a whole number."),
        ({"coefficient_1": "game_length", "value_1": "0"}, "Must be 1 or more."),
        ({"coefficient_1": "food_price", "value_1": "nan"}, "Must be a number."),
        ({"coefficient_1": "food_price", "value_1": ""}, "Enter a number."),
        ({"value_2": "3"}, "Choose the coefficient"),
        ({"coefficient_1": "food_price", "value_1": "1", "coefficient_2": "food_price"}, "already changed"),
    ],
)
def test_bad_input_is_refused_and_kept(as_student, course, changes, reason):
    response = send(as_student, course, "village-1/default", title="My try", **changes)
    assert reason in text_of(response)
    assert ["title", "My try"] in ordered_form_of(response, "experiment")
    assert not Job.objects.exists()


def test_students_have_a_quota(as_student, course):
    for _ in range(limits.STUDENT.active_jobs):
        send(as_student, course)
    assert "Wait for one to finish" in text_of(send(as_student, course))
    assert "Wait for one" in text_of(as_student.post(address("rerun_experiment", Job.objects.first()), follow=True))
    assert Job.objects.count() == limits.STUDENT.active_jobs


@pytest.mark.parametrize("terms", [{"is_visible": False}, {"opens": timezone.now() + timedelta(days=9)}])
def test_a_student_cannot_use_a_state_that_is_not_open_to_them(as_student, as_teacher, course, terms):
    url = form_url(course, "dilemma-1/default")
    send(as_student, course)
    Assignment.objects.filter(state__key="dilemma-1/default").update(**terms)
    assert [as_student.get(url).status_code, as_student.post(url).status_code] == [404, 404]
    assert as_teacher.get(url).status_code == 200
    assert "no longer open to you" in text_of(
        as_student.post(address("rerun_experiment", Job.objects.get()), follow=True)
    )


@pytest.mark.parametrize(("key", "secret"), [("mod10-1/winnable", "deck"), ("dilemma-1/long-game", "opponents")])
def test_a_students_experiment_knows_no_secret(as_student, as_teacher, course, key, secret):
    state = State.objects.get(key=key)
    assignment, _ = Assignment.objects.get_or_create(section=course.sections.get(), state=state)
    send(as_teacher, course, key)
    send(as_student, course, key, seed=str(assignment.seed))
    teachers, students = Job.objects.order_by("pk")
    hidden, blank = state.data["variables"][secret], state.configuration.engine.default_state()["variables"][secret]
    assert teachers.parameters["state"]["variables"][secret] == hidden != blank
    assert students.parameters["state"] == {**state.data, "variables": state.data["variables"] | {secret: blank}}
    assert students.seed != assignment.seed

    refusal = as_teacher.post(address("share_experiment", teachers), {"shared": "yes"}, follow=True)
    assert "It has not been shared" in text_of(refusal)
    assert as_student.get(teachers.get_absolute_url()).status_code == 404

    url = f"{form_url(course, key)}&public"
    as_teacher.post(url, dict(ordered_form_of(as_teacher.get(url), "experiment")))
    public = Job.objects.latest("pk")
    assert public.parameters["state"] == students.parameters["state"]
    as_teacher.post(address("share_experiment", public), {"shared": "yes"})
    assert "was left to chance" in text_of(as_student.get(public.get_absolute_url()))
    assert as_student.get(address("experiment_state", public)).status_code == 404


def test_sharing_lets_classmates_look_and_nothing_more(as_student, as_teacher, client_of, classmate, course):
    job, other = finished(as_student, course), client_of(classmate)
    shared = reverse("experiments", args=[course.pk]) + "?show=shared"
    as_student.post(address("rename_experiment", job), {"title": "<b>Mine</b>"})
    assert "required" in text_of(as_student.post(address("rename_experiment", job), {"title": " "}))
    assert other.get(job.get_absolute_url()).status_code == 404
    assert "Mine" not in text_of(other.get(shared.replace("shared", "others")))
    assert as_teacher.post(address("share_experiment", job), {"shared": "yes"}).status_code == 404

    as_student.post(address("share_experiment", job), {"shared": "yes"})
    assert "<b>Mine</b>" in text_of(other.get(shared))
    assert results(other, job)["games"] == 4
    for route in ("rename_experiment", "share_experiment", "rerun_experiment", "delete_job"):
        assert other.post(address(route, job), {"title": "Ours"}).status_code == 404

    as_teacher.post(address("share_experiment", job))
    assert other.get(job.get_absolute_url()).status_code == 404


WITHOUT_A_KIT = """
import sys, django
django.setup()
import mvsim.urls
from engine.registry import engines
from main.experiments.views import FORMS
from main.experiments.sizes import Sizes
for engine in engines():
    for command, form in FORMS.items():
        if command != "evolve" or engine.genomes:
            sizes = Sizes(engine, engine.default_state(), True)
            typed = {name: field.initial for name, field in form(None, sizes, []).fields.items() if field.initial}
            assert form(typed | {"record": ["score"]}, sizes, []).is_valid()
heavy = {"numba", "distributed", *(engine.kit.partition(":")[0] for engine in engines())}
print(sorted(heavy & sys.modules.keys()))
"""


def test_the_pages_and_forms_load_no_kit(tmp_path):
    env = environment(tmp_path, DJANGO_SETTINGS_MODULE="mvsim.settings")
    ran = subprocess.run(
        [sys.executable, "-c", WITHOUT_A_KIT], env=env, cwd=ROOT, capture_output=True, text=True, check=False
    )
    assert ran.stdout == "[]\n", ran.stderr
