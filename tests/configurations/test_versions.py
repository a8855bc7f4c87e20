"""New versions of shipped games arrive on a site that has games, tournaments and jobs under way."""

import json
import shlex
from importlib import import_module

import pytest
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from engine.lab.cli import main as lab
from engine.logic import default_state
from engine.registry import UnknownEngine, engines, get_engine, name_of
from engine.state_file import write_state
from main.configurations.installation import install_after_migrate
from main.debrief.replay import replay
from main.experiments.records import command_line
from main.models import Assignment, Configuration, Event, Job, State, Tournament
from main.models.courses import create_course
from main.presentation import presenter_for
from tests.experiments.test_experiments import finished, send
from tests.helpers import ROOT, address, begin, let_bot_play, run_jobs, text_of
from tests.tournaments.tournament_helpers import play, send_entry, set_up


@pytest.fixture
def arrive(monkeypatch, tmp_path):
    """As a restart after `pip install` would."""

    def arrive():
        monkeypatch.syspath_prepend(ROOT / "tests/plugin/next_versions")
        engines.cache_clear()

    monkeypatch.chdir(tmp_path)
    yield arrive
    engines.cache_clear()


@pytest.fixture
def upgrade(db, arrive):
    return lambda: (arrive(), install_after_migrate())


def shipped(key):
    return State.objects.get(key=f"{key}/default")


def offer(course, key):
    return Assignment.objects.create(section=course.sections.get(), state=shipped(key))


def test_a_bare_key_means_version_1_of_a_shipped_game_and_the_newest_of_another(arrive):
    arrive()
    names = ["village", "village@1", "village@99", "dilemma", "auction", "auction@1"]
    assert [get_engine(name).version for name in names] == [1, 1, 99, 1, 2, 1]
    assert [name_of(get_engine(name)) for name in names[1:3]] == ["village", "village@99"]
    assert default_state("village@99")["variables"]["people"] == 7
    for wrong in [("village@0",), ("village@",), ("village@98",), ("village@99", 1), ("village@" + "9" * 5000,)]:
        with pytest.raises(UnknownEngine, match="village@99"):
            get_engine(*wrong)


def test_the_lab_says_that_there_is_a_newer_one_and_keeps_their_results_apart(arrive, capsys, tmp_path):
    arrive()
    for name, version in [("dilemma", 1), ("dilemma@1", 1), ("dilemma@99", 99)]:
        assert lab(["simulate", "--games", "2", name, "--json", "--workers", "1"]) == 0
        output, errors = capsys.readouterr()
        assert json.loads(output)["engine_version"] == version
        assert ("There is a newer version: dilemma@99." in errors) == (name == "dilemma")
        (tmp_path / f"{version}.json").write_text(output)
    assert lab(["analyze", "99.json"]) == 0
    assert "2 saved games of dilemma@99" in capsys.readouterr().out
    assert lab(["analyze", "1.json", "99.json"]) == 1
    assert "cannot be added up: dilemma@1 and dilemma@99" in capsys.readouterr().err


def test_a_checkpoint_and_a_champion_know_their_version(arrive, capsys, tmp_path):
    arrive()
    options = shlex.split("--population 4 --generations 1 --games 1 --playoff 1 --judge 2 --checkpoint run.json")
    assert lab(["evolve", "dilemma@99", *options, "--workers", "2", "--out", "best.json"]) == 0
    champion = json.loads((tmp_path / "best.json").read_text())
    assert (champion["engine_version"], champion["command"].split()[3]) == (99, "dilemma@99")
    assert lab(["evolve", "dilemma", *options]) == 1
    assert "run.json" in capsys.readouterr().err


def test_commands_that_check_files_take_a_version(arrive, capsys, tmp_path):
    arrive()
    (tmp_path / "state.json").write_text('{"engine": "village@99", "variables": {"people": 3}}')
    call_command("check_state", "state.json", engine="village@99")
    output, errors = capsys.readouterr()
    assert (json.loads(output)["variables"]["people"], errors) == (3, "")
    assert lab(["simulate", "village", "--state", "state.json"]) == 1
    assert "made for version “99”" in capsys.readouterr().err
    call_command("check_events", ROOT / "events.csv")
    assert capsys.readouterr().err.startswith("village means village@1. There is a newer version: village@99.")


def test_new_courses_get_the_newest_and_old_ones_keep_what_they_offer(course, upgrade):
    before, events = list(Assignment.objects.values()), list(Event.objects.values())
    upgrade()
    assert list(Assignment.objects.values()) == before
    assert list(Event.objects.exclude(configuration__engine_version=99).values()) == events
    assert [one.message for one in shipped("village-99").configuration.events.all()] == [
        "All {after.people} are thirsty."
    ]
    offered = Assignment.objects.filter(section__course=create_course("New"), state__key__startswith="village")
    assert [one.state for one in offered] == [shipped("village-99")]


def test_a_new_course_on_a_new_site_gets_version_2_of_the_village_first(db, client_of, site_admin):
    course = create_course("New")
    offered = Assignment.objects.filter(section__course=course, state__key__startswith="village")
    assert {one.state.configuration.key for one in offered} == {"village-2"}
    site_admin.groups.add(course.group)
    page = text_of(client_of(site_admin).get(reverse("my_games", args=[course.pk])))
    assert page.index("Ten years in the village") < page.index("Four strangers")


def test_an_admins_choice_of_default_stays(upgrade):
    Configuration.objects.create(name="Ours", engine_key="dilemma", engine_version=1).make_default()
    upgrade()
    shipped("village-1").configuration.make_default()
    install_after_migrate()
    defaults = Configuration.objects.filter(is_default=True)
    assert (defaults.get(engine_key="dilemma").name, defaults.get(engine_key="village").key) == ("Ours", "village-1")


def test_both_are_played_side_by_side_and_told_apart(game, student, course, as_student, as_teacher, upgrade):
    let_bot_play(game, "steward", 2)
    upgrade()
    my_games = reverse("my_games", args=[course.pk])
    assert "version" not in text_of(as_student.get(my_games))
    offer(course, "village-99")
    newer = begin(student, course, "village-99/default")
    let_bot_play(game, "steward", 1)
    let_bot_play(newer, "random")
    assert (game.turn, replay(game), replay(newer)) == (3, None, None)
    assert [presenter_for(one.configuration.engine).folder for one in (game, newer)] == ["village", "generic"]
    assert "All 7 are thirsty." in text_of(as_student.get(newer.get_absolute_url(), follow=True))
    for one in (game, newer):
        for route in ("debrief", "graphs", "game_equations"):
            assert as_student.get(reverse(route, args=[one.pk])).status_code == 200
        editor = as_teacher.get(reverse("view_state", args=[course.pk, one.starting_state_id]))
        assert f"The village, version {one.configuration.engine_version}" in text_of(editor)
    assert "cannot share this graph" in text_of(as_student.get(reverse("graphs", args=[game.pk]), {"with": newer.pk}))
    for route in ("my_games", "states", "experiments", "class_games"):
        page = as_teacher.get(reverse(route, args=[course.pk])).text
        assert ("The village, version 1" in page, "The village, version 99" in page) == (True, True), route


def test_the_library_folds_away_a_version_that_the_course_does_not_offer(course, as_teacher, upgrade):
    upgrade()
    folded, library = "The village, version 1 Earlier rules", reverse("states", args=[course.pk])
    assert folded not in text_of(as_teacher.get(library))
    Assignment.objects.filter(state__configuration__key="village-1").delete()
    assert folded in text_of(as_teacher.get(library))


def test_an_imported_state_goes_to_the_version_that_it_was_made_for(course, as_teacher, upgrade):
    upgrade()
    files = [write_state(get_engine(name), default_state(name)) for name in ("village", "village@99")]
    for text in [*files, '{"variables": {"cash": 5}}', '{"engine": "village@99", "variables": {}}']:
        as_teacher.post(reverse("import_state", args=[course.pk]), {"file": SimpleUploadedFile("a", text.encode())})
    assert [one.configuration.engine_version for one in course.states.order_by("pk")] == [1, 99, 1, 99]


@pytest.mark.jobs
def test_tournaments_and_waiting_jobs_keep_their_version(course, as_teacher, as_student, upgrade):
    cup = set_up(as_teacher, course, house_bots=["cooperator", "defector"])
    send(as_teacher, course, games="4")
    waiting = Job.objects.get()
    upgrade()
    run_jobs()
    waiting.refresh_from_db()
    assert (waiting.status, command_line(waiting).split()[3]) == ("done", "dilemma")
    assert command_line(finished(as_teacher, course, "dilemma-99/default")).split()[3] == "dilemma@99"

    add = reverse("add_tournament", args=[course.pk])
    assert "?game=dilemma%4099" in as_teacher.get(add).text
    choices = as_teacher.get(add, {"game": "dilemma@99"}).text
    assert [f'<option value="{shipped(key).pk}"' in choices for key in ("dilemma-1", "dilemma-99")] == [False, True]
    newer = set_up(as_teacher, course, "dilemma@99", house_bots=["cooperator", "defector"])
    for tournament, version in [(cup, 1), (newer, 99)]:
        assert send_entry(as_student, tournament, "Mine").status_code == 302
        assert play(as_teacher, tournament).parameters["version"] == version
        assert f"version {version}" in text_of(as_teacher.get(address("tournament", tournament)))


def test_the_migration_gives_a_tournament_the_version_of_its_state(course):
    fields = {"deadline": "2999-01-01T00:00Z", "start": {}}
    for key, state in [("auction", shipped("auction-1")), ("auction", None), ("dilemma", None), ("gone", None)]:
        course.tournaments.create(engine_key=key, state=state, **fields)
    import_module("main.migrations.0004_pin_a_tournaments_version").pin_versions(apps, None)
    assert [one.engine_version for one in Tournament.objects.order_by("pk")] == [1, 2, 1, 1]
