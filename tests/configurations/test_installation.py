"""What start-up installs, and what it leaves alone."""

import pytest
from django.core.management import CommandError, call_command

from engine.registry import engines, get_engine
from main.configurations.copying import copy_configuration
from main.configurations.fixtures import configuration_key, fixture_text
from main.configurations.installation import install
from main.configurations.needs import configuration_faults
from main.models import Configuration, Event, State, UserInput, Variable
from tests.helpers import ROOT, begin, let_bot_play

VILLAGE = get_engine("village")
HEADER = "name,severity,scope,condition,message\n"


def test_the_fixtures_equal_the_declarations():
    ours = [engine for engine in engines() if type(engine).__module__.startswith("engine.")]
    on_disk = {path.stem: path.read_text(encoding="utf-8") for path in (ROOT / "fixtures").iterdir()}
    assert on_disk == {configuration_key(engine): fixture_text(engine) for engine in ours}, "Run: make fixtures"


def test_the_migrations_match_the_models(db):
    call_command("makemigrations", check=True, dry_run=True, verbosity=0)


def test_start_up_adds_what_is_missing_and_keeps_what_an_admin_changed(db):
    Variable.objects.filter(name="cash").update(description="Ours")
    Configuration.objects.update(name="Renamed")
    Event.objects.filter(name="Drought").update(message="Ours")
    Event.objects.filter(name="Epidemic").update(enabled=False)
    counts = [model.objects.count() for model in (Variable, Configuration, State, Event)]
    State.objects.filter(key="village-1/lake").delete()

    install(VILLAGE)

    assert [model.objects.count() for model in (Variable, Configuration, State, Event)] == counts
    assert (
        Variable.objects.get(key="village-1/cash").description
        == Event.objects.get(name="Drought", configuration__key="village-1").message
        == "Ours"
    )
    assert not Event.objects.get(name="Epidemic", configuration__key="village-1").enabled


def test_an_admins_copy_gains_an_optional_variable_that_is_newer_than_it(db):
    copy = copy_configuration(Configuration.objects.get(key="risk-1"), "Ours", with_states=False)
    Variable.objects.filter(namespace="ours-copy", name__startswith="classmates").delete()
    assert configuration_faults(copy) == ["The engine needs variables.classmates, which is missing."]
    install(get_engine("risk"))
    assert configuration_faults(copy) == []
    assert set(copy.variables.values_list("namespace", flat=True)) == {"ours-copy"}


def test_loading_the_fixture_restores_what_was_shipped(db):
    Variable.objects.filter(name="cash").update(description="Ours")
    count = Variable.objects.count()
    call_command("loaddata", "village-1", verbosity=0)
    assert (Variable.objects.get(key="village-1/cash").description, Variable.objects.count()) == (
        "The family's money.",
        count,
    )


def test_nothing_assumes_an_id(db, request):
    for model in (State, UserInput, Configuration, Variable):
        model.objects.all().delete()
    install(VILLAGE)
    game = begin(request.getfixturevalue("student"), request.getfixturevalue("course"))
    let_bot_play(game, "idle", turns=1)
    assert (game.configuration_id > 1, game.turn) == (True, 1)


def test_events_follow_the_file_unless_an_admin_changed_them(db, settings, tmp_path):
    Event.objects.filter(name="Epidemic").update(message="Ours")
    settings.MVSIM_EVENTS_CSV = tmp_path / "events.csv"
    settings.MVSIM_EVENTS_CSV.write_text(HEADER + "Drought,info,village,True,Dry\nNew,good,family,True,Hello\n")
    install(VILLAGE)
    events = Configuration.objects.get(key="village-1").events
    assert dict(events.values_list("name", "message")) == {"Drought": "Dry", "New": "Hello", "Epidemic": "Ours"}


def test_a_bad_events_file_changes_nothing_and_names_the_row(db, settings, tmp_path):
    settings.MVSIM_EVENTS_CSV = tmp_path / "events.csv"
    settings.MVSIM_EVENTS_CSV.write_text(HEADER + "Fine,info,family,True,Hi\nBad,info,family,after.gold,Hi\n")
    before = list(Event.objects.values())
    with pytest.raises(CommandError, match="Row 3, condition: “gold”"):
        install(VILLAGE)
    assert list(Event.objects.values()) == before


def test_the_newest_version_is_the_default_and_replaces_one_that_is_gone(db):
    def defaults():
        return list(Configuration.objects.filter(engine_key="auction", is_default=True).values_list("key", flat=True))

    assert defaults() == ["auction-2"]
    Configuration.objects.get(key="auction-1").make_default()
    Configuration.objects.filter(key="auction-1").update(engine_version=99)
    install(get_engine("auction", 2))
    assert defaults() == ["auction-2"]


def test_renamed_rows_are_not_installed_again(db):
    Event.objects.filter(name="Drought").update(name="Dry season")
    UserInput.objects.update(name="Ours")
    counts = Event.objects.count(), UserInput.objects.count()
    install(VILLAGE)
    assert (Event.objects.count(), UserInput.objects.count()) == counts


def test_removed_rows_come_back_without_displacing_an_admins(db):
    village = Configuration.objects.get(key="village-1")
    village.user_inputs.update(key=None, name="Ours")
    Variable.objects.filter(name="cash").update(key=None, description="Ours")
    Variable.objects.filter(name="year").delete()
    install(VILLAGE)
    assert (village.default_user_input.name, village.user_inputs.count()) == ("Ours", 2)
    assert (village.variables.get(name="cash").description, village.variables.filter(name="year").count()) == (
        "Ours",
        1,
    )


def test_a_shipped_state_that_no_longer_fits_is_not_installed(db):
    State.objects.all().delete()
    Variable.objects.filter(name="game_length").update(extra_type_information={"minimum": 1, "maximum": 2}, default=2)
    install(VILLAGE)
    assert not State.objects.exists()
