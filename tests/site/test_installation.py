"""What start-up installs, and what it leaves alone."""

import pytest
from django.core.management import CommandError, call_command

from engine.registry import engines, get_engine
from main.fixtures import configuration_key, fixture_text
from main.installation import install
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
    assert Variable.objects.get(name="cash").description == Event.objects.get(name="Drought").message == "Ours"
    assert not Event.objects.get(name="Epidemic").enabled


def test_loading_the_fixture_restores_what_was_shipped(db):
    Variable.objects.filter(name="cash").update(description="Ours")
    count = Variable.objects.count()
    call_command("loaddata", "village-1", verbosity=0)
    assert (Variable.objects.get(name="cash").description, Variable.objects.count()) == ("The family's money.", count)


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
