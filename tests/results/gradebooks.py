"""What each gradebook does with a grade file, after its importer or its help pages. None is a live system.

Each takes the file, the students whom the gradebook knows by the column that it matches, and the item's maximum. It
gives the grades that it would store, with None for one that it would clear, or fails where the import goes wrong.
"""

import csv
import io
import re


def _table(content):
    headings, *rows = csv.reader(io.StringIO(content.decode("utf-8-sig"), newline=""))
    assert all(len(row) == len(headings) for row in rows)
    return headings, rows


def _grade(text):
    assert re.fullmatch(r"(\d+(\.\d+)?)?", text), "Canvas reads 1,234 as 1.234, and Moodle refuses a negative grade."
    return float(text) if text else None


def canvas(content, known, maximum):
    (*identity, title), rows = _table(content)
    assert identity == ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"], "Others become assignments."
    assert not re.search("(final|current) (score|points|grade)", title, re.IGNORECASE), "It is ignored."
    return {who: _grade(row[-1]) for row in rows if (who := next((one for one in row[1:4] if one in known), None))}


def moodle(content, known, maximum):
    headings, rows = _table(content)
    grades = {row[headings.index("Email address")]: _grade(row[-1]) for row in rows}
    assert grades.keys() <= known, "One unknown person refuses the whole file."
    assert all((grade or 0) <= maximum for grade in grades.values()), "So does one grade above the maximum."
    return grades


def blackboard(content, known, maximum):
    headings, rows = _table(content)
    title = re.fullmatch(r"[^\[|]+ \[Total Pts: ([\d.]+) Score\] \|\d+", headings[-1])
    assert title, "Without a column id it makes a text column that is worth nothing."
    assert float(title[1]) == maximum
    return {who: _grade(row[-1]) for row in rows if (who := row[headings.index("Username")]) in known}


def brightspace(content, known, maximum):
    (*identity, title, last), rows = _table(content)
    assert identity in (["OrgDefinedId"], ["Username"], ["OrgDefinedId", "Username"])
    assert re.fullmatch(r"((?!Points Grade).)+ Points Grade( <Numeric MaxPoints:[\d.]+>)?", title)
    assert (last, {row[-1] for row in rows} - {"#"}) == ("End-of-Line Indicator", set())
    grades = {}
    for *identifiers, grade, _end in rows:
        given = [text.removeprefix("#") for text in identifiers if text]
        assert given
        assert set(given) <= known, "It is an invented identifier."
        assert (_grade(grade) or 0) <= maximum, "It would be capped in silence."
        grades[given[0]] = _grade(grade)
    return grades


CHECKERS = {"canvas": canvas, "moodle": moodle, "blackboard": blackboard, "brightspace": brightspace}
