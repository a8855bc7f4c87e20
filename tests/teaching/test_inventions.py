"""The docs' solar cooker and sorghum, from the editor to every page."""

import json
import re
from unittest.mock import patch

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse

from engine.registry import get_engine
from engine.state_file import write_state
from main.debrief.replay import replay
from main.models import Assignment, State
from main.playing import start_game
from main.presentation.village.posted import field_name
from tests.engine.test_village_2_rules import DROUGHT, after, village
from tests.engine.village_helpers import orders
from tests.helpers import ROOT, form_of, let_bot_play, send_plan, text_of, variables_of
from tests.teaching.test_state_editor import Editor, stored

EXAMPLE = re.search(r"```json\n(.*?)```", (ROOT / "docs/teaching/scenarios.md").read_text(), re.DOTALL)[1]
AWKWARD = ' <u>"Sun"</u> 2.0/a_b & ${1} %s'


@pytest.fixture
def village_key():
    return "village-2"


def entry(**parts):
    yield "__start__", "entry:mapping"
    for name, value in parts.items():
        if isinstance(value, list):
            yield "__start__", f"{name}:sequence"
            yield from (pair for one in value for pair in entry(**one))
            yield "__end__", ""
        else:
            yield name, str(value)
    yield "__end__", ""


def invent(editor, suffix=""):
    for kind, (thing,) in json.loads(EXAMPLE)["coefficients"].items():
        editor.add_to(kind, *entry(**thing | {"name": thing["name"][: 7 if suffix else None] + suffix}))
    return editor


def upload(client, course, text, **fields):
    file = SimpleUploadedFile("state.json", text.encode())
    return client.post(reverse("import_state", args=[course.pk]), {"file": file, **fields}, follow=True)


@pytest.mark.parametrize("suffix", ["", AWKWARD])
def test_an_invention_reaches_every_page(as_teacher, as_student, student, course, own_state, suffix):
    assert "has been saved" in text_of(invent(Editor(as_teacher, own_state), suffix).send())
    cooker, sorghum = (own_state.data["coefficients"][kind][0]["name"] for kind in ("custom_equipment", "custom_crops"))
    assignment = Assignment.objects.create(section=course.sections.get(), state=own_state)
    with patch("secrets.randbits", return_value=1):
        game, bots_game = start_game(student, assignment), start_game(student, assignment)

    def shows(page, *names):
        assert page.status_code == 200
        assert b"<u>" not in page.content
        assert [name for name in names if name.casefold() not in text_of(page).casefold()] == []

    def page(route, *more):
        return as_student.get(reverse(route, args=[game.pk, *more]))

    plan = {field_name("buy", cooker): "1", field_name("plant", sorghum): "2"}
    shows(page("game"), cooker, sorghum)
    assert field_name("plant", sorghum) in form_of(page("game"))
    shows(send_plan(as_student, game, plan, route="forecast"), sorghum)
    send_plan(as_student, game, plan)
    played = variables_of(game)
    assert (played["equipment"], played["market_spending"]) == ([cooker], 800 + 2 * 40)
    assert played["other_crops"][0]["tonnes"] > 0
    shows(page("report", 1), cooker, sorghum)
    assert b"icons.svg#sun" in page("game").content
    shows(page("graphs"), sorghum)
    shows(page("game_equations"), cooker, sorghum)

    let_bot_play(bots_game, own_state.configuration.engine.ladder[-1])
    seasons = [state.data["variables"] for state in bots_game.states.all()]
    assert any(cooker in season["equipment"] for season in seasons)
    assert any(harvest["crop"] == sorghum for season in seasons for harvest in season["other_crops"])
    assert replay(bots_game) is replay(game) is None


def test_the_docs_file_is_what_the_editor_makes_and_survives_export(as_teacher, course, own_state, tmp_path, capsys):
    invent(Editor(as_teacher, own_state)).send()
    upload(as_teacher, course, EXAMPLE)
    assert State.objects.get(name="Sun and sorghum").data == own_state.data
    (tmp_path / "state.json").write_bytes(
        as_teacher.get(reverse("export_state", args=[course.pk, own_state.pk])).content
    )
    call_command("check_state", tmp_path / "state.json")
    output, notes = capsys.readouterr()
    assert (json.loads(output), notes) == (own_state.data, "")


def test_the_docs_sorghum_lies_between_plain_and_high_yield_maize_and_beats_both_in_a_drought():
    state = village(droughts_after=0, **json.loads(EXAMPLE)["coefficients"])
    plans = ({}, {"plant": [{"crop": "Sorghum", "plots": 4}]}, {"buy": orders(seeds=1)})
    plain, sorghum, high_yield = (after(state, plan)["food_harvested"] for plan in plans)
    assert plain < sorghum < high_yield
    plain, sorghum, high_yield = (after(state, plan, DROUGHT)["living"] for plan in plans)
    assert sorghum > 1.2 * max(plain, high_yield)


def test_a_long_list_of_changes_ends_with_a_count(as_teacher, course):
    assert re.search(
        r"Changes: cash, [a-z, ]+ and \d+ more\. ", text_of(as_teacher.get(reverse("states", args=[course.pk])))
    )


@pytest.mark.parametrize(("made_for", "read_as"), [(1, 2), (2, 1)])
def test_an_export_offered_to_the_other_version_is_refused_with_the_reason(as_teacher, course, made_for, read_as):
    engine = get_engine(f"village@{made_for}")
    configuration = State.objects.get(key=f"village-{read_as}/default").configuration
    page = upload(as_teacher, course, write_state(engine, engine.default_state()), configuration=configuration.pk)
    assert f"made for version “{made_for}” of the rules, not {read_as}" in text_of(page)
    assert not course.states.exists()


def test_faults_are_at_their_fields_and_nothing_typed_is_lost(as_teacher, own_state):
    before = stored(own_state)
    editor = Editor(as_teacher, own_state).type("loans", "3").add_to("equipment", ("entry", AWKWARD), ("entry", "Gone"))
    effects = [{"on": "fuel_needed", "factor": 11}]
    page = editor.add_to("custom_equipment", *entry(name=AWKWARD, price="dear", icon="sun", effects=effects)).send()

    assert (page.status_code, stored(own_state)) == (422, before)
    assert "Custom equipment 1, Effects 1, Factor : Must be 10 or less." in text_of(page)
    assert "fuel_needed" not in text_of(page)
    assert b"<u>" not in page.content
    editor.type("factor", "1")
    next(pair for pair in editor.pairs if pair[1] == "dear")[1] = "5"
    assert "Equipment 2 : “Gone” is not one of" in text_of(editor.send())
    editor.pairs.remove(["entry", "Gone"])
    assert "does nothing yet" in text_of(editor.send())
    assert own_state.data["variables"]["equipment"] == [AWKWARD]
    assert own_state.data["coefficients"]["left_to_family"] == [{"matter": "loans", "seasons": 3}]


def test_the_editor_hides_what_only_records_a_game_and_keeps_an_unusual_stage(as_teacher, own_state):
    own_state.data["coefficients"]["left_to_family"] = [
        {"matter": "tax", "seasons": 37},
        {"matter": "nets", "seasons": 0},
    ]
    own_state.save()
    page = Editor(as_teacher, own_state).send()
    assert "Nothing had changed" in text_of(page)
    assert "Students, from season 38" in text_of(page)
    shown = set(re.findall(r'id="setting-(\w+)"', page.content.decode()))
    assert "custom_crops" in shown
    assert not shown & {"neighbours", "families_out", "family_decided", "wellbeing", "plant"}
