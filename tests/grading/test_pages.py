"""The rule's page, the gradebook, and what students see."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from main.grading.findings import Budget
from main.models import Reflection
from main.people.students import move_students
from tests.grading.graded import REFLECTION, TAKING_PART, homework, marks, play, scored, state_of
from tests.helpers import address, csv_of, ordered_form_of, text_of
from tests.matches.rooms import new_student


@pytest.fixture
def assignment(course, student):
    """Ada has 5 for taking part and 2 for her score, out of 10."""
    assignment = homework(course, TAKING_PART, marks(0, 100), out_of=10)
    scored(student, assignment, 40)
    return assignment


@pytest.fixture
def unplayed(course):
    assignment = homework(course, shared_luck=True)
    assignment.rule = {}
    assignment.save()
    return assignment


def rule_form(client, assignment):
    response = client.get(address("assignment_rule", assignment))
    return {name: value for name, value in ordered_form_of(response, "rule") if name != "against"} | {"against": "bots"}


def send_rule(client, assignment, form, button="save"):
    response = client.post(address("assignment_rule", assignment), form | {button: ""})
    assignment.refresh_from_db()
    return response


def test_a_rule_is_previewed_on_bots_then_on_the_class_and_stored_only_by_save(as_teacher, unplayed, student):
    form = rule_form(as_teacher, unplayed) | {"out_of": "20", "reflection": "25", "score": ""}
    form |= {"goal-0-name": "<b>Rich</b>", "goal-0-condition": "after.cash > 1e12", "goal-0-weight": "5"}
    preview = send_rule(as_teacher, unplayed, form, "preview")
    # 50 for taking part, 20 for surviving, and 8 tenths of 25 are 90%.
    assert "these are 3 games by bots" in text_of(preview)
    assert "Lowest 18 Median 18 Highest 18" in text_of(preview)
    assert b"<b>Rich" not in preview.content
    assert (unplayed.rule, unplayed.out_of) == ({}, 100)

    play(student, unplayed, turns=2)
    assert "For the 1 student who has played" in text_of(send_rule(as_teacher, unplayed, form, "preview"))
    assert send_rule(as_teacher, unplayed, form).url == address("assignment_grades", unplayed)
    assert [part["weight"] for part in unplayed.rule["parts"]] == [50, 20, 5, 25]
    saved = unplayed.rule
    send_rule(as_teacher, unplayed, rule_form(as_teacher, unplayed))
    assert (unplayed.rule, unplayed.out_of) == (saved, 20)


@pytest.mark.parametrize(
    ("changes", "field", "message"),
    [
        ({"goal-0-name": "Rich", "goal-0-condition": "cash > 1", "goal-0-weight": "5"}, "goal-0-condition", "Did you"),
        ({"goal-0-name": "Rich", "goal-0-condition": "after.cash > 1"}, "goal-0-weight", "Give this goal a weight"),
        ({"goal-0-condition": "after.cash > 1", "goal-0-weight": "5"}, "goal-0-name", "1 to 100 characters"),
        ({"against": "marks", "zero": "9", "full": "3"}, "full", "must be higher"),
        ({"against": "marks", "full": ""}, "full", "Must be a number"),
        ({"rank": "0.01"}, "rank", "from 0.1 to 1,000"),
        ({"rank": "nan"}, "rank", "Enter a number"),
        ({"out_of": "0"}, "out_of", "greater than or equal to 1"),
        ({"taking_part": "", "score": "0"}, None, "parts that have a weight"),
    ],
)
def test_a_fault_is_shown_at_its_field_and_nothing_is_saved(as_teacher, assignment, changes, field, message):
    before = assignment.rule
    page = send_rule(as_teacher, assignment, rule_form(as_teacher, assignment) | changes).content.decode()
    assert message in (page.partition(f'id="id_{field}_error"')[2][:200] if field else page)
    assert all(f'value="{value}"'.replace(">", "&gt;") in page for value in changes.values() if value)
    assert assignment.rule == before


def test_an_older_form_does_not_undo_a_colleagues_rule(as_teacher, assignment):
    old = rule_form(as_teacher, assignment) | {"against": "marks"}
    send_rule(as_teacher, assignment, old | {"rank": "3"})
    assert send_rule(as_teacher, assignment, old | {"rank": "3"}).status_code == 302
    refused = send_rule(as_teacher, assignment, old | {"out_of": "50"})
    assert (refused.status_code, assignment.out_of, len(assignment.rule["parts"])) == (409, 10, 3)


def test_students_see_the_rule_at_once_and_their_grade_only_while_it_is_released(
    as_teacher, as_student, assignment, course, student
):
    assignment.marks.create(student=student, comment="Well argued.")
    mine, release = reverse("my_grades", args=[course.pk]), address("release_grades", assignment)
    page = text_of(as_student.get(address("assignment", assignment)))
    assert "From nothing at 0 to full marks at 100. 50%" in page
    assert "See your grade" not in page
    assert mine.encode() in as_student.get(reverse("my_games", args=[course.pk])).content
    hidden = text_of(as_student.get(mine))
    assert "Not released yet Homework" in hidden
    assert "Well argued" not in hidden

    as_teacher.post(release)
    assert "See your grade" in text_of(as_student.get(address("assignment", assignment)))
    shown = text_of(as_student.get(mine))
    assert all(words in shown for words in ("7 out of 10", "Scored 40.", "2 of 5", "Well argued."))
    as_teacher.post(release, {"take_back": ""})
    assert text_of(as_student.get(mine)) == hidden


def test_without_a_rule_nothing_is_released(as_teacher, assignment):
    as_teacher.post(address("release_grades", assignment))
    as_teacher.post(address("remove_rule", assignment))
    assert "Nothing was released" in text_of(as_teacher.post(address("release_grades", assignment), follow=True))
    assignment.refresh_from_db()
    assert (assignment.rule, assignment.grades_released) == ({}, None)


def test_an_override_says_who_made_it_and_can_be_undone_but_not_from_an_older_page(as_teacher, assignment, student):
    url = address("override_grade", assignment, student.pk)
    assert "has only 10 points" in text_of(as_teacher.post(url, {"points": 11}))
    page = text_of(as_teacher.post(url, {"points": 9.25, "note": "Ill that week."}, follow=True))
    assert all(words in page for words in ("9.25 out of 10", "Set by teacher on", "Ill that week.", "By the rule 7 of"))
    assert "9.25 overridden by teacher" in text_of(as_teacher.get(reverse("gradebook", args=[assignment.course_id])))

    first = assignment.overrides.get().made.isoformat()
    as_teacher.post(url, {"points": 0})
    assert "Nothing was undone" in text_of(as_teacher.post(url, {"undo": first}, follow=True))
    as_teacher.post(url, {"undo": assignment.overrides.get().made.isoformat()})
    assert "7 out of 10" in text_of(as_teacher.post(url, {"undo": first}, follow=True))


def test_staff_see_only_the_section_asked_for_and_assistants_only_their_own(
    as_teacher, client_of, assignment, course, classmate, other_assistant
):
    thursday, default = course.sections.get(name="Thursday"), course.sections.get(is_default=True)
    move_students([classmate.pk], thursday)
    assistant, file = client_of(other_assistant), {"download": "", "system": "plain", "ungraded": "zero"}
    for url, query in [
        (reverse("gradebook", args=[course.pk]), {}),
        (address("assignment_grades", assignment), {}),
        (address("download_grades", assignment), file),
    ]:
        assert "Mensah" in text_of(as_teacher.get(url, query))
        for page in (assistant.get(url, query), as_teacher.get(url, query | {"section": thursday.pk})):
            assert ("classmate" in text_of(page), "Mensah" in text_of(page)) == (True, False)
        assert assistant.get(url, query | {"section": default.pk}).status_code == 404
    assert "Release" not in text_of(assistant.get(address("assignment_grades", assignment)))
    assert "Override" not in text_of(assistant.get(address("student_grade", assignment, classmate.pk)))


def test_the_file_has_the_gradebooks_grades_and_no_zero_for_the_excused_or_unmarked(as_teacher, course, student):
    assignment = homework(course, TAKING_PART, REFLECTION, out_of=10)
    _absent, excused, unmarked = (new_student(course, name) for name in ("absent", "excused", "unmarked"))
    assignment.exceptions.create(student=excused, is_excused=True)
    Reflection.objects.create(game=scored(unmarked, assignment, 1), text="Hm.")
    scored(student, assignment, 1)
    assignment.marks.create(student=student, points=5)
    url = address("download_grades", assignment)
    assert url.encode() in as_teacher.get(reverse("exports", args=[course.pk]), {"assignment": assignment.pk}).content
    assert "1 student is left out until their reflection is marked" in text_of(as_teacher.get(url))
    file = as_teacher.get(url, {"download": "", "system": "plain", "ungraded": "zero", "out_of": 20})
    rows = csv_of(file)
    assert {row["Username"]: row["Homework"] for row in rows} == {"absent": "0", "student": "15"}
    assert as_teacher.get(url, {"download": "", "out_of": "x"}).status_code == 400


def test_nobody_gets_a_zero_while_their_extension_lasts(as_teacher, course, student, classmate):
    assignment = homework(course, TAKING_PART, closes=timezone.now())
    assignment.exceptions.create(student=student, closes=timezone.now() + timedelta(days=1))
    assert "has more time" in text_of(as_teacher.get(reverse("gradebook", args=[course.pk])))
    asked = {"download": "", "system": "plain", "ungraded": "zero"}
    file = as_teacher.get(address("download_grades", assignment), asked)
    rows = csv_of(file)
    assert {row["Username"]: row["Homework"] for row in rows} == {"classmate": "0"}


def test_a_trial_shows_each_arms_grades_and_warns_of_marks_that_favour_one(as_teacher, course, student, classmate):
    assignment = homework(course, marks(0, 100))
    assignment.other_states.add(gift := state_of(course, game_length=4))
    gift.name = "A gift"
    gift.save()
    for player in (student, classmate):
        game = scored(player, assignment, 40)
        assignment.games.filter(pk=game.pk, starting_state=gift).update(score=70)
    page = text_of(as_teacher.get(address("assignment_rule", assignment)))
    assert "The median in each arm A start 40 A gift 70" in page
    assert "Fixed marks are the same in every arm" in page
    assert "A gift 70" in text_of(as_teacher.get(address("assignment_grades", assignment)))


def test_the_gradebook_asks_for_itself_again_until_it_is_worked_out(
    as_teacher, course, student, classmate, monkeypatch
):
    assignment = homework(course)
    for seed, player in enumerate((student, classmate)):
        play(player, assignment, seed=seed)
    monkeypatch.setattr("main.grading.views.gradebook.Budget", lambda: Budget(0))
    loads = [as_teacher.get(reverse("gradebook", args=[course.pk])) for _ in range(4)]
    assert ["Refresh" in response for response in loads] == [True, True, True, False]
    assert ["it reloads by itself" in response.text for response in loads] == [True, True, True, False]


def test_the_overview_leads_to_grading_and_a_students_list_to_a_released_grade(as_teacher, as_student, assignment):
    overview, games, grades = (
        reverse(name, args=[assignment.course_id]) for name in ("teach", "my_games", "my_grades")
    )
    assert address("assignment_grades", assignment) in as_teacher.get(overview).text
    assert f"{grades}#grade-" not in as_student.get(games).text
    as_teacher.post(address("release_grades", assignment))
    assert f"{grades}#grade-{assignment.pk}" in as_student.get(games).text
    as_teacher.post(address("remove_rule", assignment))
    assert address("assignment_rule", assignment) in as_teacher.get(overview).text


def test_the_gradebooks_queries_do_not_grow_with_the_class(as_teacher, assignment, course, teacher):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            as_teacher.get(reverse("gradebook", args=[course.pk]))
            as_teacher.get(address("assignment_grades", assignment))
        return len(captured)

    before = queries()
    for number in range(3):
        scored(player := new_student(course, f"s{number}"), assignment, number)
        assignment.overrides.create(student=player, share=1, made_by=teacher)
    assert queries() == before
