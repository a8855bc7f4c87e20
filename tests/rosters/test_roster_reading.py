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
from main.rosters.reading import MOST_FAULTS, MOST_STUDENTS, read_roster
from tests.helpers import ROOT, run

SAMPLES = ROOT / "tests" / "data" / "rosters"
EXPECTED = json.loads((SAMPLES / "expected.json").read_text(encoding="utf-8"))


def read(text):
    return [tuple(student.summary().values()) for student in read_roster(text).students]


def faults(text):
    with pytest.raises(UnreadableFile) as refusal:
        read_roster(text)
    return refusal.value.problems


@pytest.mark.parametrize("name", EXPECTED)
def test_each_systems_file(name):
    assert [student.summary() for student in read_roster(read_text(SAMPLES / name)).students] == EXPECTED[name]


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
        ("Awa Diallo", "Row 1: “Awa Diallo” is not plainly"),
        ("Awa", "Row 1: “Awa” is not plainly"),
        ("a@x.edu,Monday", "Row 1: “a@x.edu,Monday” is not plainly"),
        ("Awa <a@x.edu", "Row 1: “Awa <a@x.edu” is not plainly"),
        ("a@x.edu\nbx.edu", "Row 2: “bx.edu” is not an address like the rest"),
        ("Awa,a@x.edu\nName,Email\nWei,w@x.edu", "Row 1: it looks like a student"),
        ("Name,Email\nAwa,", "Row 2: “Awa” has no username"),
        ("Name,Email\nDiallo, Awa,a@x.edu", "Row 2 has more cells"),
        ('Email,Notes\na@x.edu,"late\nb@x.edu,\n', "Row 2: a cell is too long, or a quotation mark"),
        ("Email,E-mail\na@x.edu,b@x.edu", "Row 2: the columns “Email” and “E-mail” mean the same"),
        ("Username,Section\nab,Monday\nAB,Friday", "Row 3: “ab” is in row 2 too"),
        ("Username\n1.23457E+11", "Row 2: the username “1.23457e+11” is a number that a spreadsheet has rounded"),
        ("Username\nawa diallo", "Row 2: “awa diallo” is not a username"),
        ("Username,Section\nab," + "x" * 101, "Row 2: the section is longer than 100"),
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
