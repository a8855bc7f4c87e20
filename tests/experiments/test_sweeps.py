import json
import shlex

import pytest

from engine.lab.cli import main as lab
from main.experiments.records import command_line, state_files
from main.models import Assignment, Job, State
from tests.experiments.test_experiments import finished, form_url, results, send
from tests.helpers import address, text_of

pytestmark = pytest.mark.jobs


def pk(key):
    return str(State.objects.get(key=key).pk)


def test_the_command_that_is_shown_gives_the_same_results_and_rounds(as_teacher, course, tmp_path, monkeypatch, capsys):
    asked = {"swept_1": "cash", "values_1": "500, 0", "states": [pk("village-2/trap-transfer")], "record": ["cash"]}
    asked |= {"outcome": "living", "summary": "mean", "coefficient_1": "game_length", "value_1": "2"}
    job = finished(as_teacher, course, "village-2/trap", "sweep", **asked)
    page, result = text_of(as_teacher.get(job.get_absolute_url())), results(as_teacher, job)
    assert "Outcome: living, mean of the rounds" in page
    assert "Every round of every game" in page
    assert [list(one["values"].values()) for one in result["treatments"]] == [
        [state, cash] for state in ("a-hard-place-to-farm", "a-hard-place-to-farm-with-a-gift") for cash in (500, 0)
    ]

    monkeypatch.chdir(tmp_path)
    for name in state_files(job.parameters):
        (tmp_path / name).write_bytes(as_teacher.get(address("experiment_state", job), {"file": name}).content)
    assert as_teacher.get(address("experiment_state", job), {"file": "other.json"}).status_code == 404
    capsys.readouterr()
    assert lab([*shlex.split(command_line(job))[2:], "--json", "--workers", "1"]) == 0
    assert json.loads(capsys.readouterr().out) == result
    rounds = as_teacher.get(address("job_file", job, "rounds.csv")).content
    assert rounds.decode("utf-8-sig").encode() == (tmp_path / "rounds.csv").read_bytes()


def test_a_file_of_rounds_that_is_too_long_is_left_out_and_the_page_says_so(as_student, course, monkeypatch):
    monkeypatch.setattr("main.experiments.work.MOST_ROUNDS_MEGABYTES", 0.0001)
    job = finished(as_student, course, command="sweep", record=["points"])
    assert "A file of every round would be over" in text_of(as_student.get(job.get_absolute_url()))
    assert as_student.get(address("job_file", job, "rounds.csv")).status_code == 404
    assert len(results(as_student, job)["rounds"]["points"]) == 40


def test_bad_sweeps_are_refused_by_name_and_what_was_typed_is_kept(as_student, course):
    good = {"swept_1": "noise", "values_1": "0, 0.125"}
    for change, words in [
        ({"values_1": "0, 7"}, "“7”: Must be"),
        ({"values_1": "0, <b>"}, "“<b>”: Must be a number"),
        ({"values_1": "0,0"}, "“0” comes twice"),
        ({"values_1": ""}, "Give from 1 to 30 values"),
        ({"values_1": "0:1:0"}, "never reach its end"),
        ({"swept_1": ""}, "Choose what gets these values"),
        ({"swept_1": "", "values_1": ""}, "Choose something to change"),
        ({"swept_2": "noise", "values_2": "0.2"}, "already changed"),
        ({"swept_2": "turns", "values_2": "1:20:1"}, "That makes 40 combinations"),
        ({"summary": "mean", "outcome": "ahead"}, "not a series"),
        ({"record": ["nothing"]}, "Select a valid choice"),
        ({"states": [pk("village-2/trap")]}, "Select a valid choice"),
        ({"record": ["points"], "games": "100,000"}, "That makes 200,000 games in all"),
    ]:
        response = send(as_student, course, command="sweep", **good | change)
        assert (response.status_code, words in text_of(response)) == (200, True), change
    assert b'value="0, 0.125"' in response.content
    assert not Job.objects.exists()
    assert send(as_student, course, command="sweep", **good, games="100,000").status_code == 302


def test_a_student_compares_only_states_on_offer_and_without_their_secrets(as_student, as_teacher, course):
    winnable = pk("mod10-1/winnable")
    for client in (as_teacher, as_student):
        assert send(client, course, "mod10-1/shuffled", "sweep", states=[winnable]).status_code == 302
    faculty, own = Job.objects.order_by("pk")
    assert (faculty.parameters["has_secrets"], own.parameters["has_secrets"]) == (True, False)
    assert own.parameters["other_states"][0]["start"]["variables"]["deck"] == ""

    Assignment.objects.filter(state=winnable).delete()
    assert "no longer open to you" in text_of(as_student.post(address("rerun_experiment", own), follow=True))
    assert "Select a valid choice" in text_of(send(as_student, course, "mod10-1/shuffled", "sweep", states=[winnable]))
    assert as_student.get(form_url(course, "mod10-1/shuffled", "sweep")).status_code == 200
