"""Faculty's starting states, through the editor's real form."""

import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.variables import Variable
from main.models import Assignment, State
from main.presentation.deform_forms import from_text, to_text
from main.teaching.states import copy_state
from tests.helpers import begin, controls_of, let_bot_play, ordered_form_of, post_in_order, text_of, variables_of


class Editor:
    """An open editor: the page's controls in order, which a test changes and sends."""

    def __init__(self, client, state, course_id=None):
        self.client, self.state = client, state
        self.url = reverse("view_state", args=[course_id or state.course_id, state.pk])
        self.pairs = ordered_form_of(client.get(self.url), "editor")

    def type(self, name, text, nth=0):
        [pair for pair in self.pairs if pair[0] == name][nth][1] = text
        return self

    def add_to(self, list_name, *pairs):
        position = self.pairs.index(["__end__", f"{list_name}:sequence"])
        self.pairs[position:position] = map(list, pairs)
        return self

    def send(self, **buttons):
        response = post_in_order(self.client, self.url, [*self.pairs, *buttons.items()], follow=True)
        self.state.refresh_from_db()
        self.pairs = ordered_form_of(response, "editor")
        return response


def stored(state):
    return list(State.objects.filter(pk=state.pk).values())


def test_opening_and_saving_changes_nothing(as_teacher, course, game):
    let_bot_play(game, "steward", turns=40)
    sources = [*State.objects.filter(game=None), game.states.get(turn=40)]
    for source in sources:
        source.description = "Two\nlines"
        state = copy_state(course, source)
        before = stored(state)
        assert "Nothing had changed" in text_of(Editor(as_teacher, state).send())
        assert json.dumps(stored(state)) == json.dumps(before)


@given(st.floats(allow_nan=False, allow_infinity=False) | st.integers(-(2**53), 2**53))
def test_any_number_survives_being_typed(number):
    variable = Variable("x", type(number).__name__)
    assert from_text(variable, to_text(variable, number)) == number


def test_an_edit_changes_just_what_was_edited(as_teacher, own_state):
    expected = json.loads(json.dumps(own_state.data))
    expected["variables"]["cash"], expected["variables"]["people"][1]["age"] = 12500.5, 24
    expected["coefficients"] |= {"droughts_enabled": False, "diseases_off": ["flu"], "fuels_off": ["propane"]}
    expected["coefficients"]["custom_diseases"] = [{"name": "cholera", "chance": 0.2, "protections": ["latrines"]}]

    editor = Editor(as_teacher, own_state).type("name", "Harder").type("cash", "12,500.5").type("age", "24", nth=1)
    editor.pairs.remove(["droughts_enabled", "true"])
    editor.add_to("diseases_off", ("checkbox", "flu")).add_to("fuels_off", ("checkbox", "propane"))
    protections = [("__start__", "protections:sequence"), ("checkbox", "latrines"), ("__end__", "")]
    editor.add_to(
        "custom_diseases",
        ("__start__", "entry:mapping"),
        ("name", "cholera"),
        ("chance", ".2"),
        *protections,
        ("__end__", ""),
    )
    page = editor.send()

    assert (own_state.name, own_state.data) == ("Harder", expected)
    assert page.content.count(b'class="setting changed') == 6


def test_faults_are_listed_and_at_their_fields_and_nothing_is_stored(as_teacher, own_state):
    before = stored(own_state)
    editor = (
        Editor(as_teacher, own_state).type("name", "").type("flu_chance", "7").type("cash", "1,5").type("plots", "")
    )
    editor.type("name", "Kodjo", nth=2).type("village_infected", "5000").type("food_price", "nan").type(
        "wood_price", "77"
    )
    sent = [pair for pair in editor.pairs if pair[0] != "csrfmiddlewaretoken"]
    page = editor.send()

    assert (page.status_code, stored(own_state)) == (422, before)
    assert [pair for pair in editor.pairs if pair[0] != "csrfmiddlewaretoken"] == sent
    at_fault = {"flu_chance", "cash", "plots", "people.1.name", "village_infected", "food_price"}
    marked = {control["id"] for control in controls_of(page) if control.get("aria-invalid")}
    assert marked == {"id_name", *(f"field-{path}" for path in at_fault)}
    assert all(f'href="#{field}"'.encode() in page.content for field in marked)
    assert "People 2, Name : “Kodjo” is there already." in text_of(page)


@settings(max_examples=25)
@given(data=st.data())
def test_a_mangled_form_never_stores_an_invalid_state(as_teacher, own_state, data):
    editor = Editor(as_teacher, own_state)
    # An earlier example may have saved a shorter form, and a draw's range must not depend on that.
    position = 4 + data.draw(st.integers(0, 1000)) % (len(editor.pairs) - 4)
    editor.pairs[position : position + data.draw(st.integers(0, 3))] = data.draw(
        st.lists(
            st.tuples(
                st.sampled_from(["__start__", "__end__", "score", "people", "x"]), st.sampled_from(["a:mapping", "-1"])
            ),
            max_size=2,
        )
    )
    assert editor.send().status_code in (200, 400, 422)
    assert own_state.configuration.engine.state_shape.holds(own_state.data)
    assert own_state.data["variables"]["score"] == 0


def test_a_value_that_the_editor_does_not_show_cannot_be_posted(as_teacher, own_state):
    editor = Editor(as_teacher, own_state)
    editor.pairs[-1:-1] = [["__start__", "died:sequence"], ["entry", "Ghost"], ["__end__", ""]]
    assert "“died” cannot be set here" in text_of(editor.send())
    assert own_state.data["variables"]["died"] == []


def test_reverting_resets_one_setting_and_saves_nothing(as_teacher, own_state):
    editor = Editor(as_teacher, own_state).type("age", "30").type("cash", "5")
    editor.send(revert="people")
    assert (["age", "30"] in editor.pairs, ["cash", "5"] in editor.pairs, own_state.revision) == (False, True, 0)


@pytest.fixture
def conflict(as_teacher, own_state):
    first, second = Editor(as_teacher, own_state), Editor(as_teacher, own_state)
    first.type("cash", "1").send()
    page = second.type("plots", "9").send()
    assert (page.status_code, own_state.data["coefficients"]["plots"]) == (409, 4)
    assert "The two versions differ in: cash, plots" in text_of(page)
    return first, second


def test_a_conflict_lasts_until_it_is_settled(conflict, own_state):
    first, second = conflict
    assert second.send().status_code == 409
    first.type("cash", "2").send()
    assert second.send(replace=1).status_code == 409
    second.send(replace=2)
    assert (own_state.data["variables"]["cash"], own_state.data["coefficients"]["plots"]) == (1000, 9)


def test_a_conflict_names_the_description_too(as_teacher, own_state):
    first, second = Editor(as_teacher, own_state), Editor(as_teacher, own_state)
    first.type("description", "Mine").send()
    assert "differ in: description." in text_of(second.send())


def test_trying_plays_what_was_just_typed(as_teacher, course, own_state):
    editor = Editor(as_teacher, own_state).type("cash", "9999")
    post_in_order(as_teacher, editor.url, [*editor.pairs, ("then_try", "")])
    assert variables_of(course.games.get(is_practice=True))["cash"] == 9999


def test_a_conflict_can_keep_both_versions(conflict, course):
    conflict[1].send(as_copy="")
    assert [state.data["coefficients"]["plots"] for state in course.states.order_by("pk")] == [4, 9]


def test_shipped_states_and_turns_are_read_only(as_teacher, course, game):
    for state in (State.objects.get(key="village-1/lake"), game.states.get()):
        before, editor = stored(state), Editor(as_teacher, state, course.pk)
        assert b" disabled>" in as_teacher.get(editor.url).content
        assert (editor.type("cash", "1").send().status_code, stored(state)) == (403, before)


def test_one_click_makes_a_students_turn_a_starting_state(as_teacher, as_student, course, game):
    let_bot_play(game, "idle")
    turn, last = game.states.get(turn=3), game.states.get(turn=game.turn)
    promote = reverse("clone_state", args=[course.pk, turn.pk])
    assert promote.encode() in as_teacher.get(reverse("report", args=[game.pk, 3])).content
    assert promote.encode() not in as_student.get(reverse("report", args=[game.pk, 3])).content

    as_teacher.post(promote)
    refusal = as_teacher.post(reverse("clone_state", args=[course.pk, last.pk]), follow=True)

    now, then = course.states.get().data["variables"], turn.data["variables"]
    assert [now[name] for name in ("cash", "people", "year")] == [then[name] for name in ("cash", "people", "year")]
    assert [now[name] for name in ("score", "seasons_played", "income", "health_ledgers")] == [0, 0, 0, []]
    assert "The game is over at this turn" in text_of(refusal)


def test_an_edit_reaches_only_new_games(as_teacher, as_student, course, own_state):
    assignment = Assignment.objects.create(section=course.sections.get(), state=own_state)
    start = reverse("start_game", args=[course.pk, assignment.pk])
    as_student.post(start)
    Editor(as_teacher, own_state).type("cash", "5").send()
    as_student.post(start)
    assert [variables_of(game)["cash"] for game in course.games.order_by("pk")] == [1000, 5]
    assert "must be kept" in text_of(as_teacher.post(reverse("delete_state", args=[course.pk, own_state.pk])))


def test_an_unplayed_state_can_be_deleted(as_teacher, course, own_state):
    as_teacher.post(reverse("try_state", args=[course.pk, own_state.pk]))
    as_teacher.post(reverse("delete_state", args=[course.pk, own_state.pk]))
    assert not course.states.exists()
    assert as_teacher.get(course.games.get().get_absolute_url()).status_code == 200


def upload(client, course, content):
    return client.post(
        reverse("import_state", args=[course.pk]), {"file": SimpleUploadedFile("a.json", content)}, follow=True
    )


def test_export_then_import_gives_the_same_state(as_teacher, course, own_state):
    Editor(as_teacher, own_state).type("name", 'Zoé\'s "../dry"').type("cash", "0.1").send()
    exported = as_teacher.get(reverse("export_state", args=[course.pk, own_state.pk]))
    upload(as_teacher, course, exported.content)
    assert exported["Content-Disposition"] == 'attachment; filename="zoes-dry.json"'
    assert course.states.latest("pk").data == own_state.data
    assert course.states.latest("pk").name == own_state.name + " (2)"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"{", "Line 1"),
        (b'{"coefficients": {"plots": 0}}', "coefficients.plots"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_a_bad_file_is_refused_with_its_reason(as_teacher, course, content, reason):
    assert reason in text_of(upload(as_teacher, course, content))
    assert not course.states.exists()


def test_another_courses_states_and_turns_are_out_of_reach(client_of, other_teacher, course, own_state, student):
    theirs, turn = other_teacher.groups.get(course__isnull=False).course, begin(student, course).states.get()
    client = client_of(other_teacher)
    assert own_state.name not in text_of(client.get(reverse("states", args=[theirs.pk])))
    for route in ("view_state", "clone_state", "export_state", "try_state", "delete_state", "offer_state"):
        for state in (own_state, turn):
            url = reverse(route, args=[theirs.pk, state.pk])
            assert {client.get(url).status_code, client.post(url).status_code} - {405} == {404}
