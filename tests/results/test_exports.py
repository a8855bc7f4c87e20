"""The files of turns and of grades."""

import csv
import io
import json

import pytest
from django.contrib.auth.models import User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from main.models import Game
from main.results import grades
from tests.helpers import ROOT, begin, form_of, let_bot_play, text_of
from tests.results.class_helpers import game_like, new_student

pytestmark = pytest.mark.debrief


@pytest.fixture
def get(as_teacher, course):
    return lambda route, **query: as_teacher.get(reverse(route, args=[course.pk]), query)


@pytest.fixture
def upload(as_teacher, course):
    def upload(name):
        file = SimpleUploadedFile(name, (ROOT / "tests" / "data" / "rosters" / name).read_bytes())
        preview = as_teacher.post(reverse("roster", args=[course.pk]), {"file": file})
        as_teacher.post(reverse("apply_roster", args=[course.pk]), form_of(preview))
        return User.objects.get(last_name="Müller")

    return upload


def rows_of(response):
    return list(csv.reader(io.StringIO(response.getvalue().decode("utf-8-sig"))))


def records_of(response):
    headings, *rows = rows_of(response)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def test_a_row_for_each_turn_holds_its_decisions_and_results(get, game, student):
    let_bot_play(game, "steward", turns=3)
    game_like(game, student, is_practice=True)
    response = get("export_turns")
    assert response.streaming
    rows, last = records_of(response), game.states.get(turn=3)
    decisions = last.moves[0]["decisions"]
    assert [(row["name"], row["turn"]) for row in rows] == [("Ada Mensah", str(turn)) for turn in range(4)]
    assert rows[0]["decision.hours_fishing"] == ""
    assert int(rows[3]["decision.hours_fishing"]) == decisions["hours_fishing"]
    assert json.loads(rows[3]["decision.family_plan"]) == decisions["family_plan"]
    assert (float(rows[3]["score"]), float(rows[3]["result.cash"])) == (last.score, int(last.series["cash"]))


def test_a_row_for_each_value_takes_lists_apart(get, game):
    let_bot_play(game, "steward", turns=1)
    rows, state = records_of(get("export_turns", layout="values")), game.states.get(turn=1)
    values = {(row["kind"], row["variable"]): row["value"] for row in rows if row["turn"] == "1"}
    assert values["decision", "family_plan.2.name"] == "Fatou"
    assert values["decision", "try_for_child"] == "0"
    results = {name: value for (kind, name), value in values.items() if kind == "result"}
    assert results.keys() == state.series.keys()
    assert [results[name] for name in ("fish", "food_income", "loan_offer_rate")] == ["3534", "3597", "3.84"]
    assert get("export_turns", layout="other").status_code == 404


def test_another_engines_turns_have_each_seat_and_what_the_end_reveals(get, student, course):
    auction = begin(student, course, "auction-1/default")
    let_bot_play(auction, "random")
    first, *_others, last = records_of(get("export_turns"))
    assert (first["result.worth"], bool(last["result.worth"])) == ("", True)
    bids = [row for row in records_of(get("export_turns", layout="values")) if row["variable"] == "bid"]
    assert {("decision", "0"), ("opponent", "1")} <= {(row["kind"], row["seat"]) for row in bids}


@pytest.mark.parametrize(
    ("rule", "mine", "theirs"),
    [("participation", "1", "0"), ("first", "-20.5", ""), ("best", "1234.57", ""), ("last", "100", "")],
)
def test_grades_follow_the_rule(get, game, student, classmate, rule, mine, theirs):
    Game.objects.update(turn=1, score=-20.5, is_removed=True)
    game_like(game, student, score=1234.567, is_removed=False)
    game_like(game, student, score=100)
    game_like(game, student, score=5000, turn=0)
    game_like(game, student, score=6000, is_practice=True)
    game_like(game, classmate, turn=0)
    rows = records_of(get("export_grades", rule=rule, title="Lab"))
    assert {row["Username"]: row["Lab"] for row in rows} == {"student": mine, "classmate": theirs}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, ["0", "5", "20", ""]),
        ({"full_marks": 1000}, ["0", "10", "20", ""]),
        ({"full_marks": 1000, "rule": "participation"}, ["20", "20", "20", "0"]),
    ],
)
def test_grades_can_be_scaled(get, course, game, query, expected):
    for name, score in [("a", -40), ("b", 500), ("c", 2000)]:
        game_like(game, new_student(course, name), score=score)
    assert [row[-1] for row in rows_of(get("export_grades", out_of=20, **query))[1:]] == expected


def test_students_from_elsewhere_are_named_and_keep_their_ids_to_themselves(get, upload, student):
    upload("canvas.csv")
    text = text_of(get("exports"))
    assert "Ada Mensah (student): joined by code or invitation" in text
    assert "Zoë Müller (zm12): from a Canvas roster" in text
    assert "4 students are left out, because Moodle may not know them" in text
    assert records_of(get("export_grades", system="moodle")) == []
    included = records_of(get("export_grades", system="moodle", includes_unlisted="on"))
    assert [row["Email address"] for row in included] == [student.email]
    assert ["Müller", "Zoë", "zm12", "", ""] in rows_of(get("export_grades", system="blackboard"))


@pytest.mark.parametrize(
    ("query", "reason"),
    [
        ({"system": "canvas", "title": "Lab final score"}, "Canvas ignores"),
        ({"title": "Section"}, "says who a student is"),
        ({"title": ""}, "required"),
        ({"title": "x" * 101}, "at most 100"),
        ({"system": "brightspace", "title": "Points Grade"}, "Begin with the name"),
        ({"title": "Lab [Total Pts: 10 Score] |7", "out_of": 20}, "the item is out of 10"),
        ({"title": "Lab [Total Pts: 0 Score] |7"}, "greater than or equal to 0.01"),
        ({"column_id": "x"}, "Enter a whole number"),
        ({"out_of": "nan"}, "Enter a number"),
        ({"full_marks": "100"}, "grade for full marks too"),
        ({"rule": "worst"}, "valid choice"),
        ({"system": "abacus"}, "valid choice"),
    ],
)
def test_a_bad_request_for_grades_is_explained(get, query, reason):
    response = get("export_grades", **query)
    assert response.status_code == 400
    assert reason in text_of(response)
    assert query.get("title", "") in response.text


def test_no_cell_can_become_a_formula(get, course):
    begin(new_student(course, "-bad", first_name="=1+1", last_name="@SUM(A1)", email="+a@example.org"), course)
    files = [get("export_grades", system=system, title="=cmd") for system in grades.FORMATS]
    for response in [*files, get("export_turns")]:
        cells = [cell for row in rows_of(response) for cell in row]
        assert any(cell.startswith("'") for cell in cells)
        assert [cell for cell in cells if cell.startswith(("=", "@", "+", "-b"))] == []


def test_the_writer_takes_numbers_from_anywhere(course, student):
    people = grades.people_of(course, [(student, course.sections.get())])
    for number, written in [(1e-7, "0"), (-0.001, "0"), (1e16, "10000000000000000"), (2.5, "2.5")]:
        assert grades.grade_file(grades.PLAIN, "Cup", people, {student.pk: number}).endswith(f",{written}\r\n")
