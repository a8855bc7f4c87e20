"""What faculty are told when they store a starting state, and the names that it may have."""

from unittest.mock import patch

import pytest
from django.urls import reverse

from engine.state_file import write_state
from engine.table import Table
from main.configurations.rules import current_rules
from main.models import State
from main.teaching.first_round import warnings_about
from main.teaching.states import copy_state
from tests.helpers import address, state_with, text_of
from tests.teaching.test_state_editor import Editor, upload


def store(state, variables=None, **coefficients):
    state.data = state_with(state.configuration.engine, variables, **coefficients)
    state.save()


def tick_malaria(editor):
    return editor.add_to("diseases_off", ("checkbox", "malaria"))


def most_infected(state):
    engine = state.configuration.engine
    table, infected = Table.begin(engine, state.data, seed=1), []
    while not table.finished:
        table.move_bot(0, engine.bots["steward"])
        infected.append(table.state["variables"]["village_infected"])
    assert len(infected) == 100
    return max(infected)


def test_one_tick_keeps_malaria_out_of_the_village_and_one_brings_it_back(as_teacher, own_state):
    store(own_state, {"village_infected": 400})
    editor = Editor(as_teacher, own_state)
    assert "switched off in the village too" in text_of(tick_malaria(editor).send())
    assert most_infected(own_state) == 0
    editor.pairs.remove(["checkbox", "malaria"])
    assert "back in the village too" in text_of(editor.send())
    assert most_infected(own_state) > 300


def test_a_stored_state_that_spares_only_the_family_plays_as_it_did_and_is_pointed_out(as_teacher, own_state):
    store(own_state, diseases_off=["malaria"])
    page = Editor(as_teacher, own_state).type("cash", "1001").send()
    assert own_state.data["variables"]["cash"] == 1001
    assert most_infected(own_state) > 300
    assert "for the family alone" in text_of(page)


@pytest.fixture
def crowded(own_state):
    people = own_state.data["variables"]["people"]
    store(own_state, {"people": people + [people[0] | {"name": name, "role": "child", "age": 6} for name in "AB"]})
    return own_state


@pytest.mark.parametrize("way", ["save", "save and try", "save and offer", "copy", "import"])
def test_a_family_that_starves_at_once_is_stored_with_a_warning(as_teacher, course, crowded, way):
    editor = Editor(as_teacher, crowded).type("cash", "1001")
    page = {
        "save": editor.send,
        "save and try": lambda: editor.send(then_try=""),
        "save and offer": lambda: editor.send(then_offer=""),
        "copy": lambda: as_teacher.post(address("clone_state", crowded), follow=True),
        "import": lambda: upload(as_teacher, course, write_state(crowded.configuration.engine, crowded.data).encode()),
    }[way]()
    text = text_of(page)
    assert "in 5 of 5 tries: someone died (hunger) and the game ended (“The family died”)." in text
    assert "holds 900,000 kcal, and this family needs 1,800,000. The strong bot avoided it" in text
    assert len(course.states.latest("pk").data["variables"]["people"]) == 4


def test_no_shipped_state_draws_a_warning(db):
    warnings = {
        state.key: warnings_about(current_rules(state.configuration), state.data) for state in State.objects.all()
    }
    assert {key: found for key, found in warnings.items() if found} == {}
    assert len(warnings) > 10


def test_any_game_that_is_over_at_once_draws_a_warning_unless_it_is_meant_to_be(db):
    risk = State.objects.get(key="risk-1/duel")
    rules = current_rules(risk.configuration)
    lost = risk.data | {"variables": risk.data["variables"] | {"owners": [0] + [1] * 41, "armies": [1] + [50] * 41}}
    (warning,) = warnings_about(rules, rules.valid_start(lost))
    assert "the game ended (“Defeated”). The strong bot could not avoid it." in warning
    village = State.objects.get(key="village-1/default").configuration
    assert warnings_about(current_rules(village), state_with(village.engine, game_length=1)) == []


def test_an_engine_that_fails_in_the_trial_does_not_lose_the_save(as_teacher, own_state):
    with patch("engine.village.rules.play_season", side_effect=ZeroDivisionError):
        page = Editor(as_teacher, own_state).type("cash", "5").send()
    assert "The simulation failed" in text_of(page)
    assert own_state.data["variables"]["cash"] == 5


@pytest.mark.parametrize("name", ["Dry", " dRY ", "fifty years in the  village"])
def test_saving_refuses_the_name_of_another_state_and_keeps_what_was_typed(as_teacher, course, own_state, name):
    Editor(as_teacher, copy_state(course, own_state)).type("name", "Dry").send()
    editor = Editor(as_teacher, own_state).type("name", name).type("cash", "77")
    page = editor.send()
    assert (page.status_code, own_state.revision) == (422, 0)
    assert "Another starting state has this name." in text_of(page)
    editor.type("name", "Wet").send()
    assert (own_state.name, own_state.data["variables"]["cash"]) == ("Wet", 77)


def test_copies_and_imports_are_numbered(as_teacher, course, own_state):
    shipped = State.objects.get(key="village-1/default")
    exported = as_teacher.get(reverse("export_state", args=[course.pk, shipped.pk])).content
    upload(as_teacher, course, exported)
    upload(as_teacher, course, exported.replace(b"Fifty", b"FIFTY"))
    as_teacher.post(reverse("clone_state", args=[course.pk, shipped.pk]))
    assert "“Fifty years in the village (ours) (3)” has" in text_of(Editor(as_teacher, own_state).send(as_copy=""))
    assert list(course.states.order_by("pk").values_list("name", flat=True))[1:4] == [
        "Fifty years in the village (2)",
        "FIFTY years in the village (3)",
        "Fifty years in the village (ours) (2)",
    ]


def test_states_that_already_share_a_name_still_save(as_teacher, course, own_state):
    copy_state(course, own_state)
    course.states.update(name="Twin")
    assert "“Twin” has been saved" in text_of(Editor(as_teacher, own_state).type("cash", "5").send())
