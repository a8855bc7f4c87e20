"""Grade files against what each gradebook would do with them."""

import csv
import io
import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from main.models import Game, LmsPlatform, RosterEntry
from main.people.students import students_by_section
from main.results import grades
from main.results.gradebook_form import GradebookForm
from main.rosters.applying import apply_plan
from main.rosters.files import open_roster
from main.rosters.layout import Choices
from main.rosters.planning import plan_roster
from tests.helpers import ROOT, begin, form_of, text_of
from tests.results.class_helpers import game_like
from tests.results.gradebooks import CHECKERS

SAMPLES = ROOT / "tests" / "data" / "rosters"
ROSTERS = sorted(str(path.relative_to(SAMPLES)) for path in SAMPLES.rglob("[a-z]*.*") if path.suffix != ".json")


def enrol(course, content):
    apply_plan(plan_roster(course, open_roster(content).read(Choices()).students))


def people_in(course):
    return grades.people_of(course, [(one, part) for part, all in students_by_section(course).items() for one in all])


def file_for(course, points, possible=None, **asked):
    form = GradebookForm(asked, people_in(course), "Lab")
    assert form.is_valid(), form.errors
    return form.download(points, possible, "grades").content


def lines_of(content):
    return ["|".join(row) for row in csv.reader(io.StringIO(content.decode("utf-8-sig")))]


@pytest.mark.parametrize("roster", ROSTERS)
def test_every_class_imports_into_every_gradebook(course, student, classmate, roster):
    """The two who joined by code chose their usernames and addresses, which no gradebook knows."""
    enrol(course, (SAMPLES / roster).read_bytes())
    entries = list(RosterEntry.objects.order_by("pk"))
    points = {entry.user_id: 4_000_000 for entry in entries} | {student.pk: 1_000_000, classmate.pk: -5}
    if entries[1:]:
        points[entries.pop().user_id] = None
    known = {text.removeprefix("#") for one in entries for _heading, text in one.identifiers if text}
    known |= {one.username for one in entries} | {one.email for one in entries if one.email}
    reached = {
        "canvas": entries,
        "blackboard": entries,
        "moodle": [one for one in entries if one.email],
        "brightspace": [one for one in entries if one.username != one.email],
    }
    for system, imported in CHECKERS.items():
        stored = imported(file_for(course, points, system=system, column_id="1234"), known, 100)
        assert list(stored.values()) == [100] * len(reached[system]), system


@pytest.mark.parametrize(
    ("roster", "lines"),
    [
        (
            "canvas.csv",
            [
                "Student|ID|SIS User ID|SIS Login ID|Section|Lab",
                "Mensah, Ada|||student|Everyone|25",
                "Müller, Zoë|500|0070|zm12|Monday|100",
            ],
        ),
        ("moodle.csv", ["First name|Last name|ID number|Email address|Lab", "Zoë|Müller||zm12@example.edu|100"]),
        (
            "blackboard.xls",
            ["Last Name|First Name|Username|Student ID|Lab", "Mensah|Ada|student||25", "Müller|Zoë|zm12|0070|100"],
        ),
        ("brightspace.csv", ["OrgDefinedId|Username|Lab Points Grade|End-of-Line Indicator", "#0070|#zm12|100|#"]),
    ],
)
def test_the_page_as_it_opens_gives_the_rosters_gradebook_its_own_file(as_teacher, course, game, roster, lines):
    file = SimpleUploadedFile(roster, (SAMPLES / roster).read_bytes())
    preview = as_teacher.post(reverse("roster", args=[course.pk]), {"file": file})
    as_teacher.post(reverse("apply_roster", args=[course.pk]), form_of(preview))
    Game.objects.update(turn=1, score=1_500_000)
    game_like(game, course.students.get(last_name="Müller"), score=6_000_000)
    page = as_teacher.get(reverse("exports", args=[course.pk]))
    asked = dict(re.findall(r'name="(\w+)" value="([^"]*)"[^>]* checked', page.text))
    asked |= dict(re.findall(r'name="(out_of)" value="([^"]*)"', page.text)) | {"title": "Lab"}
    url = reverse("export_grades", args=[course.pk])
    assert lines_of(as_teacher.get(url, asked).content) == lines
    assert "this erases any grade or excuse" in text_of(page)
    # The released address still has a row for those with no grade, but no raw scores for a gradebook.
    released = lines_of(as_teacher.get(url, {"title": "Lab"}).content)
    assert (set(released) > set(lines), len(released)) == (True, len(lines) + 2)


@pytest.mark.parametrize(("ungraded", "stored"), [("omit", {}), ("zero", {"jo7": 0}), ("empty", {"jo7": None})])
def test_a_student_with_no_grade(course, ungraded, stored):
    enrol(course, b"zm12\njo7")
    points = {course.students.get(username="zm12").pk: 7}
    file = file_for(course, points, 20, system="canvas", out_of="10", ungraded=ungraded)
    assert CHECKERS["canvas"](file, {"zm12", "jo7"}, 10) == {"zm12": 3.5} | stored


@pytest.mark.parametrize(
    ("system", "title", "heading"),
    [
        ("brightspace", "Lab points grade", "Lab Points Grade"),
        ("brightspace", "Lab Points Grade <Numeric MaxPoints:10>", None),
        ("blackboard", "Lab [Total Pts: 10 Score] |1234", None),
    ],
)
def test_a_heading_from_the_gradebook_is_kept_and_sets_the_maximum(course, system, title, heading):
    enrol(course, b"zm12")
    file = file_for(course, {course.students.get().pk: 150}, 200, system=system, title=title, out_of="")
    assert f'"{heading or title}"' in file.decode()
    assert CHECKERS[system](file, {"zm12"}, 200 if heading else 10) == {"zm12": 150 if heading else 7.5}


@pytest.mark.parametrize("roster", [b"OrgDefinedId,Name\n#0070,Zo Ller", b"OrgDefinedId,Email\n#0070,zm@example.edu"])
def test_brightspace_gets_no_username_that_it_did_not_give(course, roster):
    enrol(course, roster)
    assert lines_of(file_for(course, {course.students.get().pk: 5}, 10))[1:] == ["#0070|50|#"]


def test_moodle_gets_only_its_own_class_once_it_has_listed_one(course):
    enrol(course, (SAMPLES / "moodle.csv").read_bytes())
    enrol(course, b"visitor@example.edu")
    file = file_for(course, {one.pk: 1 for one in course.students}, 1, out_of="2.555")
    known = {"zm12@example.edu", "jo7@example.edu", "ad301@example.edu"}
    assert CHECKERS["moodle"](file, known, 2.555) == dict.fromkeys(known, 2.55)


def test_a_row_that_lacked_an_identifier_gets_no_invented_one(course):
    enrol(course, b"OrgDefinedId,Email\n#0070,zm@example.edu\n,jo@example.edu")
    enrol(course, b"Student Name,Student ID,Student SIS ID,Email,Section Name\nV Stahl,6103,008003,vs@example.edu,Lab")
    points = {one.pk: 1 for one in course.students}
    assert CHECKERS["brightspace"](file_for(course, points, 1, system="brightspace"), {"0070"}, 100) == {"0070": 100}
    assert "Stahl, V|6103|008003||Lab|100" in lines_of(file_for(course, points, 1, system="canvas"))


def test_moodle_gets_the_addresses_that_the_lms_gave(course, student, classmate, assistant):
    """The student linked an account of their own, whose address they typed."""
    enrol(course, (SAMPLES / "moodle.csv").read_bytes())
    assistant.assistantships.all().delete()
    platform = LmsPlatform.objects.create(name="Moodle")
    members = platform.courses.create(course=course).members
    for user in (student, classmate, assistant):
        identity = platform.identities.create(subject=user.pk, user=user, made_account=user != student)
        members.create(identity=identity, role="student", is_test_user=user == assistant)
    course.students.exclude(pk=student.pk).update(password="!")
    file = file_for(course, {student.pk: 1, classmate.pk: 1, assistant.pk: 1}, 1)
    assert CHECKERS["moodle"](file, {classmate.email}, 100) == {classmate.email: 100}


@pytest.mark.parametrize("asked", [{}, {"ungraded": "zero"}, {"rule": "participation"}])
def test_exports_erases_no_excuse(as_teacher, course, game, classmate, assistant, asked):
    Game.objects.update(turn=1, score=5)
    game.offering.exceptions.create(student=classmate, is_excused=True)
    file = as_teacher.get(reverse("export_grades", args=[course.pk]), {"system": "canvas"} | asked).content
    assert list(CHECKERS["canvas"](file, {"student", "classmate", "assistant"}, 100)) == ["student"]


def test_a_game_with_a_maximum_is_not_graded_on_a_curve(as_teacher, course, student):
    game = begin(student, course, "village-2/default")
    Game.objects.update(turn=1, score=60)
    asked = {"state": game.starting_state_id, "out_of": 10}
    assert lines_of(as_teacher.get(reverse("export_grades", args=[course.pk]), asked).content)[1].endswith("|6")
