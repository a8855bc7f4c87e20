"""Rosters in workbooks and in web pages."""

import io
import zipfile

import openpyxl
import pytest

from engine.files import UnreadableFile
from main.rosters.files import open_roster
from main.rosters.layout import Choices
from tests.helpers import ROOT

SAMPLES = ROOT / "tests" / "data" / "rosters"
IDENTIFIERS = [["Name", "Łukasz Wrona"], ["Username", "lw1"], ["Student ID", "0070"]]


def read(content):
    return open_roster(content).read(Choices())


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def workbook(**sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def zipped(parts, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return file.getvalue()


@pytest.mark.parametrize("name", ["excel-97.xls", "open-document.ods"])
def test_other_workbooks(name):
    roster = read((SAMPLES / name).read_bytes())
    assert [student.identifiers for student in roster.students] == [IDENTIFIERS]
    assert roster.notes == roster.doubts == []


def test_the_sheet_with_the_class_is_found_and_numbers_keep_their_zeros():
    book = openpyxl.Workbook()
    book.active.append(["Printed on Monday"])
    sheet = book.create_sheet("Class")
    for row in [["Economics"], [], ["Name", "Username", "Student ID"], ["Łukasz Wrona", "lw1", 70.0]]:
        sheet.append(row)
    sheet["C4"].number_format = "0000"
    sheet["XFD1048576"] = "far away"
    roster = read(saved(book))
    assert [(student.row, student.identifiers) for student in roster.students] == [(4, IDENTIFIERS)]
    assert roster.doubts == ["The sheet “Class” was read, and not “Sheet”."]


def test_a_sheet_of_staff_is_passed_over_and_a_workbook_takes_no_encoding():
    book = workbook(Staff=[["Name", "Username", "Role"], ["H Quill", "hq", "Teacher"]], Class=[["Username"], ["łw"]])
    roster = open_roster(book).read(Choices("cp1250"))
    assert [student.username for student in roster.students] == ["łw"]
    assert "was not used" in roster.notes[0]


@pytest.mark.parametrize(
    "page",
    [
        "<TABLE><TR><TD colspan=3>Class<TR><TH>Name<TH colspan=2>Username<TH>Student&nbsp;ID"
        "<TR><TD><b>&#321;ukasz</b><br>Wrona<TD>lw1<TD><TD>0070</TABLE>",
        '<?xml version="1.0"?><Workbook><Table><Row><Cell><Data>Name</Data></Cell><Cell/><Cell>Username</Cell>'
        '<Cell>Student ID</Cell></Row><Row><Cell>Łukasz Wrona</Cell><Cell ss:Index="3">lw1</Cell><Cell>0070</Cell>'
        "</Row></Table></Workbook>",
    ],
    ids=["html", "xml"],
)
def test_markup_that_is_named_xls(page):
    assert [student.identifiers for student in read(page.encode()).students] == [IDENTIFIERS]


def _lying_about_its_size():
    content = zipped({"content.xml": b" " * 20_000_000})
    return content.replace((20_000_000).to_bytes(4, "little"), (100).to_bytes(4, "little"))


def _repeating_a_long_cell():
    return zipped(
        {
            "content.xml": '<t:table xmlns:t="urn:oasis:names:tc:opendocument:xmlns:table:1.0">'
            '<t:table-row t:number-rows-repeated="999999999"><t:table-cell t:number-columns-repeated="999999999">'
            f'<p xmlns="urn:oasis:names:tc:opendocument:xmlns:text:1.0">{"x" * 1000}</p>'
            "</t:table-cell></t:table-row></t:table>"
        }
    )


@pytest.mark.parametrize(
    ("make", "fault"),
    [
        (lambda: zipped({"xl/workbook.xml": b" " * 20_000_000}), "holds too much"),
        (lambda: zipped({str(number): b"" for number in range(501)}), "holds too much"),
        (lambda: zipped({"content.xml": b"<c/>" * 500_001}), "holds too much"),
        (_repeating_a_long_cell, "holds too much"),
        (_lying_about_its_size, "damaged"),
        (lambda: zipped({"content.xml": b"<a/>"}, zipfile.ZIP_BZIP2), "damaged"),
        (lambda: zipped({"content.xml": b'<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'}), "damaged"),
        (lambda: (SAMPLES / "excel-97.xls").read_bytes()[:900], "damaged"),
        (lambda: saved(openpyxl.Workbook()), "no students"),
    ],
)
def test_huge_and_damaged_workbooks_are_refused(make, fault):
    with pytest.raises(UnreadableFile, match=fault):
        read(make())
