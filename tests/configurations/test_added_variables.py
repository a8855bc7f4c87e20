"""Every page, for every engine, under a copied Configuration to which an admin has added Variables of each type."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from main.configurations.changes import changing
from main.configurations.copying import copy_configuration
from main.configurations.rules import Rules
from main.debrief.replay import replay
from main.models import Assignment, Job, State, Variable
from main.models.courses import create_course
from main.playing import start_game
from main.playtests import starting
from main.teaching.states import copy_state
from tests.admin.admin_helpers import shipped
from tests.experiments.test_experiments import finished
from tests.helpers import address, let_bot_play, ordered_form_of, post_in_order, run_jobs, text_of, variables_of
from tests.security.test_access import ALLOWED, routes
from tests.tournaments.tournament_helpers import play, set_up

ENGINES = ("village-1", "dilemma-1", "mod10-1", "risk-1")
# By name: the type, its information and the default.
KINDS = {
    "wells": ("int", {"minimum": 1}, 3),
    "share": ("float", {"choices": [0.5, 1, 2]}, 1),
    "is_wet": ("bool", {}, True),
    "motto": ("str", {}, "<Onward>"),
    "depths": ("list", {"listof": "int"}, [4, 2]),
    "flags": ("list", {"listof": "bool"}, [False, True]),
    "pump": ("dict", {"attributes": ["pump.litres"]}, {"litres": 7}),
}
# Optional, with no default, and with limits that 0 or nothing would break.
UNSET = {
    "unset_int": ("int", {"minimum": 1}, None),
    "unset_str": ("str", {"min_length": 2}, None),
    "unset_list": ("list", {"listof": "int", "min_length": 1}, None),
    "unset_dict": ("dict", {"attributes": ["pump.litres"]}, None),
}
OPTIONAL = {f"spare_{name}": kind for name, kind in KINDS.items()} | UNSET
EVENT = {"name": "Wells", "condition": "True", "severity": "info", "enabled": "on"}


def add(configuration, kinds, **information):
    """Each as a variable, and under the prefix `fixed_` as a coefficient."""
    namespace = configuration.variables.first().namespace
    with changing([configuration.pk]):
        Variable.objects.get_or_create(
            {"type": "int", "extra_type_information": {"minimum": 1}}, namespace=namespace, name="pump.litres"
        )
        for name, (kind, extra, default) in kinds.items():
            fields = {"namespace": namespace, "type": kind, "extra_type_information": extra | information}
            configuration.variables.create(name=name, default=default, **fields)
            configuration.coefficients.create(name=f"fixed_{name}", default=default, **fields)


@pytest.fixture
def key():
    return "village-1"


@pytest.fixture
def copy(key, db):
    copy = copy_configuration(shipped(key), "Ours", with_states=True)
    add(copy, KINDS)
    copy.make_default()
    return copy


@pytest.fixture
def course(copy):
    return create_course("Development Economics")


@pytest.fixture
def assignment(copy, course):
    return Assignment.objects.filter(section__course=course, state__configuration=copy).first()


@pytest.fixture
def earlier(copy, assignment, student):
    """A game begun before the optional Variables came, which is why no starting state has them."""
    game = start_game(student, assignment)
    let_bot_play(game, "random", turns=1)
    add(copy, OPTIONAL, optional=True)
    return game


@pytest.fixture
def own_state(course, assignment, earlier):
    return copy_state(course, assignment.state)


def opened(client, values, wanted=lambda route: True):
    """The routes that gave a page, of those for which there are values."""
    statuses = {
        route: client.get(reverse(route, args=[values[name] for name in parameters]), follow=True).status_code
        for route, parameters in routes()
        if route in ALLOWED and set(parameters) <= values.keys() and wanted(parameters)
    }
    return {route for route, status in statuses.items() if status == 200}


@pytest.mark.parametrize("key", ENGINES)
def test_every_page_opens_as_the_default_and_after_a_rollback(
    key, copy, course, assignment, earlier, own_state, student, as_student, as_teacher, other_teacher, client_of
):
    later = start_game(student, assignment)
    let_bot_play(later, "random", turns=1)
    elsewhere = other_teacher.groups.get(course__isnull=False).course
    values = {"course_id": course.pk, "offering_id": assignment.pk, "configuration_id": copy.pk, "turn": 1}
    values |= {"event_id": copy.events.first().pk, "name": "spare_pump", "state_id": own_state.pk}
    for default in (copy, shipped(key)):
        default.make_default()
        assert opened(as_teacher, values) >= {
            *("teach", "states", "view_state", "state_equation", "export_state", "offer_state", "edit_offering"),
            *("events", "edit_event", "class_games", "class_statistics", "class_debrief", "export_turns"),
        }
        assert "states" in opened(client_of(other_teacher), {"course_id": elsewhere.pk})
        assert opened(as_student, values | {"game_id": later.pk}, lambda names: "state_id" not in names) >= {
            *("my_games", "history", "report", "graphs", "graph_csv", "game_equation", "debrief", "experiments")
        }
    assert "report" in opened(as_student, {"game_id": earlier.pk, "turn": 1}, lambda names: "game_id" in names)
    for state in (assignment.state, earlier.states.last(), later.states.last()):
        values["state_id"] = state.pk
        assert "view_state" in opened(as_teacher, values, lambda names: "state_id" in names)
    for name in KINDS | OPTIONAL:
        for page in (
            as_teacher.get(reverse("state_equation", args=[course.pk, own_state.pk, f"fixed_{name}"])),
            as_student.get(reverse("game_equation", args=[later.pk, name])),
        ):
            assert page.status_code == 200


@pytest.mark.parametrize("key", ENGINES)
def test_a_variable_is_graphed_beside_a_game_that_lacks_it(key, assignment, earlier, student, as_student):
    later = start_game(student, assignment)
    let_bot_play(later, "random", turns=1)
    query = {"y": ["wells", "spare_wells"], "with": earlier.pk}
    for route, more in (("graphs", []), ("graph_image", ["svg"]), ("graph_csv", [])):
        page = as_student.get(reverse(route, args=[later.pk, *more], query=query))
        assert page.status_code == 200, route
    assert "Spare wells" in page.getvalue().decode()


@pytest.mark.jobs
@pytest.mark.parametrize("key", ENGINES)
def test_test_plays_experiments_and_tournaments_run(key, copy, course, own_state, as_teacher, monkeypatch):
    monkeypatch.setattr(starting, "GAMES", 1)
    monkeypatch.setattr(starting, "SWEEP_GAMES", 1)
    as_teacher.post(reverse("start_playtest", args=[course.pk, own_state.pk]))
    run_jobs()
    playtest = Job.objects.get()
    assert "Fixed spare wells (now 3)" in text_of(as_teacher.get(address("playtest", playtest)))
    sweep = {"coefficient": "fixed_spare_wells", "low": 1, "high": 2, "count": 2}
    as_teacher.post(address("start_sweep", playtest), sweep)
    run_jobs()
    assert [(job.status, job.failure) for job in Job.objects.all()] == [("done", "")] * 2
    assert as_teacher.get(address("playtest", Job.objects.latest("pk"))).status_code == 200

    State.objects.filter(pk=own_state.pk).update(key="ours")
    assert as_teacher.get(finished(as_teacher, course, "ours", games="1").get_absolute_url()).status_code == 200
    bots = copy.engine.ladder[:2]
    tournament = set_up(as_teacher, course, copy.engine_key, state=own_state.pk, rounds=1, house_bots=bots)
    values = {"course_id": course.pk, "tournament_id": tournament.pk, "job_id": play(as_teacher, tournament).pk}
    pages = opened(as_teacher, values | {"place": 1, "rival": 2}, lambda names: len(names) > 1)
    assert pages >= {"tournament", "tournament_results", "tournament_player"}


@pytest.mark.parametrize("key", ENGINES)
def test_a_new_game_gets_the_defaults_and_an_earlier_one_still_replays(key, assignment, earlier, student):
    later = start_game(student, assignment)
    let_bot_play(later, "random", turns=1)
    data = later.states.get(turn=1).data
    for name, (_kind, _extra, default) in (KINDS | OPTIONAL).items():
        assert data["variables"].get(name) == data["coefficients"].get(f"fixed_{name}") == default
    assert (later.start_digest, replay(earlier), replay(later)) == (earlier.start_digest, None, None)


def test_a_game_that_began_without_an_optional_default_still_replays(assignment, earlier, student, monkeypatch):
    with monkeypatch.context() as released:
        released.setattr(Rules, "with_defaults", lambda _rules, state: state)
        game = start_game(student, assignment)
    let_bot_play(game, "random", turns=1)
    assert ("spare_wells" in variables_of(game), replay(game)) == (False, None)


@pytest.mark.parametrize("key", ENGINES)
def test_the_preview_knows_added_variables(key, copy, course, earlier, as_teacher):
    message = "{after.wells} and {before.spare_pump.litres} by {coefficients.fixed_spare_share}"
    event = EVENT | {"message": message, "scope": copy.engine.event_scopes[0], "preview": ""}
    for game in ("", earlier.pk):
        text = text_of(as_teacher.post(reverse("add_event", args=[course.pk, copy.pk]), event | {"game": game}))
        assert ("3 and 7 by 1" in text, "It fails" in text) == (True, False)


@pytest.fixture
def save(as_teacher, course, own_state):
    def save(**changes):
        url = reverse("view_state", args=[course.pk, own_state.pk])
        pairs = [(name, changes.get(name, text)) for name, text in ordered_form_of(as_teacher.get(url), "editor")]
        page = post_in_order(as_teacher, url, pairs, follow=True)
        own_state.refresh_from_db()
        return text_of(page)

    return save


@pytest.mark.parametrize("key", ENGINES)
def test_saving_an_untouched_state_changes_nothing(key, save):
    assert "Nothing had changed" in save()


def test_an_optional_value_can_be_set_and_emptied(save, own_state, as_teacher, course):
    def spare():
        return {name: value for name, value in own_state.data["variables"].items() if name in OPTIONAL}

    assert "Unset int: Must be 1 or more" in save(unset_int="0").replace(" :", ":")
    save(spare_wells="5", unset_int="2", spare_motto="Dig")
    assert spare() == {"spare_wells": 5, "unset_int": 2, "spare_motto": "Dig"}
    assert "spare wells, spare motto, unset int." in text_of(as_teacher.get(reverse("states", args=[course.pk])))
    save(spare_wells="", unset_int="", spare_motto="")
    assert spare() == {"spare_motto": ""}


def test_an_export_imports_again(copy, course, own_state, as_teacher):
    exported = as_teacher.get(reverse("export_state", args=[course.pk, own_state.pk])).content
    as_teacher.post(reverse("import_state", args=[course.pk]), {"file": SimpleUploadedFile("ours.json", exported)})
    first, second = course.states.order_by("pk")
    assert (second.configuration, second.data) == (copy, first.data)
