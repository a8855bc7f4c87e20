"""The roster reader. No test here may touch the database."""

import csv
import io
import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.files import UnreadableFile, decode, read_text
from main.rosters.columns import Column
from main.rosters.files import open_roster
from main.rosters.layout import Choices
from main.rosters.reading import MOST_FAULTS, MOST_STUDENTS, read_roster
from tests.helpers import ROOT, run

SAMPLES = ROOT / "tests" / "data" / "rosters"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))
MORE = json.loads((SAMPLES / "more" / "expected.json").read_text(encoding="utf-8"))


def read(text):
    return [tuple(student.summary().values()) for student in read_roster(text).students]


def faults(text):
    """Why it is refused, or else which rows cannot be read."""
    try:
        return read_roster(text).faults
    except UnreadableFile as refusal:
        return refusal.problems


@pytest.mark.parametrize("name", EXPECTED)
def test_each_systems_file(name):
    assert [student.summary() for student in read_roster(read_text(SAMPLES / name)).students] == EXPECTED[name]


@pytest.mark.parametrize("name", [name for name in MORE if "." in name])
def test_each_further_kind_of_file(name):
    choices = Choices("cp1250" if name == "code-page.csv" else "")
    roster = open_roster((SAMPLES / "more" / name).read_bytes()).read(choices)
    assert [student.summary() for student in roster.students] == MORE[name]
    assert not roster.faults
    assert bool(roster.doubts) == (name in ("code-page.csv", "language.csv", "sakai-id.csv"))


def test_the_command_takes_an_encoding_and_keeps_doubts_out_of_its_output(tmp_path):
    done = run(tmp_path, "read_roster", SAMPLES / "more" / "code-page.csv", "--encoding", "windows-1250")
    assert json.loads(done.stdout) == MORE["code-page.csv"]
    assert "“Małgorzata Dąbek”" in done.stderr


def test_the_command_prints_students_or_faults_without_a_database(tmp_path):
    data = tmp_path / "data"
    assert json.loads(run(data, "read_roster", SAMPLES / "blackboard.xls").stdout) == EXPECTED["blackboard.xls"]
    (tmp_path / "bad.csv").write_text("Name,Email\nAwa,awa\n")
    refused = run(data, "read_roster", tmp_path / "bad.csv")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "Row 2: “awa” is not an e-mail address." in refused.stderr
    assert not list(data.glob("*.sqlite3"))


def test_identity_columns_are_kept_as_text_in_order_and_omissions_are_noted():
    canvas = read_roster(read_text(SAMPLES / "canvas.csv"))
    assert canvas.students[0].identifiers == [
        ["Student", "Müller, Zoë"],
        ["ID", "500"],
        ["SIS User ID", "0070"],
        ["SIS Login ID", "zm12"],
        ["Section", "Monday"],
    ]
    assert [note[:6] for note in canvas.notes] == ["Column", "Row 2,", "Row 3,", "Row 7,"]
    assert read_roster(read_text(SAMPLES / "brightspace.csv")).students[0].identifiers[0] == ["OrgDefinedId", "#0070"]


@pytest.mark.parametrize(
    ("columns", "cells", "name"),
    [
        ("Name", '"King, Jr., Martin"', "Martin King, Jr."),
        ("Name", '"Martin King, Jr."', "Martin King, Jr."),
        ("Full_Name", "Sukarno", "Sukarno"),
        ("Name,Surname", "Awa,Diallo", "Awa Diallo"),
        ("Name,Surname", "Awa Diallo,Diallo", "Awa Diallo"),
        ("Nom,Prénom", "van der Berg,Anna", "Anna van der Berg"),
        ("Legal First Name,Student Last,Preferred Name", "Adelaide,van Dam,Ida van Dam", "Ida van Dam"),
        ("Name,Nickname", '"Brandt, Adelaide",Ida', "Ida Brandt"),
        ("LastName,FirstName", "Li\u200e,\xa0Wei", "Wei Li"),
    ],
)
def test_names(columns, cells, name):
    assert read(f"{columns},Username\n{cells},AB1") == [("ab1", name, "", "")]


@pytest.mark.parametrize(
    ("text", "people"),
    [
        ("zm12\n\n JO7 \n", [("zm12", ""), ("jo7", "")]),
        ("A@x.edu, b@x.edu;c@x.edu d@x.edu", [(f"{letter}@x.edu", "") for letter in "abcd"]),
        (
            '"Li, Wei" <w@x.edu>, a@x.edu, Awa D <d@x.edu>,',
            [("w@x.edu", "Wei Li"), ("a@x.edu", ""), ("d@x.edu", "Awa D")],
        ),
        ("Li, Wei <w@x.edu>; D, Awa <d@x.edu>", [("w@x.edu", "Wei Li"), ("d@x.edu", "Awa D")]),
        ("total1\nstudent", [("total1", ""), ("student", "")]),
        ("Username\ntotal1", [("total1", "")]),
        ("Wei Li\tw@x.edu", [("w@x.edu", "Wei Li")]),
        ("Email;;\na@x.edu;;\nA@x.edu;;\nTotal: 2;;", [("a@x.edu", "")]),
    ],
)
def test_bare_lists(text, people):
    assert [row[:2] for row in read(text)] == people


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "no students"),
        ("Name,Email\n", "no students"),
        ("Name,Section\nAwa,Monday", "Head one column “Username” or “Email”"),
        ("Email" + ",ID" * 30, "too many columns"),
        pytest.param("ab" + "\n" * 50_001, "counting empty ones", id="empty lines"),
        pytest.param("a@x.edu " * 30_001, "30000 addresses", id="addresses"),
        ("Awa Diallo", "Row 1: “Awa Diallo” is not plainly"),
        ("Awa", "Row 1: “Awa” is not plainly"),
        ("Awa <a@x.edu", "Row 1: “Awa <a@x.edu” is not plainly"),
        ("a@x.edu\nbx.edu", "Row 2: “bx.edu” is not an address like the rest"),
        ("Awa,a@x.edu\nName,Email\nWei,w@x.edu", "Row 1: it looks like a student"),
        ("Name,Email\nAwa,", "Row 2: “Awa” has no username"),
        ("Name,Email\nDiallo, Awa,a@x.edu", "Row 2: it has more cells"),
        ('Email,Notes\na@x.edu,"late\nb@x.edu,\n', "Row 2: a cell is too long, or a quotation mark"),
        ("Username,Name\nab,Awa\nAB,Wei", "Row 3: “ab” is in row 2 too"),
        ("Username\n1.23457E+11", "Row 2: the username “1.23457e+11” is a number that a spreadsheet has rounded"),
        ("Username\nawa diallo", "Row 2: “awa diallo” is not a username"),
        ("Username,Section\nab," + "x" * 1001, "Row 2: the section is longer than 1000"),
        ("Username,Name\nab,Zo\ufffd", "Row 2: the name has a damaged character"),
    ],
)
def test_what_is_wrong_or_unclear_is_named(text, fault):
    [only] = faults(text)
    assert fault in only


def test_every_bad_row_is_named_up_to_a_limit():
    assert [fault[:5] for fault in faults("Email\na\nb@x.edu\n\nc")] == ["Row 2", "Row 5"]
    assert len(faults("Email\n" + "a\n" * 500)) == MOST_FAULTS + 1
    assert "more than" in faults("\n".join(f"s{number}" for number in range(MOST_STUDENTS + 1)))[0]


@pytest.mark.parametrize(
    "bad", ['"Li, Wei,wl1', "Li, Wei,wl1", '"Li, Wei",', '"Li, Wei",w l', "Li\x01,wl1", "x" * 140_000 + ",wl1"], ids=len
)
def test_one_bad_row_spoils_no_other(bad):
    roster = read_roster(f'Name,Username\n"Diallo, Awa" ,ad1\n{bad}\n"Said,\nOmar",os1\n')
    assert [(one.username, one.name) for one in roster.students] == [("ad1", "Awa Diallo"), ("os1", "Omar Said")]
    assert [fault[:6] for fault in roster.faults] == ["Row 3:"]


@pytest.mark.parametrize(
    ("heading", "kept", "left_out"),
    [
        (
            "Role",
            ["Student", "StudentEnrollment", "Learner", ""],
            ["TA", "TaEnrollment", "Observer", "Student Assistant"],
        ),
        ("Roles", ["Auditor"], ["Non-editing teacher", "Student, Teacher", "Course Builder"]),
        (
            "Status",
            ["Enrolled", "**Web Registered**", "Active"],
            ["Drop/Delete", "Waitlisted", "Inactive", "Not enrolled", "Unregistered", "Former student"],
        ),
        ("Availability", ["Yes"], ["No"]),
    ],
)
def test_staff_and_those_who_have_left_are_left_out_with_a_note(heading, kept, left_out):
    roster = read_roster(f"Username;{heading}\n" + "".join(f"s{n};{text}\n" for n, text in enumerate(kept + left_out)))
    assert [student.username for student in roster.students] == [f"s{n}" for n in range(len(kept))]
    assert all(f"{heading}: {text}" in note for note, text in zip(roster.notes, left_out, strict=True))
    assert not roster.doubts


@pytest.mark.parametrize(
    ("heading", "texts", "kept"),
    [
        ("Status Note", ["", "Withdrawn"], 1),
        ("Type", ["StudentEnrollment", "TeacherEnrollment"], 1),
        ("Suspended", ["No", "Yes"], 1),
        ("Active", ["Y", "N"], 1),
        ("Grade", ["D", "Withdrawn"], 2),
        ("Career goal", ["Farmer", "Teacher"], 2),
    ],
)
def test_roles_and_statuses_under_other_headings_go_by_what_the_column_holds(heading, texts, kept):
    roster = read_roster(f"Username,Name,{heading}\n" + "".join(f"s{n},A B,{text}\n" for n, text in enumerate(texts)))
    assert [student.username for student in roster.students] == ["s0", "s1"][:kept]
    assert (f"took “{heading}” as the" in " ".join(roster.doubts)) == (kept == 1)


@pytest.mark.parametrize(
    ("text", "student", "doubt"),
    [
        ("Username,Role\nab,Docente", ("ab", "", "", ""), "“Docente”"),
        ("Email,E-mail\na@x.edu,b@x.edu", ("a@x.edu", "", "a@x.edu", ""), "mean the same, but differ"),
        (
            "Imię;Nazwisko;Poczta\nAnna Maria;Nowak;a@x.edu\nJan;Lis;",
            ("a@x.edu", "Anna Maria Nowak", "a@x.edu", ""),
            "Imię",
        ),
        (
            "Lista\n\nNr,Naam,Adres\n1,Awa Diallo,a@x.edu",
            ("a@x.edu", "Awa Diallo", "a@x.edu", ""),
            "“Naam” as the name",
        ),
        ("Awa,Diallo,a@x.edu,Student", ("a@x.edu", "Awa Diallo", "a@x.edu", ""), "column 3 as the e-mail"),
        ("OrgDefinedId,Name\n#0070,Awa Diallo", ("0070", "Awa Diallo", "", ""), "“OrgDefinedId” as the username"),
        ("Username,Pupil\nab,Awa", ("ab", "", "", ""), "No column was read as names"),
    ],
)
def test_what_is_read_without_certainty_is_said(text, student, doubt):
    assert read(text) == [student]
    assert doubt in " ".join(read_roster(text).doubts)


def test_the_instructors_word_overrules_the_headings():
    text = "Email,Username,Private,Group\na@x.edu,Awa Diallo,b@x.edu,Monday"
    [student] = read_roster(text, Choices(columns={1: Column.NAME, 2: Column.EMAIL, 3: Column.SECTION})).students
    assert tuple(student.summary().values()) == ("b@x.edu", "Awa Diallo", "b@x.edu", "Monday")
    assert student.identifiers == []
    headless = Choices(header_row=0, columns={1: Column.USERNAME})
    assert [one.name for one in read_roster("Awa Diallo,ad1\nWei Li,wl1", headless).students] == [
        "Awa Diallo",
        "Wei Li",
    ]


def test_a_student_of_several_sections_goes_in_the_smallest():
    rows = "Username,Section\na,Lab 1\na,Lecture\nb,Lecture\nb,Lab 2\nc,Lecture"
    assert [row[3] for row in read(rows)] == ["Lab 1", "Lab 2", "Lecture"]


@pytest.mark.parametrize(
    ("saved_as", "name", "named", "shown"),
    [
        ("cp1250", "Łukasz Wrona", "", "£ukasz Wrona"),
        ("cp1252", "Zoë Müller", "", "Zoë Müller"),
        ("mac_roman", "Zoë Müller", "", "Zoë Müller"),
        ("cp1251", "Иван Петров", "cp1251", "Иван Петров"),
        ("utf-8", "Zoë Müller", "", None),
        ("utf-16", "Zoë Müller", "", None),
    ],
)
def test_a_file_that_is_not_unicode_shows_its_accented_names(saved_as, name, named, shown):
    doubts = open_roster(f"Name,Username\n{name},ab\nWei Li,wl".encode(saved_as)).read(Choices(named)).doubts
    assert [doubt.partition("encoding: ")[2] for doubt in doubts] == ([f"“{shown}”."] if shown else [])


@pytest.mark.parametrize(("name", "fault"), [("klingon", "not the name"), ("hex", "not the name"), ("utf-8", "not in")])
def test_a_wrong_encoding_is_explained(name, fault):
    with pytest.raises(UnreadableFile, match=fault):
        open_roster(b"Name,Username\nZo\xeb,zm").read(Choices(name))


def test_older_encodings_are_told_apart_or_refused():
    text = "Zoë Müller\nJosé O’Neill\nÉmile Núñez\n"
    assert decode(text.encode("cp1252")) == decode(text.encode("mac_roman")) == text
    assert decode(text.encode() + text.encode("cp1252")) == text * 2
    with pytest.raises(UnreadableFile, match="Save it as UTF-8"):
        decode("Иван Петров".encode("cp1251"))


@given(
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252", "mac_roman"]),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    case=st.sampled_from([str, str.upper, str.lower]),
    titles=st.lists(st.sampled_from([[], ["Class list, autumn"], ["Section", "Monday"]]), max_size=3),
    order=st.permutations(range(6)),
)
def test_a_roster_reads_the_same_however_it_is_saved(separator, encoding, ending, quoting, case, titles, order):
    header, *rows = [
        [row[index] for index in order] for row in csv.reader(io.StringIO(read_text(SAMPLES / "canvas.csv")))
    ]
    saved = io.StringIO()
    writer = csv.writer(saved, delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([*titles, map(case, header), [""] * 6, *rows])
    students = read_roster(decode(saved.getvalue().encode(encoding))).students
    assert [student.summary() for student in students] == EXPECTED["canvas.csv"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*',;\t"<>@#\n\n \x01é', "Email", "Name", "Username", "a@x.edu", "ab1"]), max_size=20))
def test_any_text_is_refused_or_gives_distinct_clean_usernames(pieces):
    with suppress(UnreadableFile):
        usernames = [row[0] for row in read("".join(pieces))]
        assert len(set(usernames)) == len(usernames) > 0
        assert all(re.fullmatch(r'[^\s,;<>]+|".*"@.*', username) for username in usernames)
